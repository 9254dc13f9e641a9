"""The binormal ROC curve, by maximum likelihood on ordered categories (Dorfman and Alf 1969).

A negative lies above the boundary z with the chance Φ(z), and a positive with Φ(a + b·z). The
parameters are a, b, and then one z between each two categories, from the strictest.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from roc_app.arrays import Floats, Ints
from roc_app.errors import InputError
from roc_app.stats.auc_interval import Spread, auc_with_interval
from roc_app.stats.curve import Curve
from roc_app.stats.delong import effective_sizes
from roc_app.stats.estimate import Estimate
from roc_app.stats.inference import critical_value
from roc_app.stats.settings import Settings

# A score with more values than this is continuous: its categories are its runs of one class.
MOST_RATINGS = 20
# Past this many runs, neighbours are merged. It bounds the cost of a fit, whatever the rows.
MOST_RUNS = 200
# The runs depend on the outcome, so the fit of a continuous score is tested on equal groups.
TEST_GROUPS = 10
# A curve that crosses the chance line nearer than this to a corner shows no hook.
HOOK_MARGIN = 0.01
_MOST_STEPS = 200
_MOST_HALVINGS = 40
_NO_MAXIMUM = (
    "the classes overlap too little to set the curve’s shape, so the likelihood has no finite "
    "maximum"
)


class FitTest(NamedTuple):
    """Pearson's test of the counts against the fitted ones."""

    chi_square: float
    df: int
    p: float
    # The most by which a fitted sensitivity or specificity misses the observed one.
    largest_gap: float

    @property
    def is_poor(self) -> bool:
        """In a large sample, a gap too small to see would fail the test alone."""
        return self.p < 0.05 and self.largest_gap > 0.01


@dataclass(frozen=True)
class BinormalFit:
    a: Estimate
    b: Estimate
    auc: Estimate
    categories: int
    # None with three categories, which fit exactly, and where the rows are not independent.
    test: FitTest | None

    def points(self) -> tuple[Floats, Floats]:
        """False and true positive rates, in small steps along both axes."""
        from scipy.special import ndtr

        a, b = float(self.a), float(self.b)
        even = np.linspace(-4, 4, 161)
        z = np.sort(np.concatenate([[-np.inf, np.inf], even, (even - a) / b]))
        return ndtr(z), ndtr(a + b * z)

    @property
    def hook(self) -> float | None:
        """The false positive rate at which the curve crosses the chance line, if that shows."""
        from scipy.special import ndtr

        if self.b.value == 1:
            return None
        crossing = float(ndtr(float(self.a) / (1 - float(self.b))))
        return crossing if HOOK_MARGIN < crossing < 1 - HOOK_MARGIN else None


def is_rating(curve: Curve) -> bool:
    return len(curve.keys) <= MOST_RATINGS


def fit_binormal(curve: Curve, settings: Settings) -> BinormalFit:
    """Raises InputError, with a clause that says why, where there is no fit."""
    from scipy.special import ndtr

    if len(curve.keys) < 3:
        raise InputError(f"it needs three or more categories, and there are {len(curve.keys)}")
    rows = np.arange(len(curve)) if is_rating(curve) else _run_ends(curve)
    best = _maximize(curve, rows)
    a, b = best.parameters[:2]
    length = math.hypot(1, b)
    # How a, b and the AUC change with the parameters.
    slopes = np.eye(3, len(best.parameters))
    slopes[2, :3] = _density(a / length) * np.array([1 / length, -a * b / length**3, 0])
    solved = np.linalg.solve(best.observed_information(), slopes.T).T
    variances = (solved * slopes).sum(axis=1)
    if not curve.design.independent:
        variances *= _design_effects(curve, rows, [solved @ part.T for part in best.scores()])
    se_a, se_b, se_auc = np.sqrt(variances)
    df, reason = curve.design.degrees_of_freedom, curve.design.why_no_interval
    critical = critical_value(settings, df)
    b_factor = np.exp(min(critical * se_b / b, 700))
    spread = Spread(se_auc, *effective_sizes(curve), df)
    return BinormalFit(
        a=Estimate.of(a, a - critical * se_a, a + critical * se_a, se_a, reason=reason),
        b=Estimate.of(b, b / b_factor, b * b_factor, se_b, reason=reason),
        auc=auc_with_interval(ndtr(a / length), spread, settings, reason),
        categories=len(rows) - 1,
        test=_test_of_fit(curve, best) if curve.design.independent else None,
    )


def _run_ends(curve: Curve) -> Ints:
    """Merging a run of one class leaves the maximum where it is (Metz, Herman and Shen 1998)."""
    has_positives, has_negatives = np.diff(curve.tp) > 0, np.diff(curve.fp) > 0
    in_run = ~(has_positives[1:] | has_positives[:-1]) | ~(has_negatives[1:] | has_negatives[:-1])
    ends = np.flatnonzero(np.concatenate([[True], ~in_run, [True]]))
    kept = np.linspace(0, len(ends) - 1, min(len(ends), MOST_RUNS + 1))
    return ends.take(kept.round().astype(np.int64))


def _density(z: Floats) -> Floats:
    return np.exp(-z * z / 2) / math.sqrt(2 * math.pi)


