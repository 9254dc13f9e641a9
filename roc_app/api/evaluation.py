"""One score judged against an outcome."""

from typing import TYPE_CHECKING, Any

from numpy.typing import ArrayLike

from roc_app.stats import cutoff, evaluation
from roc_app.stats.rules import Goal
from roc_app.stats.samples import Sampling, clean_sample
from roc_app.stats.settings import Settings

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from pandas import DataFrame


class Cutoff(cutoff.Cutoff):
    """Each measure is an attribute: `cutoff.sensitivity.value`, `cutoff.ppv.low`."""

    def to_frame(self) -> "DataFrame":
        """Every measure, with its interval."""
        from roc_app.api import frames

        return frames.measures(self)

    def _repr_html_(self) -> str:
        from roc_app.api import notebook

        return notebook.cutoff(self)


class Evaluation(evaluation.Evaluation):
    """What `evaluate` returns. Each result is worked out when it is first asked for."""

    def cutoff(self, rule: str | Goal | float | None = "youden") -> Cutoff:
        """The cutoff that a rule chooses, or the one at a given number. None flags nobody."""
        chosen = super().cutoff(rule)
        return Cutoff(chosen.curve, chosen.settings, chosen.value, chosen.optimum)

    def to_frame(self, intervals: bool = False) -> "DataFrame":
        """The ROC table: every observed cutoff, strictest first, with its counts and measures."""
        from roc_app.api import frames

        return frames.roc_table(self, intervals)

    def plot(
        self,
        ax: "Axes | None" = None,
        *,
        kind: str = "roc",
        label: str | None = None,
        terms: str = "clinical",
    ) -> "Axes":
        """Draw the "roc" or the "pr" curve on these matplotlib axes, or on new ones."""
        from roc_app.api import plots

        return plots.draw([(label, self)], ax, kind, terms)

    def _repr_html_(self) -> str:
        from roc_app.api import notebook

        return notebook.evaluation(self)


def evaluate(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    positive: object = None,
    lower: bool = False,
    weights: ArrayLike | None = None,
    sampling_weights: ArrayLike | None = None,
    clusters: ArrayLike | None = None,
    strata: ArrayLike | None = None,
    time: ArrayLike | None = None,
    horizon: float | None = None,
    competing: ArrayLike | None = None,
    **settings: Any,
) -> Evaluation:
    """Judge a score against an outcome.

    `positive` names the positive level; True and 1 need no naming. `lower` says that lower scores
    mean positive. `weights` are frequency counts: a row stands for that many observed people.
    `sampling_weights` are a survey's: a row is one observed person, who stands for that many in
    the population. `clusters` gives each row's patient, where each has several rows, and `strata`
    the strata within which the sample was drawn. Rows with a missing outcome, score, cluster or
    stratum are left out, and counted in `excluded`.
    With each row's follow-up `time`, `y_true` says whether it ended in the event, `competing`
    whether it ended in a competing event, and the score is judged on events by the `horizon`.
    The settings are `level`, `auc_interval`, `proportion_interval`, `prevalence`, `replicates`
    and `seed`.
    """
    sampling = Sampling(weights, sampling_weights, clusters, strata, time, horizon, competing)
    sample = clean_sample(y_true, [y_score], positive, sampling)
    result = evaluation.evaluate_clean(
        sample.positive, sample.scores[0], sample.design, lower, Settings(**settings)
    )
    return Evaluation(result.curve, result.settings, result.excluded + sample.rows_left_out)
