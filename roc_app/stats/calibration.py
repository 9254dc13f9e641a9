"""Whether predicted risks match what happened."""

from dataclasses import dataclass, replace

import numpy as np

from roc_app.arrays import Bools, Floats, Ints
from roc_app.errors import InputError
from roc_app.stats import intervals, sandwich, shares
from roc_app.stats.areas import weighted_sum
from roc_app.stats.curve import Curve
from roc_app.stats.design import Cells
from roc_app.stats.estimate import Estimate
from roc_app.stats.inference import critical_value, logit_interval
from roc_app.stats.logistic import Fit, expit, fit_logistic, logit
from roc_app.stats.settings import Settings
from roc_app.stats.splines import knot_quantiles, spline_terms

GROUPS = 10
# The smooth curve is only drawn, so past this many distinct risks it is fitted to narrow groups.
SMOOTHING_GROUPS = 2000


@dataclass(frozen=True, eq=False, repr=False)
class Observed:
    """The share with the outcome at each predicted risk, with its interval."""

    risk: Floats
    share: Floats
    low: Floats
    high: Floats

    def __repr__(self) -> str:
        return f"Observed(risk, share, low and high at {len(self.risk)} points)"


@dataclass(frozen=True, eq=False, repr=False)
class Calibration:
    brier: Estimate
    scaled_brier: Estimate
    intercept: Estimate
    slope: Estimate
    observed_expected: Estimate
    mean_risk: float
    # People at a risk of exactly 0 or 1, who have no log odds for the intercept and slope,
    # and those of them whose outcome was the opposite.
    certain: int
    certain_but_wrong: int
    groups: Observed
    smooth: Observed | None

    def __repr__(self) -> str:
        return (
            f"Calibration(intercept={self.intercept:.4g}, slope={self.slope:.4g}, "
            f"brier={self.brier:.4g})"
        )


class _Risks:
    """A curve read as risks. Its arrays have an entry for each distinct risk, lowest first."""

    def __init__(self, curve: Curve, full_risk: float) -> None:
        self.curve = curve
        self.risk = (0.0 - curve.keys[::-1]) / full_risk
        # The risks between 0 and 1. They are in order, so a slice picks them with no copying.
        self.with_log_odds = slice(self.risk.searchsorted(0, "right"), self.risk.searchsorted(1))
        self.observed_events, self.observed_people = _events_and_people(curve.unweighted)
        if curve.design.independent:
            self.events, self.people = self.observed_events, self.observed_people
        else:
            # The fit's tolerances expect weights that add up to the number of rows.
            events, people = _events_and_people(curve)
            scale = self.observed_people.sum() / people.sum()
            self.events, self.people = events * scale, people * scale

    def covariances(
        self, fit: Fit, matrix: Floats, offset: Floats | float = 0.0
    ) -> sandwich.Covariances:
        """Of a fit under a study design, given its matrix at each risk that has log odds."""
        group, risk_index, is_event = self.rows(self.with_log_odds)
        fitted = expit(matrix @ fit.coefficients + offset)[risk_index]
        # The fit's weights average 1 over all the rows, and not over these.
        mean_weight = self.people[self.with_log_odds].sum() / len(risk_index)
        fit = replace(fit, covariance=fit.covariance * mean_weight)
        design = self.curve.design
        return sandwich.of_fit(design, group, fit, matrix[risk_index], fitted, is_event - fitted)

    def rows(self, risks: slice) -> tuple[Cells, Ints, Bools]:
        """A study design's rows at these risks, with each one's position among them and outcome."""
        design, ranked = self.curve.design, self.curve.ranked
        assert ranked is not None
        risk_index = len(self.risk) - 1 - ranked.steps
        chosen = design.counted_among((risks.start <= risk_index) & (risk_index < risks.stop))
        return design.cells(chosen), risk_index[chosen] - risks.start, ranked.positive[chosen]

    def everyone(self) -> tuple[Cells, Ints, Bools]:
        """All the rows as one group. Also each cell's position in `risk`, and its outcome."""
        if not self.curve.design.independent:
            return self.rows(slice(0, len(self.risk)))
        positives, negatives = self.curve.classes()
        positive_steps = np.flatnonzero(positives.totals > 0)
        negative_steps = np.flatnonzero(negatives.totals > 0)
        cells = Cells(np.append(positives.totals[positive_steps], negatives.totals[negative_steps]))
        # The curve's steps run from the highest risk down.
        risk_index = len(self.risk) - 1 - np.append(positive_steps, negative_steps)
        return cells, risk_index, np.arange(len(risk_index)) < len(positive_steps)


