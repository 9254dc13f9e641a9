"""What is said of a reader study with a row for each reading."""

import math
from collections.abc import Iterator
from dataclasses import asdict

from roc_app.core import formats, prose, wording
from roc_app.core.charts.description import Chart, Layer, Plane
from roc_app.core.charts.scene import Scene
from roc_app.core.cohort import CASE
from roc_app.core.designs.readers import SHOWN_MODALITY
from roc_app.core.feature import Cite, Data, as_data
from roc_app.core.formats import p_phrase, statistic
from roc_app.core.notices import Notice
from roc_app.core.references import HOLM
from roc_app.core.tables import Cells, Number, ResultTable, count, measure_cells, p_cell
from roc_app.errors import InputError
from roc_app.features.bands import BANDS
from roc_app.features.comparison import MARGIN, MOST_PAIRS_IN_TEXT, NOT_TESTED
from roc_app.features.comparison.cells import rate_gap_cells, rate_gap_data, rate_gaps
from roc_app.features.cutoff.cells import rates_data
from roc_app.features.other_tools import OTHER_TOOLS
from roc_app.features.phrases import chi_square_in_words
from roc_app.features.readers import drawing, words
from roc_app.features.readers.arms import ReaderArms
from roc_app.features.readers.study import Arm
from roc_app.features.readers.words import AVERAGE_READER, READER
from roc_app.features.subgroups import GROUP
from roc_app.features.table_choices import APPARENT, TABLE_COLUMNS
from roc_app.stats.combined import RATES
from roc_app.stats.cutoff import Cutoff
from roc_app.stats.estimate import Estimate, defined
from roc_app.stats.mcnemar import AtCutoffs
from roc_app.stats.readers.comparing import Contrast, Panels
from roc_app.stats.readers.figures import EqualMeans

# The others read the curve of all the readings, which is not the average reader's.
_SUPPORTED = (BANDS, GROUP, MARGIN, OTHER_TOOLS, SHOWN_MODALITY, APPARENT, TABLE_COLUMNS)
COMPARISON_TABLE = "Comparison of modalities"


