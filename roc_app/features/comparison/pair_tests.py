"""Which pairs of scores are tested, and which tests are withheld as not valid."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from itertools import combinations

from roc_app.core.feature import Result
from roc_app.core.kinds import ScoreName, Share
from roc_app.core.marker import Marker
from roc_app.core.options import Option
from roc_app.core.picked import PickedMarker
from roc_app.stats.estimate import Estimate
from roc_app.stats.mcnemar import AtCutoffs, compare_at_cutoffs
from roc_app.stats.paired import Comparison, OverallTest, Paired, wanted_pairs, with_holm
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
    "compare each score with this one",
    label="Compare each score only with",
)
MARGIN = Option[float | None](
    "margin",
    Share("D", start=0.05, in_percent=False, checker=check_margin),
    "test whether A’s AUC is less than this far under B’s",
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

    def wanted(self) -> tuple[tuple[int, int], ...]:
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

    def without_invalid_tests(self, pairs: list[Comparison]) -> list[Comparison]:
        pairs = with_holm([_untested(pair, self._why_no_test(pair.a, pair.b)) for pair in pairs])
        return [_untested(p, FOLD_NOISE) if self._is_fold_noise(p) else p for p in pairs]

    def _why_no_test(self, a: int, b: int) -> str:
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
        if not (gap := pair.difference.value):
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

    def resampled(
        self, pair: Comparison, difference: Callable[..., Estimate], *inputs: Hashable
    ) -> Estimate:
        """`difference` is a method of Paired that takes the pair's two positions, then `inputs`."""
        both = [self.analysis.markers[pair.a], self.analysis.markers[pair.b]]
        paired = self.analysis.paired
        found = self.findings.resampled(both, difference, paired, pair.a, pair.b, *inputs)
        if found and (reason := self._why_no_test(pair.a, pair.b)):
            return Estimate(found.value, reason=reason)
        if found and self._is_fold_noise(pair):
            return Estimate(found.value, reason=FOLD_NOISE)
        return found or self.findings.without_interval(Estimate(None), *both)

    def precision_difference(self, pair: Comparison) -> Estimate:
        return self.resampled(pair, Paired.average_precision_difference)

    def at_cutoffs(self, pair: Comparison) -> AtCutoffs | None:
        cutoffs = (self.analysis.cutoffs[pair.a].value, self.analysis.cutoffs[pair.b].value)
        inputs = (self.analysis.paired, pair.a, pair.b, cutoffs)
        calls = self.findings.later("Comparing", compare_at_cutoffs, *inputs, changing=1)
        return self.without_invalid_call_tests(calls, pair.a, pair.b) if calls else None

    def without_invalid_call_tests(self, calls: AtCutoffs, a: int, b: int) -> AtCutoffs:
        if self._why_no_test(a, b):
            return replace(
                calls,
                sensitivity=replace(calls.sensitivity, p=None),
                specificity=replace(calls.specificity, p=None),
            )
        return calls


def _untested(pair: Comparison, reason: str) -> Comparison:
    """With no reason, it keeps its test."""
    if not reason:
        return pair
    gap = Estimate(pair.difference.value, reason=reason)
    return Comparison(pair.a, pair.b, pair.rows, pair.auc_a, pair.auc_b, gap)
