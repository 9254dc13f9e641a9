"""Several scores side by side, by name."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from roc_app.api.evaluation import Evaluation
from roc_app.errors import InputError
from roc_app.stats import evaluation, ranking, unpaired
from roc_app.stats.areas import Span
from roc_app.stats.curve import require_both_classes
from roc_app.stats.estimate import Estimate
from roc_app.stats.mcnemar import AtCutoffs, compare_at_cutoffs
from roc_app.stats.paired import Comparison, OverallTest, Paired
from roc_app.stats.samples import Sampling, clean_sample
from roc_app.stats.settings import Settings

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from pandas import DataFrame

NAMES_IN_REPR = 5


class Pair(Comparison):
    """The AUC of the score named `a` against that of the score named `b`."""

    a: Any
    b: Any

    def __repr__(self) -> str:
        return f"Pair({self.a!r}, {self.b!r}, difference={self.difference!r})"


class Pairs(list[Pair]):
    """A list of comparisons that can also be shown as a table."""

    def to_frame(self) -> "DataFrame":
        from roc_app.api import frames

        return frames.pairs(self)

    def _repr_html_(self) -> str:
        from roc_app.api import notebook

        return notebook.pairs(self)


class Ranking(ranking.Ranking):
    """Arrays with an entry for each of `names`, and NaN where it is undefined."""

    def __init__(self, unnamed: ranking.Ranking, names: list[str]) -> None:
        super().__init__(**vars(unnamed))
        self.names = names

    def to_frame(self) -> "DataFrame":
        """A row for each score. Those that separate the classes best come first."""
        from roc_app.api import frames

        return frames.ranking(self, self.names)

    def _repr_html_(self) -> str:
        from roc_app.api import notebook

        return notebook.ranking(self, self.names)

    def __repr__(self) -> str:
        best = self.order[0]
        summary = f"best={self.names[best]!r}, auc={self.auc[best]:.4f}"
        return f"Ranking({len(self.names):,} scores, {summary})"


@dataclass(frozen=True, eq=False, repr=False)
class Scores:
    """Named scores of the same people. `scores[name]` is one of them, as `evaluate` gives it."""

    names: list[str]
    paired: Paired
    rows_left_out: int = 0

    def __getitem__(self, name: str) -> Evaluation:
        index = self._index(name)
        paired = self.paired
        try:
            result = evaluation.evaluate_clean(
                paired.positive,
                paired.scores[index],
                paired.design,
                paired.lower[index],
                paired.settings,
            )
        except InputError as error:
            raise InputError(f"“{name}”: {error}") from None
        excluded = result.excluded + self.rows_left_out
        return Evaluation(result.curve, result.settings, excluded)

    def __iter__(self) -> Iterator[str]:
        return iter(self.names)

    def pairs(self, reference: str | None = None, margin: float | None = None) -> Pairs:
        """Paired DeLong tests of each pair, or of each score against the reference."""
        index = None if reference is None else self._index(reference)
        return _named(self.paired.pairs(index, margin), self.names)

    def overall(self) -> OverallTest:
        return self.paired.overall()

    def ranking(self) -> Ranking:
        paired = self.paired
        higher_is_positive = (
            np.negative(scores) if lower else scores
            for scores, lower in zip(paired.scores, paired.lower, strict=True)
        )
        unnamed = ranking.rank_markers(
            paired.positive, higher_is_positive, paired.design, paired.settings
        )
        return Ranking(unnamed, self.names)

    def average_precision_difference(self, a: str, b: str) -> Estimate:
        return self.paired.area_difference(self._index(a), self._index(b))

    def partial_auc_difference(
        self, a: str, b: str, axis: str, low: float, high: float = 1.0
    ) -> Estimate:
        return self.paired.area_difference(self._index(a), self._index(b), Span(axis, low, high))

    def at_cutoffs(self, a: str, cutoff_a: float, b: str, cutoff_b: float) -> AtCutoffs:
        return compare_at_cutoffs(self.paired, self._index(a), self._index(b), (cutoff_a, cutoff_b))

    def to_frame(self, intervals: bool = False) -> "DataFrame":
        """The ROC tables of all the scores, one under the other."""
        from roc_app.api import frames

        return frames.roc_tables({name: self[name] for name in self.names}, intervals)

    def plot(
        self, ax: "Axes | None" = None, *, kind: str = "roc", terms: str = "clinical"
    ) -> "Axes":
        """Draw every score's "roc" or "pr" curve on these matplotlib axes, or on new ones."""
        from roc_app.api import plots

        return plots.draw([(str(name), self[name]) for name in self.names], ax, kind, terms)

    def _repr_html_(self) -> str:
        return self.ranking()._repr_html_()

    def __repr__(self) -> str:
        shown = ", ".join(map(repr, self.names[:NAMES_IN_REPR]))
        hidden = len(self.names) - NAMES_IN_REPR
        return f"Scores({shown} and {hidden:,} more)" if hidden > 0 else f"Scores({shown})"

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
    sampling_weights: ArrayLike | None = None,
    clusters: ArrayLike | None = None,
    strata: ArrayLike | None = None,
    time: ArrayLike | None = None,
    horizon: float | None = None,
    competing: ArrayLike | None = None,
    **settings: Any,
) -> Scores:
    """Set several scores side by side: a dict of array-likes, or a data frame.

    `lower` names the scores for which lower means positive. The rest is as for `evaluate`.
    """
    names = list(scores)
    lowered = {lower} if isinstance(lower, str) else set(lower)
    if unknown := lowered.difference(names):
        raise InputError(f"There is no score named {unknown.pop()!r}.")
    if len(names) < 2:
        raise InputError("A comparison needs at least two scores.")
    columns = [scores[name] for name in names]
    sampling = Sampling(weights, sampling_weights, clusters, strata, time, horizon, competing)
    sample = clean_sample(y_true, columns, positive, sampling)
    require_both_classes(sample.positive)
    directions = [name in lowered for name in names]
    paired = Paired(sample.positive, sample.scores, directions, sample.design, Settings(**settings))
    return Scores(names, paired, sample.rows_left_out)


def compare_unpaired(
    results: Mapping[str, evaluation.Evaluation] | Sequence[evaluation.Evaluation],
) -> Pairs:
    """Compare the AUCs of results from different people, such as subgroups.

    In a dict the results have names. In a list, their positions stand in for names.
    """
    named: dict[Any, evaluation.Evaluation]
    named = dict(results) if isinstance(results, Mapping) else dict(enumerate(results))
    return _named(unpaired.compare_unpaired(list(named.values())), list(named))


def _named(comparisons: Iterable[Comparison], names: Sequence[Any]) -> Pairs:
    pairs = Pairs()
    for comparison in comparisons:
        fields = vars(comparison) | {"a": names[comparison.a], "b": names[comparison.b]}
        pairs.append(Pair(**fields))
    return pairs
