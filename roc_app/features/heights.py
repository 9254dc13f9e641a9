"""Sensitivity at a fixed specificity, and the reverse."""

from roc_app.core import formats
from roc_app.core.feature import Cite, Data, Feature, Result, as_data
from roc_app.core.kinds import Share
from roc_app.core.marker import Marker
from roc_app.core.options import Option
from roc_app.core.tables import Cells, Number, ResultTable
from roc_app.core.wording import capital
from roc_app.data.words import in_a_row
from roc_app.features.areas import AREAS_TAB, areas_table
from roc_app.stats import summaries
from roc_app.stats.cutoff import Cutoff
from roc_app.stats.estimate import Estimate
from roc_app.stats.settings import check_target

AT_SPECIFICITY = Option[float | None](
    "at_specificity",
    Share(checker=check_target),
    lambda terms: f"{terms.sensitivity} at this {terms.specificity}",
    label=lambda terms: f"{terms.sensitivity.capital} at {terms.specificity.with_article} of",
)
AT_SENSITIVITY = Option[float | None](
    "at_sensitivity",
    Share(checker=check_target),
    lambda terms: f"{terms.specificity} at this {terms.sensitivity}",
    label=lambda terms: f"{terms.specificity.capital} at {terms.sensitivity.with_article} of",
)
_OTHER_AXIS = {"specificity": "sensitivity", "sensitivity": "specificity"}


class Heights(Result):
    @property
    def targets(self) -> dict[str, float]:
        """By the axis that is fixed."""
        given = {
            "specificity": self.spec.get(AT_SPECIFICITY),
            "sensitivity": self.spec.get(AT_SENSITIVITY),
        }
        return {axis: target for axis, target in given.items() if target is not None}

    def applies(self) -> bool:
        return bool(self.targets)

    def height(self, marker: Marker, axis: str) -> Estimate:
        findings, inputs = self.findings, (marker.curve, axis, self.targets[axis])
        bootstrap = summaries.bootstrap_height_at
        resampled = findings.resampled([marker], bootstrap, *inputs, self.settings)
        return resampled or findings.without_interval(summaries.height_at(*inputs), marker)

    def tables(self) -> list[ResultTable]:
        return [areas_table(self.analysis, self._cells)]

    def _name(self, axis: str) -> str:
        given, found = self.terms.of_rate(axis), self.terms.of_rate(_OTHER_AXIS[axis])
        return f"{found} at {formats.short_percent(self.targets[axis])} {given}"

    def _numbers(self, marker: Marker) -> dict[str, Number]:
        return {
            self._name(axis): Number(self.height(marker, axis), formats.percent)
            for axis in self.targets
        }

    def _cells(self, marker: Marker) -> Cells:
        return {capital(name): number for name, number in self._numbers(marker).items()}

    def methods(self, cite: Cite) -> list[str]:
        names = in_a_row([self._name(axis) for axis in self.targets])
        return [f"The empirical ROC curve was interpolated for {names}."]

    def key_estimates(self, index: int) -> dict[str, Number]:
        return self._numbers(self.analysis.markers[index])

    def marker_data(self, marker: Marker, cutoff: Cutoff) -> Data:
        return {
            f"at_{axis}": {axis: target, **as_data(self.height(marker, axis))}
            for axis, target in self.targets.items()
        }


FEATURE = Feature(Heights, options=(AT_SPECIFICITY, AT_SENSITIVITY), tab=AREAS_TAB, key_tables=1)