class _ClassModel:
    """The chance of each category in one class, whose boundaries are `z`."""

    def __init__(self, counts: Floats, z: Floats, z_slopes: Floats) -> None:
        from scipy.special import ndtr

        self.counts = counts
        self.z = z
        # How each boundary changes with each parameter.
        self.z_slopes = z_slopes
        edges = np.concatenate([[-np.inf], z, [np.inf]])
        # Each is taken from the nearer tail, which keeps its digits.
        chances = np.where(edges[:-1] > 0, -np.diff(ndtr(-edges)), np.diff(ndtr(edges)))
        self.chances = np.maximum(chances, 1e-150)
        changes = np.diff(_density(z)[:, None] * z_slopes, axis=0, prepend=0, append=0)
        # How the log of each chance changes with each parameter.
        self.scores: Floats = changes / self.chances[:, None]

    @property
    def expected(self) -> Floats:
        return np.asarray(self.counts.sum() * self.chances)

    @property
    def pull(self) -> Floats:
        """How the log likelihood changes with each boundary."""
        return np.asarray(-_density(self.z) * np.diff(self.counts / self.chances))

    def information(self, counts: Floats) -> Floats:
        return (self.scores.T * counts) @ self.scores


class _Likelihood:
    """Of the positives' and the negatives' counts, at some parameters."""

    def __init__(self, counts: Floats, parameters: Floats) -> None:
        self.counts = counts
        self.parameters = parameters
        a, b, z = parameters[0], parameters[1], parameters[2:]
        of_negatives = np.eye(len(z), len(parameters), 2)
        of_positives = b * of_negatives
        of_positives[:, 0] = 1
        of_positives[:, 1] = z
        self.classes = (
            _ClassModel(counts[0], a + b * z, of_positives),
            _ClassModel(counts[1], z, of_negatives),
        )
        self.log = float(sum(part.counts @ np.log(part.chances) for part in self.classes))

    def scores(self) -> list[Floats]:
        return [part.scores for part in self.classes]

    def observed_information(self) -> Floats:
        total = np.zeros((len(self.parameters), len(self.parameters)))
        for part in self.classes:
            total += part.information(part.counts)
            total += (part.z_slopes.T * (part.pull * part.z)) @ part.z_slopes
        # The positives' boundaries hold the product of b and z.
        total[1, 2:] -= self.classes[0].pull
        total[2:, 1] -= self.classes[0].pull
        return total

    def step(self) -> Floats:
        """Newton's, or Fisher's where Newton's might lead downhill."""
        information = self.observed_information()
        if np.linalg.eigvalsh(information)[0] <= 0:
            information = np.add(*(part.information(part.expected) for part in self.classes))
        gradient = np.add(*(part.counts @ part.scores for part in self.classes))
        return np.asarray(np.linalg.solve(information, gradient), dtype=float)

    def climbed(self, step: Floats) -> "_Likelihood":
        """After as much of the step as keeps the boundaries in order and loses nothing."""
        for halvings in range(_MOST_HALVINGS):
            moved = self.parameters + step / 2**halvings
            if moved[1] > 0 and (np.diff(moved[2:]) > 0).all():
                there = _Likelihood(self.counts, moved)
                if there.log >= self.log - 1e-12 * abs(self.log):
                    return there
        return self


def _maximize(curve: Curve, rows: Ints) -> _Likelihood:
    """For the categories between these rows of the curve."""
    from scipy.special import ndtri

    flagged = np.array([curve.tp[rows], curve.fp[rows]], dtype=float)
    rates = flagged / flagged[:, -1:]
    for across, along in (rates, rates[::-1]):
        # One level or upright line would pass through every point: b runs off to 0 or infinity.
        if len(np.unique(along[(across > 0) & (across < 1)])) < 2:
            raise InputError(_NO_MAXIMUM)
    start = np.concatenate([[0, 1], ndtri(rates.mean(axis=0)[1:-1])])
    here = _Likelihood(np.diff(flagged), start)
    try:
        for _ in range(_MOST_STEPS):
            step = here.step()
            here = here.climbed(step)
            if np.abs(step).max() < 1e-7:
                return here
    except np.linalg.LinAlgError:
        raise InputError(_NO_MAXIMUM) from None
    raise InputError("the search for the best fit did not settle")


@np.errstate(divide="ignore", invalid="ignore")
def _design_effects(curve: Curve, rows: Ints, influences: list[Floats]) -> Floats:
    """The sandwich variances under the design, over those if its weights were counts.

    `influences` are each class's (statistics, categories) array.
    """
    category_of_step = np.arange(len(rows) - 1).repeat(np.diff(rows))
    groups, deviations = curve.classes(), []
    as_counts = np.zeros(len(influences[0]))
    for group, influence in zip(groups, influences, strict=True):
        by_step = influence[:, category_of_step]
        by_step -= np.average(by_step, axis=1, weights=group.totals)[:, None]
        deviations.append(by_step * group.totals.sum())
        as_counts += by_step**2 @ group.totals * np.divide(len(group.rows), len(group.rows) - 1)
    return np.asarray(np.diag(curve.design.covariance(groups, deviations)) / as_counts)


def _test_of_fit(curve: Curve, best: _Likelihood) -> FitTest | None:
    from scipy.special import chdtrc

    if not is_rating(curve):
        # The classes weigh alike, so that the rarer one is not all in one group.
        passed = (curve.tp / curve.positives + curve.fp / curve.negatives) / 2
        try:
            best = _maximize(
                curve, np.unique(passed.searchsorted(np.linspace(0, 1, TEST_GROUPS + 1)))
            )
        except InputError:
            return None
    df = best.counts.shape[1] - 3
    if df < 1:
        return None
    expected = np.array([part.expected for part in best.classes])
    chi_square = float(((best.counts - expected) ** 2 / expected).sum())
    gaps = (best.counts - expected).cumsum(axis=1) / best.counts.sum(axis=1, keepdims=True)
    return FitTest(chi_square, df, float(chdtrc(df, chi_square)), float(np.abs(gaps).max()))
