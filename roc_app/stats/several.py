"""The public door for more than one score."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from numpy.typing import ArrayLike

from roc_app.errors import InputError
from roc_app.stats.areas import Span
from roc_app.stats.curve import require_both_classes
from roc_app.stats.estimate import Estimate
from roc_app.stats.mcnemar import AtCutoffs, compare_at_cutoffs
from roc_app.stats.paired import Comparison, OverallTest, Paired
from roc_app.stats.ranking import Ranking, rank_markers
from roc_app.stats.samples import clean_sample
from roc_app.stats.settings import Settings


@dataclass(frozen=True, eq=False)
class Scores:
    """Named scores of the same people. Results refer to them by position in `names`."""

    names: list[str]
    paired: Paired

    def pairs(self, reference: str | None = None, margin: float | None = None) -> list[Comparison]:
        """Paired DeLong tests of each pair, or of each score against the reference."""
        return self.paired.pairs(None if reference is None else self._index(reference), margin)

    def overall(self) -> OverallTest:
        return self.paired.overall()

    def ranking(self) -> Ranking:
        paired = self.paired
        directed = (
            -s if lower else s for s, lower in zip(paired.scores, paired.lower, strict=True)
        )
        return rank_markers(paired.positive, directed, paired.design, paired.settings)

    def average_precision_difference(self, a: str, b: str) -> Estimate:
        return self.paired.average_precision_difference(self._index(a), self._index(b))

    def partial_auc_difference(
        self, a: str, b: str, axis: str, low: float, high: float = 1.0
    ) -> Estimate:
        span = Span(axis, low, high)
        return self.paired.partial_auc_difference(self._index(a), self._index(b), span)

    def at_cutoffs(self, a: str, cutoff_a: float, b: str, cutoff_b: float) -> AtCutoffs:
        return compare_at_cutoffs(self.paired, self._index(a), self._index(b), (cutoff_a, cutoff_b))

    def _index(self, name: str) -> int:
        if name not in self.names:
            raise InputError(f"There is no score named {name!r}.")
        return self.names.index(name)


def compare(
    y_true: ArrayLike,
    scores: Mapping[str, ArrayLike],
    *,
    positive: object = None,
    lower: Collection[str] = (),
    weights: ArrayLike | None = None,
    **settings: Any,
) -> Scores:
    """Set several scores side by side: a dict of array-likes, or a data frame.

    `lower` names the scores for which lower means positive. The rest is as for `evaluate`.
    """
    names, lowered = list(scores), {lower} if isinstance(lower, str) else set(lower)
    if unknown := lowered.difference(names):
        raise InputError(f"There is no score named {unknown.pop()!r}.")
    if len(names) < 2:
        raise InputError("A comparison needs at least two scores.")
    columns = [scores[name] for name in names]
    classes, arrays, design, _ = clean_sample(y_true, columns, positive, weights)
    require_both_classes(classes)
    directions = [name in lowered for name in names]
    return Scores(names, Paired(classes, arrays, directions, design, Settings(**settings)))
