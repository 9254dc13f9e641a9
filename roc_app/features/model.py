"""The logistic models that combine columns into scores, and how they were judged."""

from roc_app.core import prose, wording
from roc_app.core.analysis import Analysis
from roc_app.core.feature import (
    EVERY_TABLE,
    Cite,
    Data,
    Feature,
    Part,
    Result,
    Samples,
    Tab,
    Topic,
    as_data,
)
from roc_app.core.formats import elide, value_of
from roc_app.core.marker import OTHER_MODEL_LACKS
from roc_app.core.model_spec import ModelSpec
from roc_app.core.models import numeric_columns
from roc_app.core.notices import Notice
from roc_app.core.screening import why_no_repeats
from roc_app.core.tables import Cells, Number, ResultTable, count
from roc_app.data.words import in_a_row, quoted
from roc_app.features.coefficients import Coefficients
from roc_app.features.follow_up import has_several_horizons
from roc_app.features.model_methods import fit_sentences, shared_sentences
from roc_app.stats.estimate import Estimate

MODELS_TAB = Tab("model", "Model", Part.MODELS, announces=True)
# Characters of a list of predictors that fit a column.
WIDEST_LIST = 34
MOST_TERMS_IN_TEXT = 6


class FittedModels(Result):
    def applies(self) -> bool:
        return bool(self.analysis.models)

    @property
    def _fits(self) -> list[Coefficients]:
        return [Coefficients(self.analysis, asked) for asked in self.spec.models]

    @property
    def _are_several(self) -> bool:
        return len(self.spec.models) > 1

    def notices(self) -> list[Notice]:
        models = self.analysis.models
        of_fits = (
            f"“{self.analysis.shown(name)}”: {text}" if self._are_several else text
            for name, model in models.items()
            for text in model.notices
        )
        of_cells = (text for column in numeric_columns(models) for text in column.notices)
        return [
            *map(Notice, of_fits),
            *(notice for fit in self._fits for notice in fit.notices()),
            *(Notice(text, private=True) for text in of_cells),
        ]

    def tables(self) -> list[ResultTable]:
        return [self._areas()]

    def _areas(self) -> ResultTable:
        columns: list[tuple[str, Cells]] = []
        for name, model in self.analysis.models.items():
            cells: Cells = {}
            if self._are_several:
                predictors = ", ".join(predictor.column for predictor in model.predictors)
                cells["Predictors"] = elide(predictors, WIDEST_LIST)
                cells["Coefficients"] = count(len(model.coefficients))
            cells |= {
                self.row_noun.title: count(model.observations),
                f"AUC in {model.folds}-fold cross-validation": Number(
                    _cross_validated_auc(self.analysis, name), undefined=None
                ),
                "Apparent AUC": Number(model.apparent_auc),
            }
            columns.append((self.analysis.shown(name), cells))
        others = "All other results"
        if self.analysis.validation:
            others = f"{'Their' if self._are_several else 'Its'} other development results"
        judged = "cross-validated" if self.spec.modelling.cross_validate else "apparent"
        kind = "Logistic models" if self._are_several else "Logistic model"
        title = f"{kind} for {wording.class_names(self.analysis.cohort).aim}"
        notes = [f"{others} use the {judged} risks."]
        if self._are_several:
            notes.insert(0, self._sharing())
        # All models have the same rows.
        first = self._fits[0].model
        if unknown := len(first.rows) - first.observations:
            notes.append(
                f"Another {unknown:,}, in neither class at the horizon, served only for the "
                "censoring weights."
            )
        if (cohort := self.analysis.cohort).timing and has_several_horizons(self.spec):
            notes.append(
                f"The fit is to “{cohort.positive_name}”. At the other horizons its risks only "
                "rank."
            )
        return ResultTable.of_columns(title, columns, notes)

    def _sharing(self) -> str:
        """That the models have the same rows and folds, and what that costs each."""
        rows = self.row_noun.counted(self._fits[0].model.observations)
        text = f"All were fitted to the same {rows}, and cross-validated on the same folds."
        costs = [
            f"“{marker.name}” {self.row_noun.counted(lost)}"
            for marker in self.analysis.markers
            if (lost := sum(len(g.rows) for g in marker.left_out if g.reason == OTHER_MODEL_LACKS))
        ]
        if costs:
            text += f" That cost {in_a_row(costs)}, for lack of another model’s predictor."
        return text

    def data(self) -> Data:
        models = {fit.asked.name: _model_data(fit) for fit in self._fits}
        return {
            "model": next(iter(models.values())),
            "models": [{"name": name, **data} for name, data in models.items()],
        }

    def methods(self, cite: Cite) -> list[str]:
        analysis, shared = self.analysis, []
        of_each = fit_sentences(analysis, cite)
        for model in analysis.models.values():
            shared += shared_sentences(analysis, model, cite)
        if self._are_several:
            of_each.append(self._sharing())
        return [*of_each, *dict.fromkeys(shared), *self._judging()]

    def paragraphs(self) -> list[str]:
        if len(self._fits) > wording.MOST_NAMED:
            return ["Each model’s table of coefficients gives its odds ratios."]
        return [" ".join(map(self._fit_in_words, self._fits))]

    def _fit_in_words(self, fit: Coefficients) -> str:
        name = f"“{self.analysis.shown(fit.asked.name)}”" if self._are_several else "the model"
        ratios = fit.odds_ratios()
        if len(ratios) > MOST_TERMS_IN_TEXT:
            text = f"The table “{fit.title}” gives the odds ratios of {name}."
        else:
            by_term = {f"for {term}": ratio for term, ratio in ratios.items()}
            across = prose.across(by_term, self.settings, MOST_TERMS_IN_TEXT)
            text = f"In {name}, the odds ratio {across}."
        if not self.spec.modelling.cross_validate:
            return text
        where = "the development data" if self.analysis.data_name else "these data"
        apparent = value_of(fit.model.apparent_auc)
        return f"{text} Its apparent AUC in {where}, with no cross-validation, was {apparent}."

    def _judging(self) -> list[str]:
        models, noun = list(self.analysis.models.values()), self.row_noun
        subject = "Each model" if self._are_several else "The model"
        if self.analysis.validation:
            subject = f"In the development data, {subject.lower()}"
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
        if self.settings.is_guarded:
            sentences.append("The CI of its AUC allowed for the folds’ shared training data.")
        by_name = self.analysis.models.items()
        if snapped := [self.analysis.shown(name) for name, model in by_name if model.snapped]:
            gives = "it gives"
            if self._are_several:
                gives = f"{quoted(snapped)} {'gives' if len(snapped) == 1 else 'give'}"
            sentences.append(
                f"As {gives} few different risks, each cross-validated one was moved to the "
                "nearest of those."
            )
        return sentences


