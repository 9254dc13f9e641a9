"""Which rows were used, and why the others were left out."""

from roc_app import __version__
from roc_app.core import wording
from roc_app.core.feature import Cite, Feature, Result, Samples, Topic
from roc_app.core.tables import Cell, ResultTable, count


class Rows(Result):
    def tables(self) -> list[ResultTable]:
        rows: list[list[Cell]] = []
        for side in self.findings.each_sample:
            data_name = side.analysis.data_name
            for marker in side.analysis.markers:
                name = f"{marker.name} ({data_name})" if data_name else marker.name
                why = "\n".join(wording.accounting(marker))
                rows.append([name, count(marker.used), count(marker.excluded), why])
        how_read = ". ".join(self.analysis.table.description) + "."
        return [ResultTable("Rows", ["Score", "Used", "Left out", "Why"], rows, [how_read])]

    def methods(self, cite: Cite) -> list[str]:
        cohort, markers = self.analysis.cohort, self.analysis.markers
        directions = "; ".join(f"{marker.name}: {marker.direction}" for marker in markers)
        sentences = [
            f"Analyses were made with ROC Workbench {__version__}.",
            f"The positive class was {wording.positive_class(cohort)} and the negative class "
            f"{cohort.negative_name}.",
            f"The direction that means positive was set for each score ({directions}).",
        ]
        if self.spec.weight:
            sentences.append(f"Each row stood for the number of people in “{self.spec.weight}”.")
        if any(marker.lost for marker in self.analysis.all_markers):
            sentences.append(
                "Rows with a missing or indeterminate outcome or score were left out for that "
                "score, with no imputation."
            )
        else:
            sentences.append("No row had a missing or indeterminate outcome or score.")
        if any(marker.scale.labels and not marker.scale.words for marker in markers):
            sentences.append("Results reported as beyond a limit were ranked just past that limit.")
        return sentences


FEATURE = Feature(Rows, topic=Topic.DATA, samples=Samples.BOTH)