def _events_and_people(curve: Curve) -> tuple[Floats, Floats]:
    events = np.diff(curve.tp)[::-1].astype(float)
    return events, events + np.diff(curve.fp)[::-1]


def calibrate(curve: Curve, full_risk: float, settings: Settings) -> Calibration:
    """`full_risk` is the score of a sure event: 1, or 100 for percent."""
    risks = _Risks(curve, full_risk)
    risk = risks.risk
    if curve.lower or risk[0] < 0 or risk[-1] > 1:
        raise InputError("Calibration needs risks from 0 to 1, with higher meaning positive.")
    log_odds = logit(risk[risks.with_log_odds])
    ones = np.ones((len(log_odds), 1))
    brier, scaled_brier = _brier(risks, settings)
    events_at_zero = risks.observed_events[risk == 0].sum()
    others_at_one = (risks.observed_people[risk == 1] - risks.observed_events[risk == 1]).sum()
    return Calibration(
        brier=brier,
        scaled_brier=scaled_brier,
        intercept=_last_coefficient(risks, ones, log_odds, settings),
        slope=_last_coefficient(risks, np.column_stack([ones, log_odds]), None, settings),
        observed_expected=_observed_expected(risks, settings),
        mean_risk=float(np.average(risk, weights=risks.people)),
        certain=int(risks.observed_people[(risk == 0) | (risk == 1)].sum()),
        certain_but_wrong=int(events_at_zero + others_at_one),
        groups=_grouped(risks, settings),
        smooth=_smooth(risks, settings),
    )


def _last_coefficient(
    risks: _Risks, matrix: Floats, offset: Floats | None, settings: Settings
) -> Estimate:
    events = risks.events[risks.with_log_odds]
    people = risks.people[risks.with_log_odds]
    if len(matrix) < matrix.shape[1] or not 0 < events.sum() < people.sum():
        return Estimate(None, reason="too few risks between 0 and 1")
    fit = fit_logistic(matrix, events, people, offset)
    if not fit.converged:
        return Estimate(None, reason="the risks separate the classes completely")
    design = risks.curve.design
    if design.independent:
        plain = corrected = fit.covariance
    else:
        plain, corrected = risks.covariances(fit, matrix, 0.0 if offset is None else offset)
    value = fit.coefficients[-1]
    se = np.sqrt(plain[-1, -1])
    reach = critical_value(settings, design.degrees_of_freedom) * np.sqrt(corrected[-1, -1])
    return Estimate.of(value, value - reach, value + reach, se, reason=design.why_no_interval)


def _observed_expected(risks: _Risks, settings: Settings) -> Estimate:
    expected = float(risks.risk @ risks.people)
    if not expected:
        return Estimate(None, reason="no events are expected")
    design = risks.curve.design
    total = risks.people.sum()
    observed = risks.events.sum()
    ratio = observed / expected
    if design.independent:
        low, high = intervals.proportion(risks.curve.counts(0), shares.prevalence, settings)
        return Estimate.of(ratio, low * total / expected, high * total / expected)
    # The expected number varies too, and alone where the outcome sets the strata.
    everyone, risk_index, is_event = risks.everyone()
    effect_on_log = total * (is_event / observed - risks.risk[risk_index] / expected)
    plain, corrected = sandwich.of_means(design, [everyone], [effect_on_log[None]])
    factor = np.exp(critical_value(settings, design.degrees_of_freedom) * np.sqrt(corrected[0, 0]))
    se = ratio * np.sqrt(plain[0, 0])
    return Estimate.of(ratio, ratio / factor, ratio * factor, se, reason=design.why_no_interval)


