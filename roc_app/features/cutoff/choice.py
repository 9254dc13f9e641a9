"""How one score's cutoff was chosen, and what other samples would have chosen."""

from collections.abc import Callable

import numpy as np

from roc_app.core import wording
from roc_app.core.findings import Findings
from roc_app.core.formats import cutoff_in_words, percent, short_percent
from roc_app.core.marker import Marker
from roc_app.core.picked import PickedMarker
from roc_app.data.words import upper_first
from roc_app.features.cutoff.budget import BudgetUse
from roc_app.stats.counts import Counts
from roc_app.stats.estimate import Estimate, Status
from roc_app.stats.optimism import Corrected, correct
from roc_app.stats.optimum import NEARLY, nearly_as_good, round_cutoff

# Writes a cutoff, with or without its unit.
Writer = Callable[[Marker, float], str]


class CutoffChoice:
    """Each method gives None or an empty text where it has nothing to say, or nothing yet."""

    def __init__(self, findings: Findings, index: int) -> None:
        self.findings, self.index = findings, index
        self.analysis = findings.analysis
        self.settings = findings.analysis.spec.settings
        self.marker = findings.analysis.markers[index]
        self.cutoff = findings.analysis.cutoffs[index]

    @property
    def is_from_these_data(self) -> bool:
        """Whether a rule chose the cutoff, or the score was picked from the ranking."""
        return self.analysis.is_chosen(self.index) or self.analysis.is_picked(self.marker)

    @property
    def is_optimistic(self) -> bool:
        return self.analysis.is_optimistic(self.index)

    def will_be_corrected(self) -> bool:
        """Whether the corrected figures are there, or on their way."""
        is_resampled = self.is_from_these_data and self.findings.will_resample(self.marker)
        return is_resampled and not self.why_not_corrected()

    def resampled_choice(self) -> Corrected | None:
        """The choice of this score's cutoff, repeated as if the score itself were a given."""
        if not self.analysis.is_chosen(self.index):
            return None
        if self.findings.status(self.marker) is Status.REFUSED:
            return Corrected(self.settings)
        inputs = (self.marker.curve, self.cutoff.optimum, self.settings)
        return self.findings.resampled([self.marker], correct, *inputs)

    def correction(self) -> Corrected | None:
        """Even one that was refused, which holds only the reason."""
        if self.analysis.is_picked(self.marker):
            return PickedMarker(self.findings, self.marker).measures(self.index)
        return self.resampled_choice()

    def corrected(self) -> Corrected | None:
        correction = self.correction()
        return correction if correction and correction.expected else None

    def leading(self, key: str) -> Estimate:
        """The measure to quote. It has no value while its correction is on its way."""
        if corrected := self.corrected():
            return corrected.estimate(key)
        if self.will_be_corrected():
            return Estimate(None, status=self.findings.status(self.marker))
        return self.cutoff.estimate(key)

    def counts_to_expect(self) -> Counts:
        """The corrected 2x2 table. Failing that, as with a class of one, the observed table."""
        corrected = self.corrected()
        if corrected and corrected.expected and corrected.youden.value is not None:
            return corrected.expected
        return self.marker.curve.counts(self.cutoff.row)

    def interval(self) -> tuple[float | None, float | None] | None:
        """The low and the high end of the cutoff's own interval. None is an open end."""
        corrected, curve = self.resampled_choice(), self.marker.curve
        if corrected is None or corrected.interval_rows is None:
            return None
        strictest, laxest = corrected.interval_rows
        strict = curve.threshold(strictest)
        lax = curve.threshold(laxest) if laxest < len(curve) - 1 else None
        return (strict, lax) if curve.lower else (lax, strict)

    def why_not_corrected(self) -> str:
        """Where a choice cannot be repeated."""
        correction = self.correction()
        return correction.reason if correction and not correction.expected else ""

    def why_not_resampled(self) -> str:
        resampled = self.resampled_choice()
        return resampled.reason if resampled and not resampled.expected else ""

    def not_corrected_in_words(self) -> str:
        reason = self.why_not_corrected()
        return f"Not corrected for optimism: {reason}." if reason else ""

    @property
    def has_near_range(self) -> bool:
        is_reached = self.cutoff.row > 0 and self.cutoff.target_met is not False
        return self.analysis.is_chosen(self.index) and is_reached

    def nearly_as_good(self) -> tuple[int, int] | None:
        """The strictest and the laxest such row."""
        if not self.has_near_range:
            return None
        inputs = (self.cutoff.curve, self.cutoff.optimum, self.settings)
        return self.findings.later("Comparing cutoffs", nearly_as_good, *inputs)

    def round_cutoff(self) -> float | None:
        rows, optimum = self.nearly_as_good(), self.cutoff.optimum
        if rows is None or optimum is None or not self.marker.scale.has_round_values:
            return None
        return round_cutoff(self.marker.curve, optimum.row, *rows)

    def rounder(self) -> str:
        """A cutoff that is nearly as good and has fewer digits."""
        value = self.round_cutoff()
        return "" if value in (None, self.cutoff.value) else cutoff_in_words(self.marker, value)

    def how_chosen(self) -> str:
        if unmet := self.unmet_target():
            return unmet
        analysis = self.analysis.in_development
        terms = self.findings.terms
        text = wording.origin(analysis, self.index, terms)
        optimum = analysis.cutoffs[self.index].optimum
        sentences = [f"{upper_first(text)}."]
        if optimum and (ties := int(np.count_nonzero(optimum.rows))) > 1:
            sentences.append(f"It has the highest {terms.sensitivity} of {ties:,} tied cutoffs.")
        if optimum and optimum.goal.key == "youden":
            sentences.append(_youdens_trade(analysis.markers[self.index].result.prevalence))
        return " ".join(filter(None, [*sentences, self.budget_use()]))

    def budget_use(self) -> str:
        use = BudgetUse.of(self.analysis, self.index)
        return use.in_words() if use else ""

    def budget_problem(self) -> str:
        """Where the cutoff flags too many, or nobody."""
        use = BudgetUse.of(self.analysis, self.index)
        return use.in_words() if use and (use.is_over or not use.row) else ""

    def unmet_target(self) -> str:
        analysis = self.analysis.in_development
        cutoff = analysis.cutoffs[self.index]
        if cutoff.optimum is None or cutoff.target_met is not False:
            return ""
        goal = cutoff.optimum.goal
        estimate = cutoff.estimate(goal.key)
        measure = str(self.findings.terms.of_rate(goal.key))
        if goal.confident:
            measure, best, reached = f"{measure} with confidence", "best lower limit", estimate.low
        else:
            best, reached = "best", estimate.value
        text = (
            f"Target not met: no cutoff of “{self.marker.name}” reaches "
            f"{short_percent(goal.number)} {measure}{wording.in_data(analysis)}."
        )
        if reached is None:
            has_no_interval = goal.confident and estimate.value is not None
            return f"{text} It has no interval: {estimate.reason}." if has_no_interval else text
        return f"{text} The {best} is {percent(reached)}, at the cutoff shown."

    def interval_in_words(self) -> str:
        name = f"{wording.interval_name(self.settings)} of the cutoff"
        if reason := self.why_not_resampled():
            return f"No {name}: {reason}."
        span = self.interval_span(cutoff_in_words)
        return f"{name}: {span}." if span else ""

    def interval_span(self, write: Writer) -> str:
        if (ends := self.interval()) is None:
            return ""
        low, high = ("" if end is None else write(self.marker, end) for end in ends)
        if low and high:
            return low if low == high else f"{low} to {high}"
        if low:
            return f"{low} or higher"
        return f"{high} or lower" if high else "these data set no limit"

    def nearly_as_good_in_words(self) -> str:
        rows = self.nearly_as_good()
        if rows is None or rows[0] == rows[1]:
            return ""
        return f"Within {short_percent(1 - NEARLY)} of the best: {self.near_span(cutoff_in_words)}."

    def near_span(self, write: Writer) -> str:
        """It reaches to the round cutoff, which has the same 2x2 table as one of its rows."""
        if (rows := self.nearly_as_good()) is None:
            return ""
        ends = [*map(self.marker.curve.threshold, rows), self.round_cutoff()]
        values = sorted(value for value in ends if value is not None)
        texts = [write(self.marker, value) for value in (values[0], values[-1])]
        return " to ".join(dict.fromkeys(texts))


def _youdens_trade(prevalence: float) -> str:
    """It weighs the two rates alike, so an error in the rarer class counts for more."""
    odds = (1 - prevalence) / prevalence
    times = max(odds, 1 / odds)
    number = f"{times:,.0f}" if times >= 10 else f"{times:.2g}"
    if number == "1":
        trade = "a miss like a false positive"
    elif odds > 1:
        trade = f"a miss like {number} false positives"
    else:
        trade = f"a false positive like {number} misses"
    return f"At a prevalence of {percent(prevalence)}, that rule weighs {trade}."
