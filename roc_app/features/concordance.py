"""Harrell's and Uno's C, which judge a score over the follow-up and not at one horizon."""

from dataclasses import replace

from roc_app.core import formats, prose, wording
from roc_app.core.feature import Cite, Data, Feature, Result, as_data
from roc_app.core.references import HARRELL_1996, UNO, WOLBERS
from roc_app.core.tables import Cells, Number, ResultTable, count, number, p_cell
from roc_app.features.areas import AREAS_TAB
from roc_app.features.comparison import MOST_PAIRS_IN_TEXT, Comparisons
from roc_app.features.comparison.cells import holm_note
from roc_app.features.follow_up import censoring, timing_of
from roc_app.stats.concordance import Concordances, FollowedScores
from roc_app.stats.design.censoring import Censoring
from roc_app.stats.estimate import Estimate, Status
from roc_app.stats.paired import Comparison

KEYS = ("harrell", "uno")
DIFFERENCES = "Comparison of concordance"


class Concordance(Result):
    def applies(self) -> bool:
        return self.analysis.cohort.timing is not None

    @property
    def design(self) -> Censoring:
        return censoring(self.analysis.cohort.design)

    def found(self, key: str) -> Concordances | None:
        markers = self.analysis.markers
        scores = FollowedScores(
            follow_up=self.design.follow_up,
            scores=[marker.values for marker in markers],
            lower=tuple(marker.curve.lower for marker in markers),
            clusters=self.design.clusters,
            settings=self.settings,
            foldings=tuple(marker.result.folding for marker in markers),
        )
        limit = self.design.horizon if key == "uno" else None
        pairs = Comparisons(self.findings).wanted()
        inputs = (scores, limit, pairs)
        return self.findings.later("Concordance", FollowedScores.judge, *inputs, watched=True)

    def prepare(self) -> None:
        # Takes over the last analysis's Harrell's C, even while no view asks for it.
        Concordance(replace(self.findings, defer=lambda job: True)).found("harrell")

    def estimate(self, key: str, index: int) -> Estimate:
        if found := self.found(key):
            return found.estimates[index]
        return Estimate(None, status=Status.STOPPED if self.findings.stopped else Status.WAITING)

    def comparisons(self, key: str) -> list[Comparison]:
        found = self.found(key)
        return Comparisons(self.findings).without_invalid_tests(found.comparisons) if found else []

    def name(self, key: str) -> str:
        limit = timing_of(self.analysis.cohort).text(self.design.horizon)
        return f"Uno’s C up to {limit}" if key == "uno" else "Harrell’s C"

    def tables(self) -> list[ResultTable]:
        columns: list[tuple[str, Cells]] = []
        for index, marker in enumerate(self.analysis.markers):
            cells: Cells = {
                self.name(key): Number(self.estimate(key, index), undefined=None) for key in KEYS
            }
            columns.append((marker.name, cells))
        notes = [
            f"C is how often, of two {self.person_noun.many}, the one with the earlier event had "
            "the riskier score. Harrell’s spans the whole follow-up, and depends on the "
            "censoring; Uno’s is weighted so that it does not.",
            wording.interval_note(self.analysis.cohort, self.settings),
        ]
        if self.design.follow_up.has_competing:
            notes.append("A competing event counts as never having the event.")
        return [ResultTable.of_columns("Concordance", columns, notes), *self._differences()]

    def _differences(self) -> list[ResultTable]:
        markers = self.analysis.markers
        rows: list[Cells] = []
        for key in KEYS:
            pairs = self.comparisons(key)
            for pair in pairs:
                row: Cells = {
                    "A − B": f"{markers[pair.a].name} − {markers[pair.b].name}, {self.name(key)}",
                    "n": count(pair.rows),
                    "Difference": Number(pair.difference),
                    "p": p_cell(pair.p),
                }
                if len(pairs) > 1:
                    row["p (Holm)"] = p_cell(pair.p_holm)
                rows.append(row)
        note = f"Paired, on the {self.person_noun.many} with both scores."
        note += holm_note(self.comparisons("harrell"))
        return [ResultTable.of_rows(DIFFERENCES, rows, [note])] if rows else []

    def details(self) -> list[ResultTable]:
        columns: list[tuple[str, Cells]] = []
        for index, marker in enumerate(self.analysis.markers):
            errors = {self.name(key): self.estimate(key, index).se for key in KEYS}
            cells: Cells = {
                f"Standard error of {name}": number(se, formats.precise)
                for name, se in errors.items()
            }
            columns.append((marker.name, cells))
        return [ResultTable.of_columns("Standard errors of concordance", columns)]

    def score_data(self, index: int) -> Data:
        data: Data = {key: as_data(self.estimate(key, index), "se") for key in KEYS}
        data["uno"]["time"] = self.design.horizon
        return {"concordance": data}

    def data(self) -> Data:
        by_key = (
            [as_data(pair.difference, "se", "p") | {"p_holm": pair.p_holm} for pair in pairs]
            for pairs in map(self.comparisons, KEYS)
        )
        return {
            "comparisons": [
                {"harrell_difference": harrell, "uno_difference": uno}
                for harrell, uno in zip(*by_key, strict=True)
            ]
        }

    def methods(self, cite: Cite) -> list[str]:
        sentences = [
            f"Concordance was measured by Harrell’s C {cite(HARRELL_1996)} over the whole "
            f"follow-up, and by {self.name('uno')} {cite(UNO)}."
        ]
        if self.design.follow_up.has_competing:
            sentences.append(
                f"In both, a competing event counted as never having the event {cite(WOLBERS)}."
            )
        subject = "Their CIs and paired tests" if len(self.analysis.markers) > 1 else "Their CIs"
        totalled = "" if self.design.clusters is None else ", totalled by cluster"
        return [*sentences, f"{subject} rested on the infinitesimal jackknife{totalled}."]

    def key_estimates(self, index: int) -> dict[str, Number]:
        return {self.name(key): Number(self.estimate(key, index)) for key in KEYS}

    def paragraphs(self) -> list[str]:
        markers, where = self.analysis.markers, wording.in_data(self.analysis)
        pairs = list(zip(*map(self.comparisons, KEYS), strict=True))
        if len(pairs) > MOST_PAIRS_IN_TEXT:
            return [f"The table “{DIFFERENCES}{where}” compares each pair’s C."]
        sentences = []
        for harrell, uno in pairs:
            sentences.append(
                f"For {markers[uno.a].name} minus {markers[uno.b].name}{where}, the difference in "
                f"Harrell’s C was {self._in_words(harrell)}; that in {self.name('uno')} was "
                f"{self._in_words(uno)}."
            )
        if len(pairs) > 1:
            sentences.append("These p values are Holm-adjusted.")
        return [" ".join(sentences)]

    def _in_words(self, pair: Comparison) -> str:
        return prose.with_p(pair.difference, pair.p_holm, self.settings)


FEATURE = Feature(Concordance, tab=AREAS_TAB)
