"""The rows of the main table. Each figure is taken from the feature that works it out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from roc_app.core.feature import Result
from roc_app.core.marker import Marker
from roc_app.features.cutoff.choice import CutoffChoice
from roc_app.features.folds import has_folds
from roc_app.features.headline_auc import headline_auc, mean_over_folds
from roc_app.features.table_choices import APPARENT
from roc_app.stats.cutoff import Cutoff
from roc_app.stats.estimate import Estimate

CORRECTED = "Figures at the cutoff are corrected for optimism, by a bootstrap of its choice."
CORRECTED_FOR_PICK = (
    "Picked from a ranking. Figures are corrected for optimism, by repeating the pick and the "
    "choice of the cutoff in cross-validation."
)
AS_COUNTED = "Figures at the cutoff are apparent (not corrected for its choice), and so optimistic."
PICKED = "Picked from a ranking. Figures are apparent, and so optimistic."


@dataclass(frozen=True, eq=False, kw_only=True)
class Line:
    name: str
    # The score's position.
    score: int
    # Positives and negatives.
    sizes: tuple[int, int]
    # None where the row has no curve with both classes.
    marker: Marker | None
    auc: Estimate | None
    cutoff: Cutoff
    # Whether that is the 2x2 table of several subgroups, each at a cutoff of its own.
    joins_subgroups: bool = False
    # From a key of MEASURES. None leaves the cell empty.
    measure: Callable[[str], Estimate | None]
    # Sentences on which figures these are.
    remarks: tuple[str, ...]


class Lines(Result):
    """The base of all that makes rows for one set of data."""

    @property
    def indexes(self) -> Sequence[int]:
        return range(len(self.analysis.markers))

    @property
    def wants_apparent(self) -> bool:
        return self.spec.get(APPARENT)

    def leading(self, index: int) -> Line:
        """With the figures that the inspector and the Scores table lead with."""
        choice = CutoffChoice(self.findings, index)
        marker = choice.marker
        line = self.as_counted(index, marker, choice.cutoff)
        if self.wants_apparent:
            return line
        correction = CORRECTED_FOR_PICK if self.analysis.is_picked(marker) else CORRECTED
        if not choice.will_be_corrected():
            correction = self.if_flattered(index, is_chosen=choice.is_optimistic)
        is_mean = mean_over_folds(self.findings, marker) is not None
        return replace(
            line,
            auc=headline_auc(self.findings, marker).estimate,
            measure=choice.leading,
            remarks=self.remarks(index, correction, is_mean_over_folds=is_mean),
        )

    def as_counted(self, index: int, marker: Marker | None, cutoff: Cutoff) -> Line:
        """For some or all of the people, at the score's common cutoff."""
        is_chosen = CutoffChoice(self.findings, index).is_optimistic
        return Line(
            name=self.analysis.markers[index].name,
            score=index,
            sizes=marker.case_counts if marker else cutoff.curve.sizes,
            marker=marker,
            auc=marker.result.auc if marker else None,
            cutoff=cutoff,
            measure=cutoff.estimate,
            remarks=self.remarks(index, self.if_flattered(index, is_chosen=is_chosen)),
        )

    def if_flattered(self, index: int, *, is_chosen: bool) -> str:
        """The remark on figures that were not corrected."""
        if self.analysis.is_picked(self.analysis.markers[index]):
            return PICKED
        return AS_COUNTED if is_chosen else ""

    def remarks(
        self, index: int, correction: str, *, is_mean_over_folds: bool = False
    ) -> tuple[str, ...]:
        analysis, marker = self.analysis, self.analysis.markers[index]
        remarks = [correction]
        if analysis.is_cross_validated(marker):
            remarks.append("From the model’s cross-validated risks.")
        if analysis.is_fitted_here(marker):
            remarks.append("Optimistic, as the model was fitted to the same data.")
        if is_mean_over_folds:
            remarks.append("The AUC is the mean over the folds, which the other figures pool.")
        elif has_folds(analysis):
            remarks.append("All folds are pooled.")
        return tuple(filter(None, remarks))
