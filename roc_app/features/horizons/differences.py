"""The scores' AUCs set against each other at each horizon."""

from roc_app.core import wording
from roc_app.core.feature import Data, Result
from roc_app.core.tables import Cells, ResultTable
from roc_app.features.comparison import MOST_PAIRS_IN_TEXT, Comparisons
from roc_app.features.comparison.cells import auc_rows, pair_data
from roc_app.features.horizons.result import Horizons
from roc_app.stats.paired import Comparison

TITLE = "Comparison of AUCs at each horizon"


class Differences(Result):
    def applies(self) -> bool:
        return Horizons(self.findings).applies() and Comparisons(self.findings).applies()

    def pairs_by_time(self) -> dict[float, list[Comparison]]:
        comparisons = Comparisons(self.findings)
        horizons = Horizons(self.findings).by_time
        return {horizon.time: comparisons.pairs_of(horizon.paired) for horizon in horizons}

    def tables(self) -> list[ResultTable]:
        timing, pairs_by_time = Horizons(self.findings).timing, self.pairs_by_time()
        rows: list[Cells] = [
            {"Horizon": timing.text(time), **row}
            for time, pairs in pairs_by_time.items()
            for row in auc_rows(pairs, self.analysis.score_names)
        ]
        if len(pairs_by_time) < 2 or not rows:
            return []
        notes = [
            f"Paired tests. n counts the {self.row_noun.many} with both scores and a known class. "
            "Not adjusted for the number of horizons.",
            wording.interval_note(self.analysis.cohort, self.settings),
        ]
        return [ResultTable.of_rows(TITLE, rows, notes)]

    def paragraphs(self) -> list[str]:
        """The first horizon's differences are in the paragraph before."""
        timing, comparisons = Horizons(self.findings).timing, Comparisons(self.findings)
        names = self.analysis.score_names
        sentences = [
            f"At {timing.text(time)}{wording.in_data(self.analysis)}, the AUC of "
            f"{names[pair.a]} minus that of {names[pair.b]} was "
            f"{comparisons.difference_in_words(pair, pairs)}."
            for time, pairs in self.pairs_by_time().items()
            if time != self.spec.design.horizons[0]
            for pair in pairs
        ]
        if len(sentences) > MOST_PAIRS_IN_TEXT:
            return [f"The table “{TITLE}” has the differences at the other times."]
        if not sentences:
            return []
        return [" ".join([*sentences, "These tests are not adjusted for the number of horizons."])]

    def data(self) -> Data:
        comparisons = [
            {"time": time, **pair_data(pair, self.analysis.score_names)}
            for time, pairs in self.pairs_by_time().items()
            for pair in pairs
        ]
        return {"horizon_comparisons": comparisons}
