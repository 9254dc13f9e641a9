"""What was picked from many columns, and how the results allow for that."""

from collections import Counter
from itertools import chain

from roc_app.core.feature import EVERY_TABLE, Cite, Data, Feature, Result, Samples, Topic, as_data
from roc_app.core.fitting.pick import Pick, variance_factor
from roc_app.core.formats import percent
from roc_app.core.picked import PickedMarker
from roc_app.core.references import AMBROISE
from roc_app.core.screening import PRESPECIFIED, SCREENED
from roc_app.core.tables import Cells, ResultTable, count
from roc_app.data.words import count_of, in_a_row, quoted
from roc_app.features.model import MODELS_TAB
from roc_app.stats.screening import FOLDS, repeat_count


class PickedScores(Result):
    def applies(self) -> bool:
        return bool(self.analysis.picked)

    def _picked(self, index: int) -> PickedMarker | None:
        marker = self.analysis.markers[index]
        return PickedMarker(self.findings, marker) if self.analysis.is_picked(marker) else None

    def score_data(self, index: int) -> Data:
        if (picked := self._picked(index)) is None:
            return {}
        data: Data = {"corrected_auc": as_data(picked.auc())}
        if (candidates := picked.candidates()) and (pick := picked.repeated()):
            data["pick"] = {
                "place": candidates.place_of(picked.marker.column.name),
                "candidates": len(candidates.names),
                "picked_again": pick.share_picked_again,
            }
        return data

    def score_sentences(self, index: int) -> list[str]:
        picked = self._picked(index)
        if not (picked and (candidates := picked.candidates()) and (pick := picked.repeated())):
            return []
        return [
            f"It was number {candidates.place_of(picked.marker.column.name):,} of "
            f"{len(candidates.names):,} ranked columns, and took that place in "
            f"{percent(pick.share_picked_again)} of the folds.",
            "Its further results are apparent, unless they are called optimism-corrected.",
        ]

    def summary(self) -> list[str]:
        return ["The picked scores’ further results are apparent, unless called corrected."]

    def methods(self, cite: Cite) -> list[str]:
        markers = [m for m in self.analysis.markers if self.analysis.is_picked(m)]
        picked = PickedMarker(self.findings, markers[0])
        data = "the development data" if self.analysis.data_name else "these data"
        names = quoted([marker.name for marker in markers])
        noun, verb = ("score", "was") if len(markers) == 1 else ("scores", "were")
        opening = (
            f"The {noun} {names} {verb} picked after ranking the numeric columns of {data} by AUC"
        )
        if (candidates := picked.candidates()) is None:
            return [f"{opening}. No result allows for that, as {picked.refusal()}."]
        repeats = repeat_count(candidates.pool.ranks.shape[1], self.settings)
        clusters = ""
        if self.analysis.cohort.design.clusters is not None:
            clusters = f", keeping each {self.spec.design.cluster} whole"
        return [
            f"{opening}, so the pick was repeated {cite(AMBROISE)} in {repeats:,} rounds of "
            f"stratified {FOLDS}-fold cross-validation (seed {self.settings.seed}){clusters}: the "
            "column that took the same place among the other folds, with the direction and the "
            "cutoff chosen there, was judged on the fold held out.",
            "That gave the optimism-corrected AUC and measures at a chosen cutoff, with CIs "
            "that allow for the correction. The curves, their "
            "other summaries and the tests of these scores do not allow for the pick.",
        ]


class PickedPredictors(Result):
    def applies(self) -> bool:
        return bool(self._picks)

    @property
    def _picks(self) -> dict[str, Pick]:
        return {name: model.pick for name, model in self.analysis.models.items() if model.pick}

    def _times_picked(self, name: str) -> dict[str, int]:
        """The model's own predictors come first, even one that no fold picked."""
        times = Counter(chain.from_iterable(self.analysis.models[name].picks_in_folds))
        in_model = {column: times[column] for column in self._picks[name].picked}
        return in_model | dict(times.most_common())

    def tables(self) -> list[ResultTable]:
        tables = []
        for name, pick in self._picks.items():
            rows: list[Cells] = [
                {
                    "Column": column,
                    "Place in the ranking": count(pick.candidates.place_of(column)),
                    "In the model": "yes" if column in pick.picked else "no",
                    f"Folds that picked it, of {self.analysis.models[name].folds}": count(times),
                }
                for column, times in self._times_picked(name).items()
            ]
            note = f"Each fold picked {_which(pick)} from its own training {self.row_noun.many}."
            tables.append(ResultTable.of_rows(f"Columns picked for {name}", rows, [note]))
        return tables

    def data(self) -> Data:
        models: list[Data] = [{} for _ in self.analysis.models]
        for data, (name, model) in zip(models, self.analysis.models.items(), strict=True):
            if model.pick:
                data["pick"] = {
                    "picked": list(model.pick.picked),
                    "candidates": len(model.pick.candidates.names),
                    "times_picked": self._times_picked(name),
                }
        return {"model": models[0], "models": models}

    def methods(self, cite: Cite) -> list[str]:
        sentences = [
            f"The model “{name}” holds {_which(pick)} by AUC, in either direction."
            for name, pick in self._picks.items()
        ]
        if self.spec.modelling.cross_validate:
            sentences.append(
                f"That pick was repeated inside each fold {cite(AMBROISE)}; where a fold picked "
                "another column, the training median stood in for its missing values."
            )
            models = self.analysis.models.values()
            if (factor := max(variance_factor(model.picks_in_folds) for model in models)) > 1:
                sentences.append(
                    "Where the folds picked different columns, the variance of the cross-validated "
                    f"AUC was multiplied by {factor}, and it was not tested against other scores."
                )
        return [*sentences, "The coefficients, their CIs and p values do not allow for the pick."]

    def paragraphs(self) -> list[str]:
        sentences = (
            f"The columns picked for “{name}” were {in_a_row(pick.picked)}."
            for name, pick in self._picks.items()
        )
        return [" ".join(sentences)]


def _which(pick: Pick) -> str:
    places = pick.places
    columns = count_of(len(pick.candidates.names), "numeric column")
    if places[-1] == len(places):
        return f"the best {len(places)} of {columns}"
    return f"those in place {', '.join(map(str, places))} among {columns}"


IN_MODELS = Feature(
    PickedPredictors,
    tab=MODELS_TAB,
    topic=Topic.MODEL,
    samples=Samples.DEVELOPMENT,
    key_tables=EVERY_TABLE,
)
FEATURE = Feature(
    PickedScores, options=(SCREENED, PRESPECIFIED), topic=Topic.CURVES, samples=Samples.DEVELOPMENT
)
