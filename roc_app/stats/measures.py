"""Every measure of a 2x2 table, defined once for the table, inspector, reports and JSON."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np

from roc_app.arrays import Floats
from roc_app.stats import intervals, shares
from roc_app.stats.counts import Counts
from roc_app.stats.design import SampledCounts
from roc_app.stats.estimate import Estimate
from roc_app.stats.inference import Bounds
from roc_app.stats.settings import Settings
from roc_app.stats.shares import Share
from roc_app.stats.terms import Phrase

NONE_POSITIVE = "no positive results"
NONE_NEGATIVE = "no negative results"


def _why_one_sided(counts: Counts) -> str:
    return NONE_NEGATIVE if counts.tp + counts.fp else NONE_POSITIVE


@dataclass(frozen=True, kw_only=True)
class Measure:
    key: str
    # `terms.say` gives each of these three in the chosen terms.
    name: Phrase
    heading: Phrase
    help: Phrase
    formula: Callable[[Counts], Any]
    # Where this gives None, Newcombe's square-and-add is used.
    interval: Callable[[SampledCounts, Settings], Bounds | None] = lambda counts, settings: None
    percent: bool = True
    limits: tuple[float, float] = (0, 1)
    why_undefined: Callable[[Counts], str] = _why_one_sided
    follows_prevalence: bool = False

    @np.errstate(divide="ignore", invalid="ignore")
    def values(self, counts: Counts, settings: Settings) -> Floats:
        """NaN or infinity where the measure is undefined."""
        prevalence = settings.prevalence if self.follows_prevalence else None
        return np.asarray(self.formula(counts.at_prevalence(prevalence)))

    @np.errstate(divide="ignore", invalid="ignore")
    def bounds(self, counts: SampledCounts, settings: Settings) -> tuple[Floats, Floats]:
        formula = partial(self.values, settings=settings)
        value, ends = formula(counts), self.interval(counts, settings)
        if ends is None:
            effects = intervals.effects_of_rates(formula, value, counts, settings)
            if self.follows_prevalence:
                effects += intervals.effects_of_prevalence(formula, value, counts, settings)
            ends = intervals.add_effects(value, effects, counts)
        known = np.isfinite(value)
        low, high = (np.where(known, np.clip(end, *self.limits), np.nan) for end in ends)
        return low, high

    def estimate(self, counts: SampledCounts, settings: Settings) -> Estimate:
        value = self.values(counts, settings)
        if not math.isfinite(value):
            return Estimate(None, reason=self.why_undefined(counts))
        low, high = self.bounds(counts, settings)
        return Estimate.of(value, low, high, reason=counts.design.why_no_interval)


def _plain_share(share: Share, *, follows_prevalence: bool = False) -> dict[str, Any]:
    """The fields of a Measure that is a plain proportion."""

    def interval(counts: SampledCounts, settings: Settings) -> Bounds | None:
        # At an outside prevalence it is no longer a share of the people counted.
        if follows_prevalence and settings.prevalence is not None:
            return None
        return intervals.proportion(counts, share, settings)

    return {
        "formula": lambda counts: np.divide(*share(counts)),
        "interval": interval,
        "follows_prevalence": follows_prevalence,
    }


def _ppv_interval(counts: SampledCounts, settings: Settings) -> Bounds:
    prevalence = settings.prevalence
    if prevalence is None:
        return intervals.proportion(counts, shares.ppv, settings)
    # Mercaldo's logit interval is the likelihood ratio's, carried through Bayes' theorem.
    low, high = intervals.positive_likelihood_ratio(counts, settings)
    return intervals.post_test(low, prevalence), intervals.post_test(high, prevalence)


def _npv_interval(counts: SampledCounts, settings: Settings) -> Bounds:
    prevalence = settings.prevalence
    if prevalence is None:
        return intervals.proportion(counts, shares.npv, settings)
    low, high = intervals.negative_likelihood_ratio(counts, settings)
    return 1 - intervals.post_test(high, prevalence), 1 - intervals.post_test(low, prevalence)


def _f1_interval(counts: SampledCounts, settings: Settings) -> Bounds | None:
    if settings.prevalence is not None:
        return None
    low, high = intervals.proportion(counts, shares.jaccard, settings)
    return 2 * low / (1 + low), 2 * high / (1 + high)


def _why_no_ratio(counts: Counts) -> str:
    if not counts.tp + counts.fp:
        return NONE_POSITIVE
    if not counts.tn + counts.fn:
        return NONE_NEGATIVE
    return "no false negatives" if counts.fp else "no false positives"


_ALL = (
    Measure(
        key="sensitivity",
        name=lambda terms: terms.sensitivity.capital,
        heading=lambda terms: terms.sensitivity.capital,
        help="The proportion of the positives that the cutoff finds: TP / (TP + FN). Known as "
        "sensitivity, recall or true positive rate.",
        **_plain_share(shares.sensitivity),
    ),
    Measure(
        key="specificity",
        name=lambda terms: terms.specificity.capital,
        heading=lambda terms: terms.either(clinical="Specificity", machine_learning="TNR"),
        help="The proportion of the negatives that are classed correctly: TN / (TN + FP). Known "
        "as specificity or true negative rate (TNR).",
        **_plain_share(shares.specificity),
    ),
    Measure(
        key="ppv",
        name=lambda terms: terms.either(clinical="PPV (precision)", machine_learning="Precision"),
        heading=lambda terms: terms.ppv.capital,
        help="The proportion of positive results that are right: TP / (TP + FP). It depends on "
        "the prevalence. Known as positive predictive value (PPV) or precision.",
        formula=lambda c: c.tp / (c.tp + c.fp),
        interval=_ppv_interval,
        follows_prevalence=True,
    ),
    Measure(
        key="npv",
        name=lambda terms: terms.npv.capital,
        heading=lambda terms: terms.npv.short.capital,
        help="The proportion of negative results that are right: TN / (TN + FN). It depends on "
        "the prevalence. Known as negative predictive value (NPV) or negative-class precision.",
        formula=lambda c: c.tn / (c.tn + c.fn),
        interval=_npv_interval,
        follows_prevalence=True,
    ),
    Measure(
        key="accuracy",
        name="Accuracy",
        heading="Accuracy",
        help="The proportion of everyone who is classed correctly. With a rare outcome, calling "
        "everyone negative already scores high.",
        **_plain_share(shares.accuracy, follows_prevalence=True),
    ),
    Measure(
        key="youden",
        name="Youden’s J",
        heading=lambda terms: terms.either(clinical="Sens-(1-Spec)", machine_learning="TPR-FPR"),
        help=lambda terms: (
            f"{terms.sensitivity.capital} + {terms.specificity} − 1: the height of "
            "the ROC curve above the diagonal. 0 is chance and 1 is perfect."
        ),
        formula=lambda c: (c.tp * c.negatives - c.fp * c.positives) / (c.positives * c.negatives),
        percent=False,
        limits=(-1, 1),
    ),
    Measure(
        key="lr_positive",
        name="LR+",
        heading="LR+",
        help=lambda terms: (
            "Positive likelihood ratio: the factor by which a positive result "
            f"multiplies the odds. {terms.sensitivity.capital} / ({terms.false_positive_rate})."
        ),
        formula=lambda c: (c.tp * c.negatives) / (c.fp * c.positives),
        interval=intervals.positive_likelihood_ratio,
        percent=False,
        limits=(0, np.inf),
        why_undefined=_why_no_ratio,
    ),
    Measure(
        key="lr_negative",
        name="LR−",
        heading="LR−",
        help=lambda terms: (
            "Negative likelihood ratio: the factor by which a negative result "
            f"multiplies the odds. (1 − {terms.sensitivity}) / {terms.specificity}."
        ),
        formula=lambda c: (c.fn * c.negatives) / (c.tn * c.positives),
        interval=intervals.negative_likelihood_ratio,
        percent=False,
        limits=(0, np.inf),
        why_undefined=lambda c: "no true negatives" if c.fn else NONE_NEGATIVE,
    ),
    Measure(
        key="odds_ratio",
        name="Odds ratio",
        heading="Odds ratio",
        help="Diagnostic odds ratio: (TP × TN) / (FP × FN), which is LR+ / LR−.",
        formula=lambda c: (c.tp * c.tn) / (c.fp * c.fn),
        interval=intervals.odds_ratio,
        percent=False,
        limits=(0, np.inf),
        why_undefined=_why_no_ratio,
    ),
    Measure(
        key="f1",
        name="F1",
        heading="F1",
        help=lambda terms: (
            f"The harmonic mean of {terms.ppv} and {terms.sensitivity}: 2 TP / (2 TP + FP + FN)."
        ),
        formula=lambda c: 2 * c.tp / (c.tp + c.fp + c.positives),
        interval=_f1_interval,
        percent=False,
        follows_prevalence=True,
    ),
    Measure(
        key="mcc",
        name="MCC",
        heading="MCC",
        help="Matthews correlation coefficient: the correlation between result and outcome, "
        "from −1 to 1.",
        formula=lambda c: (
            (c.tp * c.tn - c.fp * c.fn)
            / np.sqrt((c.tp + c.fp) * (c.tn + c.fn) * c.positives * c.negatives)
        ),
        percent=False,
        limits=(-1, 1),
        follows_prevalence=True,
    ),
    Measure(
        key="balanced_accuracy",
        name="Balanced accuracy",
        heading="Balanced acc.",
        help=lambda terms: f"The mean of {terms.sensitivity} and {terms.specificity}.",
        formula=lambda c: (c.tp / c.positives + c.tn / c.negatives) / 2,
    ),
    Measure(
        key="false_positive_rate",
        name=lambda terms: terms.false_positive_rate.capital,
        heading=lambda terms: terms.either(clinical="1-Specificity", machine_learning="FPR"),
        help="The proportion of the negatives that are classed as positive: FP / (FP + TN). Known "
        "as 1 − specificity or false positive rate (FPR).",
        **_plain_share(shares.false_positive_rate),
    ),
    Measure(
        key="flagged",
        name=lambda terms: f"Proportion {terms.test_positive}",
        heading=lambda terms: terms.test_positive.capital,
        help="The proportion of everyone that the cutoff classes as positive.",
        **_plain_share(shares.flagged, follows_prevalence=True),
    ),
)
MEASURES = {measure.key: measure for measure in _ALL}
HEADLINE = ("sensitivity", "specificity", "ppv", "npv", "accuracy", "youden")


class Measured(ABC):
    """Has each measure as an attribute, such as `sensitivity` or `ppv`."""

    @abstractmethod
    def _work_out(self, key: str) -> Estimate: ...

    @cached_property
    def _estimates(self) -> dict[str, Estimate]:
        return {}

    def estimate(self, key: str) -> Estimate:
        if key not in self._estimates:
            self._estimates[key] = self._work_out(key)
        return self._estimates[key]

    def __getattr__(self, name: str) -> Estimate:
        if name not in MEASURES:
            raise AttributeError(f"A cutoff has no {name!r}. Its measures: {', '.join(MEASURES)}.")
        return self.estimate(name)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *MEASURES]
