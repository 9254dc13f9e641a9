"""The mean AUC over the folds, each fold's own, and the differences between scores."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np

from roc_app.arrays import Bools
from roc_app.core import formats, prose, wording
from roc_app.core.feature import Cite, Data, as_data
from roc_app.core.marker import Marker
from roc_app.core.notices import Notice
from roc_app.core.references import LEDELL
from roc_app.core.tables import Cells, Number, ResultTable, count, number, size_cell
from roc_app.data.words import quoted
from roc_app.errors import InputError
from roc_app.features import comparison
from roc_app.features.comparison.cells import auc_rows, holm_note, pair_data
from roc_app.features.derived import DerivedCurve
from roc_app.features.folds.assignment import FOLD, NO_FOLD, REPEAT, Assignment, assign_folds
from roc_app.stats.cutoff import Cutoff
from roc_app.stats.delong import effective_sizes
from roc_app.stats.estimate import Estimate
from roc_app.stats.folds import RATE_GRID, FoldCurves, fold_curves, mean_auc, mean_differences
from roc_app.stats.paired import Comparison, scores_in, wanted_pairs, with_holm
from roc_app.stats.paired_areas import Pair

MEANS_TABLE = "Mean AUC over the folds"
_POOLED = "The figures that follow pool the predictions of all folds."
DIFFERENCES_TABLE = "Comparison of mean AUCs over the folds"
# The JSON gives the mean curve at every hundredth.
_EVERY = (len(RATE_GRID) - 1) // 100


@dataclass(frozen=True, eq=False)
class InFolds:
    """One score over all the folds."""

    # Which of the cohort's rows have the score and a fold.
    used: Bools
    folds: FoldCurves
    mean: Estimate


def _has_score_and_fold(marker: Marker, assignment: Assignment) -> Bools:
    return np.asarray(~np.isnan(marker.values) & (marker.cohort.pick(assignment.codes) != NO_FOLD))


def _curves(marker: Marker, assignment: Assignment, used: Bools) -> FoldCurves:
    cohort = marker.cohort
    positive, folds = cohort.positive[used], cohort.pick(assignment.codes)[used]
    for members, name in ((positive, cohort.positive_name), (~positive, cohort.negative_name)):
        sizes = np.bincount(folds[members], minlength=len(assignment.names))
        if lacking := [assignment.names[fold] for fold in np.flatnonzero(sizes == 0)]:
            which = (
                f"fold {quoted(lacking)} has"
                if len(lacking) == 1
                else f"folds {quoted(lacking, 4)} have"
            )
            raise InputError(
                f"in “{assignment.column}”, {which} no scored {cohort.row_noun.one} with "
                f"{cohort.outcome} = {name}, and an AUC needs both classes. Use fewer or "
                "stratified folds, or leave the folds out and report the AUC of all rows pooled"
            )
    design = cohort.design.take(used)
    return fold_curves(positive, marker.values[used], folds, design, marker.curve.lower)


def _judge(marker: Marker, assignment: Assignment) -> InFolds:
    used = _has_score_and_fold(marker, assignment)
    folds = _curves(marker, assignment, used)
    # Done here, off the GUI thread.
    _ = folds.mean_curve
    return InFolds(
        used, folds, mean_auc(folds, effective_sizes(marker.curve), marker.result.settings)
    )


def _compare(
    markers: tuple[Marker, ...],
    judged: tuple[InFolds | None, ...],
    assignment: Assignment,
    pairs: tuple[Pair, ...],
) -> list[Comparison]:
    """Each pair on the rows that have both scores."""
    found = {index: of_score for index, of_score in enumerate(judged) if of_score is not None}
    wanted = [(a, b) for a, b in pairs if a in found and b in found]
    by_rows: dict[bytes, list[Pair]] = {}
    for a, b in wanted:
        by_rows.setdefault(np.packbits(found[a].used & found[b].used).tobytes(), []).append((a, b))
    compared: dict[Pair, Comparison] = {}
    for alike in by_rows.values():
        compared.update(zip(alike, _on_shared_rows(markers, found, assignment, alike), strict=True))
    return with_holm([compared[pair] for pair in wanted])


def _on_shared_rows(
    markers: tuple[Marker, ...],
    found: dict[int, InFolds],
    assignment: Assignment,
    pairs: list[Pair],
) -> list[Comparison]:
    first, second = pairs[0]
    shared = found[first].used & found[second].used
    rows = markers[first].cohort.people(shared)
    try:
        folds = {
            index: found[index].folds
            if np.array_equal(found[index].used, shared)
            else _curves(markers[index], assignment, shared)
            for index in scores_in(pairs)
        }
    except InputError:
        gap = Estimate(None, reason="in some fold, the rows with both scores lack a class")
        return [Comparison(a, b, rows, None, None, gap) for a, b in pairs]
    means = {index: float(of_score.aucs.mean()) for index, of_score in folds.items()}
    gaps = mean_differences(folds, pairs, markers[first].result.settings)
    return [
        Comparison(a, b, rows, means[a], means[b], gap, gap.p)
        for (a, b), gap in zip(pairs, gaps, strict=True)
    ]


class Folds(DerivedCurve[InFolds]):
    noun = "mean AUC over the folds"

    def applies(self) -> bool:
        return self.spec.get(FOLD) is not None

    @property
    def assignment(self) -> Assignment:
        columns = (self.spec.get(FOLD), self.spec.get(REPEAT), self.spec.design.cluster)
        return self.findings.cache.now(assign_folds, self.analysis.original.cohort, *columns)

    def job(self, marker: Marker) -> tuple[Hashable, ...]:
        return _judge, marker, self.assignment

    def prepare(self) -> None:
        column = self.spec.get(FOLD)
        if any(score.column == column for score in self.spec.scores):
            raise InputError(f"“{column}” cannot be both a score and the folds.", choice="score")
        super().prepare()
        self.stop_if_all_refused("fold")

    def pairs(self) -> list[Comparison]:
        """Empty until they have arrived."""
        markers = self.analysis.original.markers
        if len(markers) < 2:
            return []
        comparisons = comparison.Comparisons(self.findings)
        pairs = tuple(wanted_pairs(len(markers), comparisons.reference))
        inputs = (markers, tuple(map(self.found, markers)), self.assignment, pairs)
        found = self.findings.later("Comparing", _compare, *inputs) or []
        return comparisons.without_invalid_tests(found)

    @property
    def _folds_in_words(self) -> str:
        assignment = self.assignment
        text = f"{len(assignment.names):,} cross-validation folds"
        return f"{text} of {assignment.repeats} repeats" if assignment.repeats > 1 else text

    def _without_fold(self) -> str:
        cohort = self.analysis.cohort
        if not (lacking := cohort.people(cohort.pick(self.assignment.codes) == NO_FOLD)):
            return ""
        return (
            f"The mean over the folds leaves out {cohort.person_noun.counted(lacking)} with no "
            "fold; the pooled results do not."
        )

    def _leak(self) -> str:
        if not (leaks := self.assignment.leaks):
            return ""
        return (
            f"For {leaks:,} of the values of “{self.spec.design.cluster}”, the rows lie in several "
            "folds. That is a leak: a model was tested on a cluster that it had been trained on, "
            "so the AUCs may be too high."
        )

    def notices(self) -> list[Notice]:
        texts = [self._without_fold()]
        if leak := self._leak():
            texts.append(
                f"{leak} Make the folds of whole clusters. If the cross-validation was repeated, "
                "give each row’s repeat in a column named “repeat”."
            )
        for model in self.spec.models:
            texts.append(
                f"“{model.name}” was fitted here, and not by the folds of "
                f"“{self.assignment.column}”, which only group its predictions."
            )
        return super().notices() + [Notice(text) for text in texts if text]

    def tables(self) -> list[ResultTable]:
        notes = [
            f"The mean is over the {self._folds_in_words} in “{self.assignment.column}”. The "
            "pooled AUC, like all results outside these tables, ranks all folds’ rows together.",
            f"{wording.brackets_note(self.settings)} The standard error is LeDell’s; the interval "
            "is widened for small folds.",
            wording.allowance(self.analysis.cohort),
            self._without_fold(),
        ]
        tables = [ResultTable.of_columns(MEANS_TABLE, self.columns(_cells), notes)]
        if pairs := self.pairs():
            rows = auc_rows(pairs, self.analysis.score_names)
            note = f"Paired within folds, on the rows with both scores.{holm_note(pairs)}"
            tables.append(ResultTable.of_rows(DIFFERENCES_TABLE, rows, [note]))
        return [*tables, self._each_fold()]

    def _each_fold(self) -> ResultTable:
        found = list(self.each_found())
        sizes = [[curve.sizes for curve in judged.folds.curves] for _, judged in found]
        # Scores that are missing in different rows have no one size.
        have_same_sizes = all(of_score == sizes[0] for of_score in sizes)
        rows: list[Cells] = []
        for fold, name in enumerate(self.assignment.names):
            row: Cells = {"Fold": name}
            if have_same_sizes:
                row |= size_cell(*sizes[0][fold])
            for marker, judged in found:
                row[f"AUC of {marker.name}"] = number(float(judged.folds.aucs[fold]))
            rows.append(row)
        return ResultTable.of_rows("AUC in each fold", rows)

    def marker_data(self, marker: Marker, cutoff: Cutoff) -> Data:
        if (judged := self.found(marker)) is None:
            return {"folds": {"mean_auc": self.missing_data(marker), "aucs": []}}
        curve = {"x": RATE_GRID, **judged.folds.mean_curve._asdict()}
        data = {
            "mean_auc": as_data(judged.mean, "se"),
            "names": list(self.assignment.names),
            "aucs": judged.folds.aucs.tolist(),
            "repeats": self.assignment.repeats,
            "curve": {key: values[::_EVERY].tolist() for key, values in curve.items()},
        }
        return {"folds": data}

    def data(self) -> Data:
        return {"fold_comparisons": [pair_data(p, self.analysis.score_names) for p in self.pairs()]}

    def methods(self, cite: Cite) -> list[str]:
        text = (
            f"The AUC was averaged over the {self._folds_in_words}, with a CI from its influence "
            f"function {cite(LEDELL)}, widened for small folds"
        )
        if allows_for := self.analysis.cohort.allows_for:
            text += f" and allowing for {allows_for}"
        if self.pairs():
            text += "; mean AUCs were compared by the paired differences of those influence values"
        return [
            f"{text}.",
            f"The folds’ ROC curves were averaged at each {self.terms.specificity}. All other "
            "results pool the predictions of all folds.",
        ]

    def _mean_in_words(self, index: int) -> str:
        marker = self.analysis.markers[index]
        if (judged := self.found(marker)) is None:
            return ""
        aucs = judged.folds.aucs
        where = " of the development data" if self.analysis.data_name else ""
        return (
            f"Over the {self._folds_in_words}{where}, the mean "
            f"AUC of {marker.name} was {wording.in_text(judged.mean, self.settings)}, with single "
            f"folds from {formats.fixed(aucs.min())} to {formats.fixed(aucs.max())}."
        )

    def key_estimates(self, index: int) -> dict[str, Number]:
        judged = self.found(self.analysis.markers[index])
        return {"the mean AUC over the folds": Number(judged.mean)} if judged else {}

    def summary(self) -> list[str]:
        return [*super().summary(), self._without_fold(), self._leak(), _POOLED]

    def score_sentences(self, index: int) -> list[str]:
        return [
            self._mean_in_words(index),
            self._without_fold(),
            self._leak(),
            _POOLED,
        ]

    def first_page(self, index: int) -> list[str]:
        is_alone = len(self.analysis.markers) == 1
        means = [self._mean_in_words(index)] if is_alone else super().summary()
        return prose.paragraph(self.analysis, [*means, "The rest of this page pools all folds."])

    def paragraphs(self) -> list[str]:
        pairs, names = self.pairs(), self.analysis.score_names
        if len(pairs) > comparison.MOST_PAIRS_IN_TEXT:
            return [f"The table “{DIFFERENCES_TABLE}” compares each pair of scores."]
        sentences = []
        for pair in pairs:
            gap = comparison.Comparisons(self.findings).difference_in_words(pair, pairs)
            sentences.append(
                f"The mean AUC over the folds of {names[pair.a]} minus that of {names[pair.b]} was "
                f"{gap}."
            )
        if sentences:
            sentences.append("The comparisons that follow pool all folds.")
        return [" ".join(sentences)]


def _cells(marker: Marker, judged: InFolds) -> Cells:
    aucs = judged.folds.aucs
    return {
        "Mean AUC": Number(judged.mean),
        "Standard error of the mean AUC": number(judged.mean.se, formats.precise),
        "SD between folds": number(float(aucs.std(ddof=1))),
        "Folds": count(len(aucs)),
        "Pooled AUC": Number(marker.result.auc),
    }
