"""The corrected figures of a score that was picked from the ranking."""

from collections.abc import Sequence

from roc_app.core import formats
from roc_app.core.findings import Findings
from roc_app.core.marker import Marker
from roc_app.core.screening import Candidates, every_candidate, never_picked, why_no_repeats
from roc_app.progress import Progress, unwatched
from roc_app.stats.estimate import Estimate, Status
from roc_app.stats.optimism import Corrected
from roc_app.stats.picked import corrected_auc, corrected_measures
from roc_app.stats.resampling import NO_RESAMPLES
from roc_app.stats.rules import Goal
from roc_app.stats.screening import RepeatedPick, repeat_picks
from roc_app.stats.settings import Settings

NO_RULE = "the score was picked from the ranking, and no rule can repeat its cutoff"
_NOT_RUN = {
    Status.OFF: "resampling is off",
    Status.REFUSED: NO_RESAMPLES,
    Status.ON_REQUEST: "the data are large, so the correction runs on request",
}


class PickedMarker:
    """Each method gives None while its result has not arrived, or where there is none."""

    def __init__(self, findings: Findings, marker: Marker) -> None:
        self.findings = findings.in_development
        self.analysis = self.findings.analysis
        self.settings = self.analysis.spec.settings
        self.marker = marker

    def refusal(self) -> str:
        """Why the pick cannot be repeated, or waits to be asked for."""
        not_run = _NOT_RUN.get(self.findings.status(self.marker), "")
        return why_no_repeats(self.analysis.cohort) or not_run

    def candidates(self) -> Candidates | None:
        if self.refusal():
            return None
        inputs = (self.analysis.original.cohort, never_picked(self.analysis.spec))
        return self.findings.resampled([self.marker], every_candidate, *inputs)

    def repeated(self) -> RepeatedPick | None:
        if (candidates := self.candidates()) is None:
            return None
        scores = self.analysis.spec.scores
        picked = tuple((s.column, s.lower) for s in scores if s.column in self.analysis.picked)
        picks = self.findings.resampled([self.marker], _repeat, candidates, picked, self.settings)
        return picks[self.marker.column.name] if picks else None

    def auc(self) -> Estimate:
        """It has no value until it is corrected, so that the apparent one never stands for it."""
        if pick := self.repeated():
            inputs = (pick, self.marker.curve, self.settings)
            if auc := self.findings.resampled([self.marker], corrected_auc, *inputs):
                return auc
        if refusal := self.refusal():
            return Estimate(None, reason=refusal)
        status = self.findings.status(self.marker)
        return Estimate(None, reason=formats.STATUS_WORDS[status], status=status)

    def measures(self, index: int) -> Corrected | None:
        """At the cutoff of the score at `index`. A refusal holds only its reason."""
        cutoff = self.analysis.cutoffs[index]
        optimum = cutoff.optimum
        if self.analysis.has_no_cutoff(index):
            # The stand-ins of a yes/no test may be graded, and then need a rule.
            optimum = self.marker.result.optimum(Goal())
        if optimum is None:
            return Corrected(self.settings, reason=NO_RULE)
        if reason := self.refusal():
            return Corrected(self.settings, reason=reason)
        if (pick := self.repeated()) is None:
            return None
        inputs = (pick, self.marker.curve, cutoff.row, optimum, self.settings)
        return self.findings.resampled([self.marker], corrected_measures, *inputs)


def leading_auc(findings: Findings, marker: Marker) -> Estimate:
    """The one to quote."""
    if findings.analysis.is_picked(marker):
        return PickedMarker(findings, marker).auc()
    return marker.result.auc


def _repeat(
    candidates: Candidates,
    picked: Sequence[tuple[str, bool]],
    settings: Settings,
    progress: Progress = unwatched,
) -> dict[str, RepeatedPick]:
    """`picked` are names, each with whether lower means positive."""
    lower_by_marker = {candidates.names.index(name): lower for name, lower in picked}
    picks = repeat_picks(candidates.pool, lower_by_marker, settings, progress)
    return {candidates.names[marker]: pick for marker, pick in picks.items()}
