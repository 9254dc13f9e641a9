"""The slow results of an analysis, worked out only when a view asks for them."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from roc_app.analysis.analysis import Analysis
from roc_app.analysis.marker import Marker
from roc_app.analysis.screening import Screening, screen
from roc_app.progress import Progress, unwatched
from roc_app.stats import summaries
from roc_app.stats.calibration import Calibration, calibrate
from roc_app.stats.estimate import Estimate
from roc_app.stats.mcnemar import AtCutoffs, compare_at_cutoffs
from roc_app.stats.optimism import Corrected, correct
from roc_app.stats.optimum import nearly_as_good, round_cutoff
from roc_app.stats.paired import Comparison, OverallTest, Paired
from roc_app.stats.resampling import CROWDED
from roc_app.stats.summaries import Band, PartialAuc

T = TypeVar("T")
# Draws in all replicates of one bootstrap, past which it runs only on request.
AUTOMATIC_DRAWS = 100_000_000
RESAMPLING_LABEL = "Resampling"
WAITING, ON_REQUEST, SWITCHED_OFF = "calculating…", "on request", ""

FOLD_NOISE = "no test: the folds’ noise could pass for a loss"


@dataclass(frozen=True)
class Job:
    """A function with its inputs. Equal jobs give equal results."""

    label: str
    function: Callable[..., Any]
    inputs: tuple[Hashable, ...]
    watched: bool = True
    # How many of the last inputs follow the cutoff. A job with newer ones supersedes this one.
    changing: int = 0

    @property
    def slot(self) -> Hashable:
        return self.function, self.inputs[: len(self.inputs) - self.changing]

    def run(self, progress: Progress) -> Any:
        return self.function(*self.inputs, *[progress] * self.watched)


# Gives a job's result, or None if it is not ready.
Fetch = Callable[[Job], Any]


class RunAtOnce:
    """The Fetch of those who wait for every result."""

    def __init__(
        self,
        progress: Progress = unwatched,
        done: dict[Job, Any] | None = None,
        *,
        resamples: bool = True,
    ) -> None:
        self.progress, self.done, self.resamples = progress, dict(done or {}), resamples

    def __call__(self, job: Job) -> Any:
        if job not in self.done and (self.resamples or job.label != RESAMPLING_LABEL):
            self.done[job] = job.run(self.progress)
        return self.done.get(job)


class Findings:
    """Each method gives what is known so far: None, or an estimate with no interval yet."""

    def __init__(
        self, analysis: Analysis, fetch: Fetch | None = None, *, stopped: bool = False
    ) -> None:
        self.analysis, self.spec, self.settings = analysis, analysis.spec, analysis.spec.settings
        self.fetch, self.stopped = fetch or RunAtOnce(), stopped

    def of(self, analysis: Analysis) -> "Findings":
        return Findings(analysis, self.fetch, stopped=self.stopped)

    @property
    def leading(self) -> "Findings":
        return self.of(self.analysis.leading)

    @property
    def in_development(self) -> "Findings":
        return self.of(self.analysis.in_development)

    @property
    def each_sample(self) -> list["Findings"]:
        """Validation data come first."""
        return [self.leading, self.in_development] if self.analysis.validation else [self]

    def holds_back(self, marker: Marker) -> bool:
        """Whether resampling this marker waits to be asked for."""
        curve = marker.curve
        draws = min(curve.positives + curve.negatives, CROWDED * len(curve.corners))
        return self.spec.resampling == "auto" and draws * self.settings.replicates > AUTOMATIC_DRAWS

    def why_missing(self, *markers: Marker) -> str:
        if self.spec.resampling == "never":
            return SWITCHED_OFF
        return ON_REQUEST if any(map(self.holds_back, markers)) else WAITING

    def status(self, *markers: Marker) -> str:
        """What to show in place of a resampled result that is not there."""
        why = self.why_missing(*markers)
        return "stopped" if why == WAITING and self.stopped else why

    def get(
        self,
        label: str,
        function: Callable[..., T],
        *inputs: Hashable,
        watched: bool = True,
        changing: int = 0,
    ) -> T | None:
        result: T | None = self.fetch(Job(label, function, inputs, watched, changing))
        return result

    def resampled(
        self, markers: list[Marker], function: Callable[..., T], *inputs: Hashable
    ) -> T | None:
        if self.why_missing(*markers) != WAITING:
            return None
        return self.get(RESAMPLING_LABEL, function, *inputs)

    def _on_curve(self, marker: Marker, function: Callable[..., T], *inputs: Hashable) -> T | None:
        return self.resampled([marker], function, marker.curve, *inputs, self.settings)

    def _bare(self, estimate: Estimate, *markers: Marker) -> Estimate:
        return replace(estimate, reason=self.status(*markers))

    def average_precision(self, marker: Marker) -> Estimate:
        if marker.result.average_precision.value is None:
            return marker.result.average_precision
        found = self._on_curve(marker, summaries.bootstrap_average_precision)
        return found or self._bare(marker.result.average_precision, marker)

    def partial_auc(self, marker: Marker) -> PartialAuc | None:
        if (span := self.spec.partial) is None:
            return None
        if found := self._on_curve(marker, summaries.bootstrap_partial_auc, span):
            return found
        plain = self.get("Partial AUC", summaries.partial_auc, marker.curve, span, watched=False)
        return PartialAuc.from_raw(self._bare(plain.raw, marker), span) if plain else None

    def heights(self, marker: Marker) -> dict[tuple[str, float], Estimate]:
        """Sensitivity by ("specificity", target), and the reverse."""
        targets = {"specificity": self.spec.at_specificity, "sensitivity": self.spec.at_sensitivity}
        return {
            (axis, target): self._on_curve(marker, summaries.bootstrap_height_at, axis, target)
            or self._bare(summaries.height_at(marker.curve, axis, target), marker)
            for axis, target in targets.items()
            if target is not None
        }

    def band(self, marker: Marker, of: Callable[..., Band]) -> Band | None:
        return self._on_curve(marker, of) if self.spec.bands and not marker.is_yes_no else None

    def is_chosen(self, index: int) -> bool:
        """Whether a rule picked the cutoff from among several."""
        marker = self.analysis.markers[index]
        return self.analysis.cutoffs[index].optimum is not None and marker.is_graded

    def corrected(self, index: int) -> Corrected | None:
        marker, optimum = self.analysis.markers[index], self.analysis.cutoffs[index].optimum
        return self._on_curve(marker, correct, optimum) if self.is_chosen(index) else None

    def nearly_as_good(self, index: int) -> tuple[int, int] | None:
        cutoff = self.analysis.cutoffs[index]
        if not self.is_chosen(index) or not cutoff.row or cutoff.target_met is False:
            return None
        inputs = (cutoff.curve, cutoff.optimum, self.settings)
        return self.get("Comparing cutoffs", nearly_as_good, *inputs, watched=False)

    def round_cutoff(self, index: int) -> float | None:
        rows, optimum = self.nearly_as_good(index), self.analysis.cutoffs[index].optimum
        marker = self.analysis.markers[index]
        return (
            round_cutoff(marker.curve, optimum.row, *rows)
            if rows and optimum and not marker.scale.words
            else None
        )

    def davis_goadrich(self, marker: Marker) -> Estimate | None:
        return self.get("PR area", _davis_goadrich, marker, watched=False)

    def calibration(self, marker: Marker) -> Calibration | None:
        if marker.certainty is None:
            return None
        inputs = (marker.curve, marker.certainty, self.settings)
        return self.get("Calibrating", calibrate, *inputs, watched=False)

    def pairs(self) -> list[Comparison] | None:
        if len(self.analysis.markers) < 2:
            return []
        reference = self.spec.reference and self.analysis.index_of(self.spec.reference)
        pairs = self.get(
            "Comparing", Paired.pairs, self.analysis.paired, reference, self.spec.margin
        )
        return pairs and [_untested(pair) if self._is_fold_noise(pair) else pair for pair in pairs]

    def _is_fold_noise(self, pair: Comparison) -> bool:
        """Whether a cross-validated model does worse than one of its own predictors.

        DeLong's test calls that loss significant in 4 of 10 samples where the others are noise.
        """
        spec, gap = self.spec, pair.difference.value
        if self.analysis.on_validation or not spec.cross_validate or not gap:
            return False
        worse, better = (pair.a, pair.b) if gap < 0 else (pair.b, pair.a)
        is_model = spec.is_model(spec.scores[worse].column)
        return is_model and spec.scores[better].column in spec.predictors

    def overall(self) -> OverallTest | None:
        if len(self.analysis.markers) < 3:
            return None
        test = self.get("Comparing", Paired.overall, self.analysis.paired, watched=False)
        if test and any(map(self._is_fold_noise, self.pairs() or [])):
            return replace(test, chi_square=None, p=None)
        return test

    def precision_difference(self, pair: Comparison) -> Estimate:
        return self._difference(pair, Paired.average_precision_difference)

    def partial_difference(self, pair: Comparison) -> Estimate:
        return self._difference(pair, Paired.partial_auc_difference, self.spec.partial)

    def _difference(
        self, pair: Comparison, function: Callable[..., Estimate], *inputs: Hashable
    ) -> Estimate:
        both = [self.analysis.markers[index] for index in (pair.a, pair.b)]
        found = self.resampled(both, function, self.analysis.paired, pair.a, pair.b, *inputs)
        if found and self._is_fold_noise(pair):
            return Estimate(found.value, reason=FOLD_NOISE)
        return found or self._bare(Estimate(None), *both)

    def at_cutoffs(self, pair: Comparison) -> AtCutoffs | None:
        cutoffs = tuple(self.analysis.cutoffs[index].value for index in (pair.a, pair.b))
        inputs = (self.analysis.paired, pair.a, pair.b, cutoffs)
        return self.get("Comparing", compare_at_cutoffs, *inputs, watched=False, changing=1)

    def screening(self) -> Screening | None:
        lowered = frozenset(m.column.name for m in self.analysis.markers if m.curve.lower)
        return self.get(
            "Ranking markers",
            screen,
            # A marker picked on the validation data could no longer be validated on them.
            self.analysis.development.cohort,
            lowered,
            self.spec.weight,
            self.settings,
            self.spec.validation is not None,
        )


def _untested(pair: Comparison) -> Comparison:
    gap = Estimate(pair.difference.value, reason=FOLD_NOISE)
    return Comparison(pair.a, pair.b, pair.rows, pair.auc_a, pair.auc_b, gap)


def _davis_goadrich(marker: Marker) -> Estimate:
    return Estimate(marker.result.davis_goadrich_area)