def _cross_validated_auc(analysis: Analysis, name: str) -> Estimate:
    """Withheld where the folds could not repeat the pick of its predictors."""
    if name in analysis.picked:
        return Estimate(None, reason=why_no_repeats(analysis.cohort))
    return analysis.models[name].cross_validated_auc


class CoefficientTables(Result):
    """Of several models, the window shows those of the selected one."""

    def applies(self) -> bool:
        return bool(self.analysis.models)

    def _follows_selection(self, model: ModelSpec) -> bool:
        scores = (score.column for score in self.spec.scores)
        return len(self.spec.models) > 1 and model.name in scores

    def tables(self) -> list[ResultTable]:
        models = (model for model in self.spec.models if not self._follows_selection(model))
        fits = (Coefficients(self.analysis, model) for model in models)
        return [table for fit in fits for table in fit.tables()]

    def score_tables(self, index: int) -> list[ResultTable]:
        model = self.spec.model_named(self.spec.scores[index].column)
        if model is None or not self._follows_selection(model):
            return []
        return Coefficients(self.analysis, model).tables()


def _model_data(fit: Coefficients) -> Data:
    return {
        "rows": fit.model.observations,
        **fit.data(),
        "folds": fit.model.folds,
        "cross_validated_auc": as_data(_cross_validated_auc(fit.analysis, fit.asked.name)),
        "apparent_auc": as_data(fit.model.apparent_auc),
    }


FEATURE = Feature(
    FittedModels, tab=MODELS_TAB, topic=Topic.MODEL, samples=Samples.DEVELOPMENT, key_tables=1
)
COEFFICIENTS = Feature(
    CoefficientTables,
    tab=MODELS_TAB,
    topic=Topic.MODEL,
    samples=Samples.DEVELOPMENT,
    # TRIPOD+AI asks for the whole equation, so that others can use the model.
    key_tables=EVERY_TABLE,
)
