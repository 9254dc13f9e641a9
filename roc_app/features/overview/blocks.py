"""The blocks of the main table for one set of data: everyone, each horizon and each subgroup."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from roc_app.core import wording
from roc_app.features import folds
from roc_app.features.comparison import Comparisons
from roc_app.features.folds.result import Folds
from roc_app.features.follow_up import has_several_horizons
from roc_app.features.horizons.judging import AtHorizon
from roc_app.features.horizons.result import Horizons
from roc_app.features.overview.lines import CORRECTED, Line, Lines
from roc_app.features.readers.result import ReaderStudy
from roc_app.features.readers.words import READER
from roc_app.features.subgroups.groups import Group, GroupCutoff, OfSubgroups, Origin
from roc_app.features.subgroups.scores import ScoresInSubgroups
from roc_app.features.subgroups.strategy import Strategy
from roc_app.stats.combined import RATES
from roc_app.stats.design.readers import Readers
from roc_app.stats.estimate import Estimate, Status
from roc_app.stats.mcnemar import AtCutoffs
from roc_app.stats.measures import MEASURES
from roc_app.stats.paired import Comparison
from roc_app.stats.paired_areas import Pair
from roc_app.stats.readers.comparing import Contrast


@dataclass(frozen=True, eq=False)
class Block:
    # What sets it apart from the other blocks, such as "Validation data" and "sex = male".
    names: Sequence[str]
    lines: list[Line]
    # The tests of the rows' AUCs, and of their rates. Those that are on their way are absent.
    auc_tests: Sequence[Comparison | Contrast] = ()
    rate_tests: Callable[[], Mapping[Pair, AtCutoffs | None]] = field(default=dict)
    # The position of the row that the others are compared with. None where nothing is tested.
    reference: int | None = None


class Blocks(Lines):
    def all(self) -> list[Block]:
        if ReaderStudy(self.findings).applies():
            blocks = self._of_readers()
        elif has_several_horizons(self.spec):
            blocks = [self._at_horizon(horizon) for horizon in Horizons(self.findings).by_time]
        else:
            blocks = [self._everyone()]
        if OfSubgroups(self.findings).applies():
            blocks += self._of_subgroups()
        return blocks

    @property
    def _reference(self) -> int | None:
        comparisons = Comparisons(self.findings)
        return (comparisons.reference or 0) if comparisons.applies() else None

    def _names(self, *names: str, horizon: float | None = None) -> list[str]:
        """With the data's name, and the horizon where there are several."""
        found = [wording.data_heading(self.analysis)] if self.analysis.data_name else []
        if has_several_horizons(self.spec):
            time = Horizons(self.findings).timing.text(horizon or self.spec.design.horizons[0])
            found.append(f"at {time}" if found else f"At {time}")
        return [*found, *names]

    def _everyone(self) -> Block:
        comparisons, in_folds = Comparisons(self.findings), self.findings.result(folds.FEATURE)
        pairs = comparisons.pairs()
        has_means = not (self.analysis.on_validation or self.analysis.picked or self.wants_apparent)
        if isinstance(in_folds, Folds) and has_means:
            pairs = in_folds.pairs()
        lines = [self.leading(index) for index in self.indexes]
        lines += filter(None, map(self._subgroups_together, self.indexes))
        return Block(self._names(), lines, pairs, comparisons.at_cutoffs, self._reference)

    def _at_horizon(self, horizon: AtHorizon) -> Block:
        if horizon.time == self.spec.design.horizons[0]:
            return self._everyone()
        lines = [
            self.as_counted(index, marker, Horizons(self.findings).cutoff(horizon, index))
            for index, marker in enumerate(horizon.markers)
        ]
        pairs = Comparisons(self.findings).pairs_of(horizon.paired)
        return Block(self._names(horizon=horizon.time), lines, pairs, reference=self._reference)

    # Subgroups

    def _of_subgroups(self) -> list[Block]:
        strategy, scores = Strategy(self.findings), ScoresInSubgroups(self.findings)
        contests = scores.contests() if scores.applies() else []
        by_score = [self._in_each_subgroup(index) for index in self.indexes]

        def rate_tests(position: int) -> dict[Pair, AtCutoffs | None]:
            found = zip(contests, scores.at_cutoffs(contests), strict=False)
            return {(contest.a, contest.b): calls[position] for contest, calls in found}

        return [
            Block(
                self._names(strategy.legend_name(group)),
                [lines[position] for lines in by_score],
                [contest.comparisons[position] for contest in contests],
                partial(rate_tests, position),
                self._reference,
            )
            for position, group in enumerate(strategy.groups(0))
            if any(sum(lines[position].sizes) for lines in by_score)
        ]

    def _in_each_subgroup(self, index: int) -> list[Line]:
        strategy = Strategy(self.findings)
        corrections = strategy.corrections(index) if self._corrects(index) else {}
        is_ready = self.analysis.cohort.design.independent or self.findings.later(
            "Measuring subgroups", _sum_along_curves, strategy.groups(index)
        )
        lines = []
        for chosen in strategy.cutoffs(index):
            line = self._in_subgroup(index, chosen)
            if not is_ready:
                line = replace(line, measure=lambda key: Estimate(None, status=Status.WAITING))
            corrected = corrections.get(chosen.group.name)
            if corrected and not _is_refused(corrected.estimate("sensitivity")):
                remarks = self.remarks(index, CORRECTED)
                line = replace(line, measure=corrected.estimate, remarks=remarks)
            if chosen.cutoff.target_met is False:
                line = replace(line, remarks=(*line.remarks, "No cutoff met the rule’s target."))
            lines.append(line)
        return lines

    def _corrects(self, index: int) -> bool:
        return not self.wants_apparent and self.findings.will_resample(self.analysis.markers[index])

    def _in_subgroup(self, index: int, chosen: GroupCutoff) -> Line:
        group, cutoff = chosen.group, chosen.cutoff
        line = self.as_counted(index, group.marker, cutoff)
        if group.marker is None:
            rates = {key: cutoff.estimate(key) for key in group.measures}
            design = group.curve.design
            sizes = design.case_counts if isinstance(design, Readers) else line.sizes
            line = replace(line, sizes=sizes, measure=rates.get)
        if chosen.origin is Origin.COMMON:
            return line
        is_chosen = chosen.is_from_own_data and not self.analysis.on_validation
        remarks = self.remarks(index, self.if_flattered(index, is_chosen=is_chosen))
        return replace(line, remarks=remarks)

    def _subgroups_together(self, index: int) -> Line | None:
        strategy = Strategy(self.findings)
        if not strategy.applies() or not strategy.has_own_cutoffs(index):
            return None
        if (together := strategy.together(index)) is None:
            return None
        line = replace(self.as_counted(index, None, together), joins_subgroups=True)
        corrected = strategy.corrected(index, together) if self._corrects(index) else None
        if corrected and not any(map(_is_refused, corrected)):
            rates = dict(zip(RATES, corrected, strict=True))
            return replace(line, measure=rates.get, remarks=self.remarks(index, CORRECTED))
        remark = self.if_flattered(index, is_chosen=strategy.has_chosen_cutoff(index))
        return replace(line, remarks=self.remarks(index, remark))

    # Reader studies

    def _of_readers(self) -> list[Block]:
        readers = ReaderStudy(self.findings)
        study = readers.study
        # Only one modality's figures can be corrected, and those would not compare with the rest.
        has_modalities = len(study.arms) > len(self.indexes)
        means, by_arm = [], []
        for arm in study.arms:
            line = self.as_counted(arm.score, arm.marker, readers.cutoff(arm))
            line = replace(line, name=readers.name(arm))
            means.append(line if has_modalities else self.leading(arm.score))
            by_arm.append(
                [
                    replace(
                        line,
                        sizes=call.curve.sizes,
                        marker=None,
                        auc=auc,
                        cutoff=call,
                        measure=call.estimate,
                    )
                    for auc, call in zip(arm.panel.each_auc, readers.each_call(arm), strict=True)
                ]
            )
        average = Block(
            self._names(f"Mean of {READER.counted(len(study.reader_names))}"),
            means,
            study.panels.contrasts,
            lambda: dict(zip(study.panels.pairs, readers.rate_gaps(), strict=False)),
            0 if study.panels.pairs else None,
        )
        if len(study.reader_names) == 1:
            return [replace(average, names=self._names())]
        each = zip(study.reader_names, zip(*by_arm, strict=True), strict=True)
        return [average, *(Block(self._names(name), list(lines)) for name, lines in each)]


def _sum_along_curves(groups: tuple[Group, ...]) -> bool:
    """Under a study design a measure's first interval takes a pass over the rows, and no other."""
    for marker in filter(None, (group.marker for group in groups)):
        cutoff = marker.result.cutoff()
        for key in MEASURES:
            cutoff.estimate(key)
    return True


def _is_refused(corrected: Estimate) -> bool:
    """Whether there is no corrected value, and none on its way."""
    return corrected.value is None and corrected.status is Status.DONE
