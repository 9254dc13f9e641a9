"""Whether a cutoff that was chosen for a target reaches it in each subgroup."""

from collections.abc import Sequence

from roc_app.core import prose
from roc_app.core.feature import Cite
from roc_app.features.cutoff.target import Target
from roc_app.features.subgroups.groups import OfSubgroups, Origin
from roc_app.stats.estimate import Estimate


class TargetsInSubgroups(OfSubgroups):
    def applies(self) -> bool:
        return super().applies() and any(Target.of(self.findings, at) for at in self.indexes)

    def _estimates(self, indexes: Sequence[int]) -> dict[Target, dict[str, Estimate]]:
        """By where each holds."""
        by_target: dict[Target, dict[str, Estimate]] = {}
        is_alone = len(indexes) == 1
        for index in indexes:
            if (target := Target.of(self.findings, index)) is None:
                continue
            for chosen in self.cutoffs(index):
                # A rule that has just met its target in a subgroup has shown nothing by that.
                is_met_by_choice = chosen.origin is Origin.RULE and chosen.cutoff.target_met
                if target.measure in chosen.group.measures and not is_met_by_choice:
                    name = chosen.group.name
                    where = self.in_subgroup(name) if is_alone else self.for_score_in(index, name)
                    by_target.setdefault(target, {})[where] = chosen.cutoff.estimate(target.measure)
        return by_target

    def _verdicts(self, indexes: Sequence[int]) -> list[str]:
        places = "subgroups" if len(indexes) == 1 else "combinations of score and subgroup"
        return [
            text
            for target, estimates in self._estimates(indexes).items()
            for text in target.verdicts(self.findings, estimates, places)
        ]

    def methods(self, cite: Cite) -> list[str]:
        sides = (TargetsInSubgroups(side) for side in self.findings.each_sample)
        if not any(side.applies() and side._estimates(self.indexes) for side in sides):
            return []
        return ["A subgroup was taken to fall short of the cutoff’s target if its CI lay under it."]

    def score_sentences(self, index: int) -> list[str]:
        return self._verdicts([index])

    def summary(self) -> list[str]:
        return self._verdicts(self.indexes)

    def first_page(self, index: int) -> list[str]:
        return prose.paragraph(self.analysis, self.summary())