@np.errstate(divide="ignore", invalid="ignore")
def _brier(risks: _Risks, settings: Settings) -> tuple[Estimate, Estimate]:
    """The Brier score, and 1 less its ratio to that of predicting the prevalence for all."""
    design = risks.curve.design
    everyone, risk_index, is_event = risks.everyone()
    loss = (is_event - risks.risk[risk_index]) ** 2
    brier = weighted_sum(everyone.totals, loss) / everyone.totals.sum()
    prevalence = risks.curve.prevalence
    baseline = prevalence * (1 - prevalence)
    ratio = brier / baseline
    # The ratio is one of two mean losses. The delta method gives each cell's effect on its log.
    effect_on_log_ratio = loss / brier - (is_event - prevalence) ** 2 / baseline
    deviations = np.array([loss - brier, effect_on_log_ratio])
    plain, corrected = sandwich.of_means(design, [everyone], [deviations])
    se = np.sqrt(plain[0, 0])
    corrected_se, log_ratio_se = np.sqrt(corrected.diagonal())
    critical = critical_value(settings, design.degrees_of_freedom)
    factor = np.exp(critical * log_ratio_se)
    highest_ratio = ratio * factor
    low, high = _brier_interval(brier, critical * corrected_se)
    if settings.is_guarded:
        # A small sample often holds none of the rare predictions that are confidently wrong, so
        # the bad end of each interval is that of the sample with one such prediction more.
        size = design.effective_size(risks.curve.counts(0), shares.prevalence)
        losses = size * brier + 1
        worse = losses / (size + 1)
        worse_se = np.hypot(size * corrected_se, 1 - brier) / (size + 1)
        high = np.maximum(high, _brier_interval(worse, critical * worse_se)[1])
        worse_log_se = np.hypot(size * brier * log_ratio_se, 1) / losses
        worse_ratio = worse / baseline * np.exp(critical * worse_log_se)
        highest_ratio = np.maximum(highest_ratio, worse_ratio)
    reason = design.why_no_interval if np.isnan(se) else "every prediction is certain"
    return (
        Estimate.of(brier, low, high, se, reason=reason),
        Estimate.of(1 - ratio, 1 - highest_ratio, 1 - ratio / factor, reason=reason),
    )


def _brier_interval(brier: Floats, reach: Floats) -> tuple[Floats, Floats]:
    return logit_interval(brier, reach / (brier * (1 - brier)))


def _group_starts(sizes: Floats, groups: int) -> Ints:
    """Where groups of about equal size begin. Tied risks stay together."""
    group = ((sizes.cumsum() - sizes / 2) / sizes.sum() * groups).astype(np.int64)
    return np.unique(group.searchsorted(np.arange(group[-1] + 1)))


def _pool(
    risk: Floats, events: Floats, people: Floats, starts: Ints
) -> tuple[Floats, Floats, Floats]:
    """The mean risk, the events and the people of each group."""
    sizes = np.add.reduceat(people, starts)
    return np.add.reduceat(risk * people, starts) / sizes, np.add.reduceat(events, starts), sizes


def _grouped(risks: _Risks, settings: Settings) -> Observed:
    groups = int(np.clip(risks.observed_people.sum() // 10, 2, GROUPS))
    starts = _group_starts(risks.observed_people, groups)
    mean_risk, events, people = _pool(risks.risk, risks.events, risks.people, starts)
    # The curve runs from the highest risk down. A group's share of events is its PPV.
    edge_rows = len(risks.risk) - np.append(starts, len(risks.risk))
    counts = risks.curve.counts_between(edge_rows[1:], edge_rows[:-1])
    return Observed(mean_risk, events / people, *intervals.proportion(counts, shares.ppv, settings))


def _smooth(risks: _Risks, settings: Settings) -> Observed | None:
    """A restricted cubic spline in the log odds, with fewer knots for fewer events."""
    used = risks.with_log_odds
    risk, events, people = risks.risk[used], risks.events[used], risks.people[used]
    if len(risk) <= 4:
        return None
    grid = np.linspace(risk[0], risk[-1], 200)
    observed = risks.observed_people[used]
    observed_events = risks.observed_events[used].sum()
    rarer_class = min(observed_events, observed.sum() - observed_events)
    risks_per_group: Ints | int = 1
    if len(risk) > SMOOTHING_GROUPS:
        starts = _group_starts(observed, SMOOTHING_GROUPS)
        risks_per_group = np.diff(starts, append=len(risk))
        risk, events, people = _pool(risk, events, people, starts)
        observed = np.add.reduceat(observed, starts)
    log_odds = logit(risk)
    quantiles = knot_quantiles(rarer_class)
    knots = np.unique(log_odds[observed.cumsum().searchsorted(quantiles * observed.sum())])
    matrix = _spline_basis(log_odds, knots)
    fit = fit_logistic(matrix, events, people)
    if not fit.converged:
        return None
    design = risks.curve.design
    if design.independent:
        covariance = fit.covariance
    else:
        covariance = risks.covariances(fit, matrix.repeat(risks_per_group, axis=0)).corrected
    basis = _spline_basis(logit(grid), knots)
    centre = basis @ fit.coefficients
    se = np.sqrt(np.einsum("ij,jk,ik->i", basis, covariance, basis))
    reach = critical_value(settings, design.degrees_of_freedom) * se
    return Observed(grid, expit(centre), expit(centre - reach), expit(centre + reach))


def _spline_basis(x: Floats, knots: Floats) -> Floats:
    return np.column_stack([np.ones(len(x)), *spline_terms(x, knots)])
