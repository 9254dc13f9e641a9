"""Which pairs of scores are tested, and which tests are withheld as not valid."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

from roc_app.core.feature import Result
from roc_app.core.kinds import ScoreName, Share
from roc_app.core.marker import Marker
from roc_app.core.options import Option
from roc_app.core.picked import PickedMarker
from roc_app.stats.areas import Span
from roc_app.stats.estimate import Estimate, Status
from roc_app.stats.mcnemar import AtCutoffs, compare_each_at_cutoffs
from roc_app.stats.paired import Comparison, OverallTest, Paired, scores_in, wanted_pairs, with_holm
from roc_app.stats.paired_areas import Pair
from roc_app.stats.settings import check_margin

FOLD_NOISE = "no test: the folds’ noise could pass for a loss"
ADDED_VALUE_TABLE = "Added value"
NESTED = f"nested models: see “{ADDED_VALUE_TABLE}”"
PICK_IN_DOUBT = "no test: other samples would pick other columns"
# The share of folds that must pick a marker again, for its pick to be beyond doubt.
SURE_PICK = 0.95
REFERENCE = Option[str | None](
    "reference",
    ScoreName(),
    "compare each score only with this one",
    label="Compare each score only with",
)
MARGIN = Option[float | None](
    "margin",
    Share("D", start=0.05, in_percent=False, checker=check_margin),
    "test non-inferiority: whether one score’s AUC falls short of the other’s by less "
    "than this margin",
    label="Test non-inferiority, with an AUC margin of",
)


class PairTests(Result):
    def applies(self) -> bool:
        """A reader study makes its own comparisons."""
        return len(self.analysis.markers) > 1 and not self.spec.design.reader

    @property
    def reference(self) -> int | None:
        name = self.spec.get(REFERENCE)
        return None if name is None else self.analysis.index_of(name)

    def wanted(self) -> tuple[Pair, ...]:
        """The larger of two nested models comes first, so that what it adds is positive."""
        pairs = wanted_pairs(len(self.analysis.markers), self.reference)
        # With a reference or a margin, the order is the user's.
        if self.reference is not None or self.spec.get(MARGIN) is not None:
            return tuple(pairs)
        is_nested = self.analysis.is_nested
        return tuple(
            (b, a) if is_nested(a, b) and not is_nested(b, a) else (a, b) for a, b in pairs
        )

    def pairs(self) -> list[Comparison]:
        """Empty until they have arrived."""
        return self.pairs_of(self.analysis.paired)

    def pairs_of(self, paired: Paired) -> list[Comparison]:
        if not self.applies():
            return []
        inputs = (paired, self.wanted(), self.spec.get(MARGIN))
        pairs = self.findings.later("Comparing", Paired.compare_each, *inputs, watched=True) or []
        return self.without_invalid_tests(pairs)

    @property
    def may_withhold_tests(self) -> bool:
        """Only a model or a pick from the ranking can make a test invalid."""
        return bool(self.spec.models or self.analysis.picked)

    def without_invalid_tests(self, pairs: list[Comparison]) -> list[Comparison]:
        if not self.may_withhold_tests:
            return pairs
        pairs = with_holm([_untested(pair, self._why_no_test(pair.a, pair.b)) for pair in pairs])
        return [_untested(p, FOLD_NOISE) if self._is_fold_noise(p) else p for p in pairs]

    def _why_no_test(self, a: int, b: int) -> str:
        if not self.may_withhold_tests:
            return ""
        if self._are_nested(a, b):
            return NESTED
        both = (self.analysis.markers[a], self.analysis.markers[b])
        # Two markers from one ranking are flattered alike.
        if all(map(self.analysis.is_picked, both)):
            return ""
        return PICK_IN_DOUBT if any(map(self._is_pick_in_doubt, both)) else ""

    def _is_pick_in_doubt(self, marker: Marker) -> bool:
        """Then a marker's AUC flatters, and a panel's varies more than a paired test allows for."""
        if not self.analysis.is_picked(marker):
            return marker.column.variance_factor > 1
        pick = PickedMarker(self.findings, marker).repeated()
        return pick is None or pick.share_picked_again < SURE_PICK

    def _are_nested(self, a: int, b: int) -> bool:
        """No paired test is valid for nested models, on the data that they were fitted to."""
        analysis = self.analysis
        is_nested = analysis.is_nested(a, b) or analysis.is_nested(b, a)
        return is_nested and not analysis.on_validation

    def _is_fold_noise(self, pair: Comparison) -> bool:
        """Whether a cross-validated model does worse than one of its own predictors.

        DeLong's test calls that loss significant in 4 of 10 samples where the others are noise.
        """
        if not (self.spec.models and (gap := pair.difference.value)):
            return False
        worse, better = (pair.a, pair.b) if gap < 0 else (pair.b, pair.a)
        model = self.spec.model_named(self.spec.scores[worse].column)
        is_predictor = model is not None and self.spec.scores[better].column in model.predictors
        return is_predictor and self.analysis.is_cross_validated(self.analysis.markers[worse])

    def overall(self) -> OverallTest | None:
        if len(self.analysis.markers) < 3 or not self.applies():
            return None
        test = self.findings.later("Comparing", Paired.overall, self.analysis.paired)
        every_pair = combinations(range(len(self.analysis.markers)), 2)
        has_untested = any(self._why_no_test(*pair) for pair in every_pair)
        if test and (has_untested or any(map(self._is_fold_noise, self.pairs()))):
            return replace(test, chi_square=None, p=None)
        return test

    def area_differences(self, span: Span | None = None) -> list[Estimate]:
        """For each of `pairs`: in the partial AUC over a span, or else in average precision."""
        if not (pairs := self.pairs()):
            return []
        if self.waits_for_request():
            return [Estimate(None, status=Status.ON_REQUEST)] * len(pairs)
        markers, found = self.analysis.markers, None
        if wanted := self._wanted_resampled():
            used = [markers[index] for index in scores_in(wanted)]
            inputs = (self.analysis.paired, wanted, span)
            found = self.findings.resampled(used, Paired.area_differences, *inputs)
        differences = []
        for pair in pairs:
            if found and (difference := found.get((pair.a, pair.b))):
                differences.append(self._without_invalid_area_test(pair, difference))
            else:
                both = (markers[pair.a], markers[pair.b])
                differences.append(self.findings.without_interval(Estimate(None), *both))
        return differences

    def _wanted_resampled(self) -> tuple[Pair, ...]:
        will_resample = list(map(self.findings.will_resample, self.analysis.markers))
        return tuple((a, b) for a, b in self.wanted() if will_resample[a] and will_resample[b])

    def waits_for_request(self) -> bool:
        """Scores that lack different rows have other curves in each pair, which can be many."""
        groups = self.analysis.paired.by_shared_rows(self._wanted_resampled())
        return bool(groups) and self.findings.are_too_many(sum(map(len, map(scores_in, groups))))

    def _without_invalid_area_test(self, pair: Comparison, difference: Estimate) -> Estimate:
        if reason := self._why_no_test(pair.a, pair.b):
            return Estimate(difference.value, reason=reason)
        if self._is_fold_noise(pair):
            return Estimate(difference.value, reason=FOLD_NOISE)
        return difference

    def at_cutoffs(self) -> dict[Pair, AtCutoffs]:
        """Of each pair at the scores' own cutoffs. Empty until they have arrived."""
        if not self.applies():
            return {}
        cutoffs = tuple(cutoff.value for cutoff in self.analysis.cutoffs)
        inputs = (self.analysis.paired, self.wanted(), cutoffs)
        found = self.findings.later("Comparing", _at_cutoffs, *inputs, changing=1) or {}
        return {
            pair: self.without_invalid_call_tests(calls, *pair) for pair, calls in found.items()
        }

    def without_invalid_call_tests(self, calls: AtCutoffs, a: int, b: int) -> AtCutoffs:
        if self._why_no_test(a, b):
            return replace(
                calls,
                sensitivity=replace(calls.sensitivity, p=None),
                specificity=replace(calls.specificity, p=None),
            )
        return calls


def _at_cutoffs(
    paired: Paired, pairs: Sequence[Pair], cutoffs: Sequence[float | None]
) -> dict[Pair, AtCutoffs]:
    wanted = ((paired, a, b, (cutoffs[a], cutoffs[b])) for a, b in pairs)
    return dict(zip(pairs, compare_each_at_cutoffs(wanted, paired.settings), strict=True))


def _untested(pair: Comparison, reason: str) -> Comparison:
    """With no reason, it keeps its test."""
    if not reason:
        return pair
    gap = Estimate(pair.difference.value, reason=reason)
    return Comparison(pair.a, pair.b, pair.rows, pair.auc_a, pair.auc_b, gap)
