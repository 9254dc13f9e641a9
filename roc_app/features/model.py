"""The logistic models that combine columns into scores, and how they were judged."""

from roc_app.core import wording
from roc_app.core.analysis import Analysis, numeric_columns
from roc_app.core.feature import Cite, Data, Feature, Result, Samples, Tab, Topic, as_data
from roc_app.core.notices import Notice
from roc_app.core.screening import why_no_repeats
from roc_app.core.tables import Cells, Number, ResultTable, count
from roc_app.features.coefficients import Coefficients
from roc_app.stats.estimate import Estimate


class FittedModels(Result):
    def applies(self) -> bool:
        return bool(self.analysis.models)

    @property
    def _fits(self) -> list[Coefficients]:
        return [Coefficients(self.analysis, asked) for asked in self.spec.models]

    def notices(self) -> list[Notice]:
        models = self.analysis.models
        of_fits = (text for model in models.values() for text in model.notices)
        of_cells = (text for column in numeric_columns(models) for text in column.notices)
        return [*map(Notice, of_fits), *(Notice(text, private=True) for text in of_cells)]

    def tables(self) -> list[ResultTable]:
        return [self._areas(), *(fit.table() for fit in self._fits)]

    def _areas(self) -> ResultTable:
        columns: list[tuple[str, Cells]] = []
        for name, model in self.analysis.models.items():
            cells: Cells = {
                self.row_noun.title: count(model.observations),
                f"AUC in {model.folds}-fold cross-validation": Number(
                    _cross_validated_auc(self.analysis, name), undefined=None
                ),
                "Apparent AUC": Number(model.apparent_auc),
            }
            columns.append((name, cells))
        others = (
            "Its other development results" if self.analysis.validation else "All other results"
        )
        judged = "cross-validated" if self.spec.modelling.cross_validate else "apparent"
        title = f"Logistic model of {wording.positive_class(self.analysis.cohort)}"
        notes = [f"{others} use the {judged} risks."]
        if unknown := len(model.rows) - model.observations:
            notes.append(
                f"Another {unknown:,}, in neither class at the horizon, served only for the "
                "censoring weights."
            )
        if (cohort := self.analysis.cohort).timing and len(self.spec.design.horizons) > 1:
            notes.append(
                f"It was fitted to “{cohort.positive_name}”. At the other horizons its risks only "
                "rank."
            )
        return ResultTable.of_columns(title, columns, notes)

    def data(self) -> Data:
        models = {fit.asked.name: _model_data(fit) for fit in self._fits}
        return {
            "model": next(iter(models.values())),
            "models": [{"name": name, **data} for name, data in models.items()],
        }

    def methods(self, cite: Cite) -> list[str]:
        of_each = [sentence for fit in self._fits for sentence in fit.methods(cite)]
        shared = [sentence for fit in self._fits for sentence in fit.shared_methods(cite)]
        return [*of_each, *dict.fromkeys(shared), *self._judging()]

    def _judging(self) -> list[str]:
        models, noun = list(self.analysis.models.values()), self.row_noun
        subject = "In the development data, the model" if self.analysis.validation else "The model"
        if not self.spec.modelling.cross_validate:
            judged = f"on the {noun.many} that it was fitted to, which is optimistic"
            return [f"{subject} was judged {judged}."]
        clusters = ""
        if self.analysis.cohort.design.clusters is not None:
            clusters = f", with all {noun.many} of the same {self.spec.design.cluster} in one fold"
        sentences = [
            f"{subject} was judged on predictions from stratified {models[0].folds}-fold "
            f"cross-validation (seed {self.settings.seed}){clusters}."
        ]
        if any(model.snapped for model in models):
            sentences.append(
                "As it gives few different risks, each cross-validated one was moved to the "
                "nearest of those."
            )
        return sentences


def _cross_validated_auc(analysis: Analysis, name: str) -> Estimate:
    """Withheld where the folds could not repeat the pick of its predictors."""
    if name in analysis.picked:
        return Estimate(None, reason=why_no_repeats(analysis.cohort))
    return analysis.models[name].cross_validated_auc


def _model_data(fit: Coefficients) -> Data:
    return {
        "rows": fit.model.observations,
        **fit.data(),
        "folds": fit.model.folds,
        "cross_validated_auc": as_data(_cross_validated_auc(fit.analysis, fit.asked.name)),
        "apparent_auc": as_data(fit.model.apparent_auc),
    }


FEATURE = Feature(
    FittedModels,
    tab=Tab("model", "Model", announces=True),
    topic=Topic.MODEL,
    samples=Samples.DEVELOPMENT,
)
