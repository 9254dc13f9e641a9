"""What the binormal, the adjusted and the folds' curves share: each may fail for one score."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Generic, TypeVar

from roc_app.core.charts.description import Chart, LegendEntry, Plane, Plotted, SeriesDash
from roc_app.core.feature import Data, Result, as_data
from roc_app.core.marker import Marker
from roc_app.core.notices import Notice
from roc_app.core.tables import Cells
from roc_app.data.words import upper_first
from roc_app.errors import InputError
from roc_app.stats.estimate import Estimate

T = TypeVar("T")


@dataclass(frozen=True)
class Refusal:
    # A clause, with no capital and no full stop.
    reason: str


def _attempt(function: Callable[..., T], *inputs: Any) -> T | Refusal:
    try:
        return function(*inputs)
    except InputError as error:
        return Refusal(str(error))


class DerivedCurve(Result, Generic[T]):
    """A result that is worked out for each marker, and says why where it cannot be."""

    # As in "“risk” has no binormal fit".
    noun: ClassVar[str]

    def job(self, marker: Marker) -> tuple[Hashable, ...]:
        """A function with its inputs. It gives a T, or raises InputError with a clause."""
        raise NotImplementedError

    @property
    def _refusal_by_design(self) -> Refusal | None:
        if self.spec.design.reader:
            return Refusal("it is not available in a reader study, whose rows pool the readers")
        if self.spec.design.time:
            return Refusal("it is not available with follow-up time, as it needs every outcome")
        return None

    def prepare(self) -> None:
        if self._refusal_by_design is None:
            for marker in self.analysis.markers:
                self.findings.cache.now(_attempt, *self.job(marker))

    def _outcome(self, marker: Marker) -> T | Refusal | None:
        if refusal := self._refusal_by_design:
            return refusal
        # A figure's marker has another name, but the same curve and so the same job.
        originals = self.analysis.original.all_markers
        marker = next((one for one in originals if one.curve is marker.curve), marker)
        return self.findings.later(self.noun.capitalize(), _attempt, *self.job(marker))

    def found(self, marker: Marker) -> T | None:
        """None where it was refused, or has yet to arrive."""
        outcome = self._outcome(marker)
        return None if isinstance(outcome, Refusal) else outcome

    def each_found(self) -> Iterator[tuple[Marker, T]]:
        for marker in self.analysis.markers:
            if (found := self.found(marker)) is not None:
                yield marker, found

    def is_found_anywhere(self) -> bool:
        """In the development or the validation data, so that Methods should describe it."""
        return any(self.found(marker) is not None for marker in self.analysis.all_markers)

    def missing_data(self, marker: Marker) -> Data:
        """The JSON of an estimate that was refused."""
        outcome = self._outcome(marker)
        reason = outcome.reason if isinstance(outcome, Refusal) else ""
        return as_data(Estimate(None, reason=reason), "se")

    def refusals(self) -> list[str]:
        outcomes = ((marker, self._outcome(marker)) for marker in self.analysis.markers)
        return [
            f"“{marker.name}” has no {self.noun}: {outcome.reason}."
            for marker, outcome in outcomes
            if isinstance(outcome, Refusal)
        ]

    def stop_if_all_refused(self, choice: str) -> None:
        if len(refusals := self.refusals()) == len(self.analysis.markers):
            raise InputError(refusals[0], choice=choice)

    def notices(self) -> list[Notice]:
        return [Notice(text) for text in self.refusals()]

    def columns(self, cells: Callable[[Marker, T], Cells]) -> list[tuple[str, Cells]]:
        """One for each score that has the result."""
        return [(marker.name, cells(marker, found)) for marker, found in self.each_found()]

    def on_chart(self, chart: Chart) -> Iterator[tuple[Plotted, T]]:
        """Each ROC curve of the chart that has the result."""
        for curve in chart.curves if chart.plane is Plane.ROC else ():
            if (found := self.found(curve.marker)) is not None:
                yield curve, found


def companion_label(chart: Chart, curve: Plotted, name: str, auc: Estimate) -> LegendEntry:
    """For a line that goes with one of the chart's curves, which it then names."""
    entry = LegendEntry(upper_first(name), "AUC", auc)
    if len(chart.markers) == 1:
        return entry
    return replace(entry, name=f"{curve.name}, {name}")


def companion_dash(chart: Chart, curve: Plotted, rank: int) -> SeriesDash:
    """For a curve's first or second companion: a dash that no curve of its colour has."""
    of_its_colour = sum(other.ink == curve.ink for other in chart.curves)
    return SeriesDash(curve.dash.step + rank * of_its_colour)