class ReaderStudy(ReaderArms):
    def prepare(self) -> None:
        for option, _value in self.spec.options.pairs:
            if option not in _SUPPORTED:
                name = self.terms.say(option.label) or option.flag
                raise InputError(
                    f"“{name}” is not available in a reader study with a "
                    "row for each reading. Turn it off, or keep one reader’s rows.",
                    choice=option.name,
                )
        _ = self.study

    def rate_gaps(self) -> list[AtCutoffs]:
        """For each pair. Empty until they have arrived."""
        cutoffs = tuple(self.cutoff(arm).value for arm in self.study.arms)
        inputs = (self.study.panels, cutoffs)
        return self.findings.later("Comparing", Panels.at_cutoffs, *inputs, changing=1) or []

    def _names_of(self, pair: Contrast) -> tuple[str, str]:
        return self.name(self.study.arms[pair.a]), self.name(self.study.arms[pair.b])

    def notices(self) -> list[Notice]:
        found = [self._missing()]
        if len(self.study.reader_names) == 1:
            found.append(
                "There is only one reader, so the results say nothing about other readers."
            )
        return [Notice(text) for text in found if text]

    def _missing(self) -> str:
        if not (study := self.study).missing:
            return ""
        return (
            f"The study was not fully crossed: {study.missing:,} of {study.possible:,} readings "
            "were missing. Each reader was judged on the cases that they had read, and counted "
            "equally in the means."
        )

    # Tables

    def tables(self) -> list[ResultTable]:
        tables = [self._average_reader()]
        if self.study.panels.pairs:
            tables += [self._comparison(), self._comparison_at_cutoff()]
        return [*tables, self._each_reader()]

    @property
    def _method_note(self) -> str:
        return words.method_note(self.settings, len(self.study.reader_names))

    def _condition(self, arm: Arm) -> str:
        return formats.signed_cutoff(arm.marker, self.cutoff(arm).value)

    def _average_reader(self) -> ResultTable:
        rows: list[Cells] = [
            {
                "": self.name(arm),
                "AUC": Number(arm.marker.result.auc),
                "Cutoff": self._condition(arm),
                **measure_cells(self.cutoff(arm), self.terms, RATES),
            }
            for arm in self.study.arms
        ]
        notes = [self._who(), self._method_note, self._missing(), self._apparent_note()]
        return ResultTable.of_rows(AVERAGE_READER, rows, notes)

    def _apparent_note(self) -> str:
        if not any(self.analysis.is_optimistic(arm.score) for arm in self.study.arms):
            return ""
        return "Rates at a cutoff that was chosen from these data are not corrected for optimism."

    def _favoured(self) -> list[str]:
        return [
            f"The cutoff was chosen for {marker.name}, which it favours."
            for index, marker in enumerate(self.analysis.markers)
            if self.analysis.is_optimistic(index)
        ]

    def _who(self) -> str:
        positives, negatives = self.study.case_counts
        return (
            f"{READER.counted(len(self.study.reader_names))} read "
            f"{CASE.counted(positives + negatives)}, {positives:,} positive and "
            f"{negatives:,} negative."
        )

    def _comparison(self) -> ResultTable:
        panels, margin = self.study.panels, self.spec.get(MARGIN)
        rows = []
        for pair in panels.contrasts:
            row: Cells = {
                "A − B": " − ".join(self._names_of(pair)),
                "Difference in mean AUC": Number(pair.difference),
                "p": p_cell(pair.difference.p),
            }
            if len(panels.pairs) > 1:
                row["p (Holm)"] = p_cell(pair.p_holm)
            if margin is not None:
                row["p (A non-inferior)"] = p_cell(pair.p_noninferior(margin))
            row["These readers only"] = Number(pair.with_fixed_readers, shows_p=True)
            rows.append(row)
        random, with_fixed = panels.overall
        notes = []
        if random:
            notes.append(f"Are all the mean AUCs equal? {_test_in_words(random)}.")
        if with_fixed:
            notes.append(f"For these readers only, {_test_in_words(with_fixed)}.")
        notes += [
            self._method_note,
            "“These readers only” takes the readers as fixed, and does not extend to others.",
        ]
        if margin is not None:
            notes.append(f"Non-inferior: by a margin of {margin:g} (one-sided p, not adjusted).")
        return ResultTable.of_rows(COMPARISON_TABLE, rows, notes)

    def _comparison_at_cutoff(self) -> ResultTable:
        contrasts = self.study.panels.contrasts
        rows: list[Cells] = [{"A − B": " − ".join(self._names_of(pair))} for pair in contrasts]
        for row, gaps in zip(rows, self.rate_gaps(), strict=False):
            row |= rate_gap_cells(gaps, self.terms)
        notes = [f"At the cutoffs of the table “{AVERAGE_READER}”. {self._method_note}"]
        if len(contrasts) > 1:
            notes.append("Not adjusted for several comparisons.")
        notes += self._favoured()
        return ResultTable.of_rows(f"Comparison of mean {self.terms.both_rates}", rows, notes)

    def _each_reader(self) -> ResultTable:
        rows: list[Cells] = [
            {
                "Reader": f"{name}, {self.name(arm)}" if len(self.study.arms) > 1 else name,
                "Cases": count(call.curve.positives + call.curve.negatives),
                "AUC": Number(auc),
                **measure_cells(call, self.terms, RATES),
            }
            for arm in self.study.arms
            for name, auc, call in self._readers_of(arm)
        ]
        note = f"{wording.brackets_note(self.settings)} Each is for that reader alone."
        return ResultTable.of_rows("Each reader", rows, [note, self._apparent_note()])

    def _readers_of(self, arm: Arm) -> Iterator[tuple[str, Estimate, Cutoff]]:
        aucs = arm.panel.each_auc
        return zip(self.study.reader_names, aucs, self.each_call(arm), strict=True)

    # JSON

    def data(self) -> Data:
        study = self.study
        comparisons = [self._pair_data(pair) for pair in study.panels.contrasts]
        for data, gaps in zip(comparisons, self.rate_gaps(), strict=False):
            data |= rate_gap_data(gaps, "se", "p")
        random, with_fixed = study.panels.overall
        found = {
            "reader_count": len(study.reader_names),
            "positive_cases": study.case_counts[0],
            "negative_cases": study.case_counts[1],
            "missing_readings": study.missing,
            "modalities": [self._arm_data(arm) for arm in study.arms],
            "comparisons": comparisons,
            "overall": _test_data(random),
            "overall_fixed_readers": _test_data(with_fixed),
        }
        return {"readers": found}

    def _key(self, arm: Arm) -> str:
        return arm.modality if arm.modality and len(self.spec.scores) == 1 else self.name(arm)

    def _arm_data(self, arm: Arm) -> Data:
        cutoff = self.cutoff(arm)
        return {
            "name": self._key(arm),
            "auc": as_data(arm.marker.result.auc, "se"),
            "cutoff": self._condition(arm),
            **rates_data(cutoff),
            "readers": [
                {"name": name, "auc": as_data(auc, "se"), **rates_data(call)}
                for name, auc, call in self._readers_of(arm)
            ],
        }

    def _pair_data(self, pair: Contrast) -> Data:
        margin = self.spec.get(MARGIN)
        return {
            "a": self._key(self.study.arms[pair.a]),
            "b": self._key(self.study.arms[pair.b]),
            "difference": as_data(pair.difference, "se"),
            "df": defined(pair.df),
            "p": pair.difference.p,
            "p_holm": pair.p_holm,
            "p_noninferior": None if margin is None else pair.p_noninferior(margin),
            "fixed_readers": as_data(pair.with_fixed_readers, "se", "p"),
        }

    # Sentences

    def methods(self, cite: Cite) -> list[str]:
        study, pairs = self.study, len(self.study.panels.pairs)
        are_graded = {arm.panel.is_graded for arm in study.arms}
        tests = " and the tests of their differences" if pairs else ""
        sentences = [
            f"The AUC, {self.terms.both_rates} were means over readers. Their CIs{tests} "
            f"followed {words.method(cite, len(study.reader_names))}; a proportion’s CI was the "
            "binomial one at the effective sample size.",
            words.averaging(cite) if any(are_graded) else "",
            f"Counts, {self.terms.predictive_values} and the precision-recall curve were those of "
            "all readings in a modality, at a cutoff common to the readers.",
            self._missing(),
        ]
        if self.findings.will_resample(*self.analysis.markers):
            sentences.append("The bootstrap redrew the readers, and the cases within each class.")
        if len(are_graded) > 1:
            sentences.append(NOT_TESTED)
        if pairs > 1:
            sentences.append(f"Tests of pairs of AUCs had Holm’s adjustment {cite(HOLM)}.")
        if pairs and (margin := self.spec.get(MARGIN)):
            sentences.append(f"The non-inferiority margin was {margin:g} in AUC.")
        return list(filter(None, sentences))

    def opening(self) -> list[str]:
        panels, (positives, negatives) = self.study.panels, self.study.case_counts
        readers = READER.counted(len(self.study.reader_names))
        were_positive = wording.class_names(self.analysis.cohort).were_positive(positives)
        clause = (
            f"{readers} read {CASE.counted(positives + negatives)}, of which {positives:,} "
            f"{were_positive}"
        )
        if not self.analysis.data_name:
            clause = f"in all, {clause}"
        sentences = [prose.sentence(self.analysis, clause)]
        sentences += map(self._arm_in_words, self.study.arms)
        if overall := panels.overall[0]:
            sentences.append(
                f"The test that all mean AUCs are equal gave {_test_in_words(overall)}."
            )
        if len(panels.pairs) > MOST_PAIRS_IN_TEXT:
            table = COMPARISON_TABLE + wording.in_data(self.analysis)
            return [*sentences, f"The table “{table}” compares each pair."]
        sentences += map(self._pair_in_words, panels.contrasts, self.rate_gaps())
        has_modalities = len(self.analysis.cohort.modalities) > 1
        return [*sentences, *self._favoured()] if has_modalities else sentences

    def _arm_in_words(self, arm: Arm) -> str:
        rates = words.mean_rates(self.cutoff(arm), self.terms)
        subject = f"For “{self.name(arm)}”, the readers had"
        if not arm.panel.is_graded:
            return f"{subject} {rates}."
        auc = wording.in_text(arm.marker.result.auc, self.settings)
        cutoff = f"{arm.marker.name_in('')} {self._condition(arm)}"
        if self.analysis.is_optimistic(arm.score):
            cutoff += " with no correction for optimism"
        return f"{subject} a mean AUC of {auc} and, at {cutoff}, {rates}."

    def _pair_in_words(self, pair: Contrast, gaps: AtCutoffs) -> str:
        subject = "For “{}” minus “{}”".format(*self._names_of(pair))
        rates = rate_gaps(gaps, self.settings, self.terms)
        if not all(self.study.arms[side].panel.is_graded for side in (pair.a, pair.b)):
            return f"{subject}, {rates}."
        is_adjusted = len(self.study.arms) > 2
        gap = prose.with_p(pair.difference, pair.p_holm, self.settings, is_adjusted=is_adjusted)
        text = f"{subject}, the difference in mean AUC was {gap}; at the cutoff, {rates}."
        if (margin := self.spec.get(MARGIN)) and (p := pair.p_noninferior(margin)) is not None:
            text += f" The test of non-inferiority gave a one-sided {p_phrase(p)}."
        return text

    def first_page(self, index: int) -> list[str]:
        return prose.paragraph(self.analysis, self.opening())

    # Charts

    def layers(self, chart: Chart, scene: Scene) -> list[Layer]:
        """The modalities that the linked cutoff is not on, and the error bars of yes/no calls."""
        if chart.plane is not Plane.ROC or scene.marker not in chart.markers:
            return []
        layers: list[Layer] = []
        for arm in self.study.arms:
            if not self.is_shown(arm):
                layers += self.average(arm, self.name(arm))
            elif arm.marker.is_yes_no:
                layers += drawing.error_bars(self.cutoff(arm), self.ink(arm))
        return layers + self.key_to_bars()


def _test_in_words(test: EqualMeans) -> str:
    if math.isinf(test.error_df):
        return chi_square_in_words(test.statistic * test.df, test.df, test.p)
    df = f"{test.df} and {test.error_df:.1f} df"
    return f"F = {statistic(test.statistic)} on {df}, {p_phrase(test.p)}"


def _test_data(test: EqualMeans | None) -> Data | None:
    return None if test is None else asdict(test) | {"error_df": defined(test.error_df)}
