"""The logistic model that combines columns into a score: its coefficients and its own AUCs."""

import math

import numpy as np

from roc_app.core import wording
from roc_app.core.feature import Cite, Data, Feature, Result, Samples, Tab, Topic, as_data
from roc_app.core.fitting import Model
from roc_app.core.formats import ratio
from roc_app.core.notices import Notice
from roc_app.core.tables import Cells, Number, ResultTable, count, p_cell
from roc_app.data.words import ROW
from roc_app.stats.estimate import Estimate

# Past this, e to the power of a coefficient is no longer a float.
LARGEST_EXPONENT = 700
_PLURAL_UNITS = (
    "years",
    "months",
    "weeks",
    "days",
    "hours",
    "minutes",
    "seconds",
    "points",
    "units",
)
BINDER = "Binder DA. Int Stat Rev 1983;51:279-92."
MANCL = "Mancl LA, DeRouen TA. Biometrics 2001;57:126-34."
SCHEIKE = "Scheike TH, Zhang MJ, Gerds TA. Biometrika 2008;95:205-20."
_BEYOND_LIMIT = {
    "extreme": "A result beyond a limit with no number entered as the most extreme measured value.",
    "omit": "{rows} with a result beyond a limit with no number were left out of the model.",
}


class FittedModel(Result):
    def applies(self) -> bool:
        return self.analysis.model is not None

    @property
    def model(self) -> Model:
        assert self.analysis.model is not None
        return self.analysis.model

    def notices(self) -> list[Notice]:
        of_cells = (text for column in self.model.numeric_columns for text in column.notices)
        return [*map(Notice, self.model.notices), *(Notice(t, private=True) for t in of_cells)]

    def tables(self) -> list[ResultTable]:
        return [self._areas(), self._coefficients()]

    def _areas(self) -> ResultTable:
        model = self.model
        row: Cells = {
            self.row_noun.title: count(model.observations),
            f"AUC in {model.folds}-fold cross-validation": Number(model.cross_validated_auc),
            "Apparent AUC": Number(model.apparent_auc),
        }
        others = (
            "Its other development results" if self.analysis.validation else "All other results"
        )
        judged = "cross-validated" if self.spec.cross_validate else "apparent"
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
        return ResultTable.of_columns(title, [(self.spec.model_name, row)], notes)

    def _coefficients(self) -> ResultTable:
        model = self.model
        per_unit = {
            column.name: f"{column.name}, per {_one(column.scale.shown_unit)}"
            for column in model.numeric_columns
            if column.scale.shown_unit
        }
        rows: list[Cells] = [
            {
                "Term": per_unit.get(term, term),
                "Coefficient": Number(slope, ratio),
                "Odds ratio": "" if slope is model.intercept else Number(_odds_ratio(slope), ratio),
                "p": p_cell(slope.p),
            }
            for term, slope in (("(Intercept)", model.intercept), *model.coefficients.items())
        ]
        note = f"Unpenalized. In brackets: {wording.interval_name(self.settings)} (Wald)."
        if allowance := wording.allowance(self.analysis.cohort):
            note += f" {allowance}"
        references = [f"{p.column}: {p.categories[0]}" for p in model.predictors if p.categories]
        if references:
            note += f" Reference categories: {'; '.join(references)}."
        return ResultTable.of_rows("Coefficients", rows, [note])

    def data(self) -> Data:
        model, slopes = self.model, self.model.coefficients.items()
        data = {
            "rows": model.observations,
            "intercept": as_data(model.intercept, "se", "p"),
            "coefficients": {term: as_data(slope, "se", "p") for term, slope in slopes},
            "odds_ratios": {term: as_data(_odds_ratio(slope)) for term, slope in slopes},
            "units": {c.name: c.scale.shown_unit or None for c in model.numeric_columns},
            "folds": model.folds,
            "cross_validated_auc": as_data(model.cross_validated_auc),
            "apparent_auc": as_data(model.apparent_auc),
        }
        return {"model": data}

    def methods(self, cite: Cite) -> list[str]:
        model, spec = self.model, self.spec
        names = ", ".join(predictor.column for predictor in model.predictors)
        noun = self.row_noun
        complete = "complete rows" if noun == ROW else f"{noun.many} with complete data"
        cohort = self.analysis.cohort
        intervals = "Wald intervals"
        if cohort.allows_for:
            intervals += (
                f" from sandwich variances {cite(BINDER)}, corrected for leverage {cite(MANCL)}, "
                f"that allow for {cohort.allows_for}"
            )
        sentences = [
            f"The predictors ({names}) were combined by unpenalized logistic regression on the "
            f"{complete}, with {intervals}.",
            *self._weighting(cite),
        ]
        has_limits = any(np.isinf(column.values).any() for column in model.numeric_columns)
        if has_limits and spec.beyond_limit:
            sentences.append(_BEYOND_LIMIT[spec.beyond_limit].format(rows=self.row_noun.title))
        subject = "In the development data, the model" if self.analysis.validation else "The model"
        if not spec.cross_validate:
            judged = f"on the {self.row_noun.many} that it was fitted to, which is optimistic"
            return [*sentences, f"{subject} was judged {judged}."]
        clusters = ""
        if cohort.design.clusters is not None:
            clusters = f", with all {noun.many} of the same {spec.design.cluster} in one fold"
        sentences.append(
            f"{subject} was judged on predictions from stratified {model.folds}-fold "
            f"cross-validation (seed {self.settings.seed}){clusters}."
        )
        if model.snapped:
            sentences.append(
                "As it gives few different risks, each cross-validated one was moved to the "
                "nearest of those."
            )
        return sentences

    def _weighting(self, cite: Cite) -> list[str]:
        cohort = self.analysis.cohort
        if cohort.timing:
            return [
                f"Its outcome was “{cohort.positive_name}”, with inverse probability of censoring "
                f"weights {cite(SCHEIKE)}."
            ]
        return ["The fit used the sampling weights."] if self.spec.design.sampling_weight else []


def _one(unit: str) -> str:
    """As in "per mg/L", "per year" and "per percentage point"."""
    if unit == "%":
        return "percentage point"
    return unit.removesuffix("s") if unit in _PLURAL_UNITS else unit


def _odds_ratio(coefficient: Estimate) -> Estimate:
    def odds(log_odds: float | None) -> float:
        if log_odds is None:
            return math.nan
        return math.exp(log_odds) if log_odds < LARGEST_EXPONENT else math.inf

    ends = (coefficient.value, coefficient.low, coefficient.high)
    return Estimate.of(*map(odds, ends), reason="too large: use a smaller unit")


FEATURE = Feature(
    FittedModel,
    tab=Tab("model", "Model", announces=True),
    topic=Topic.MODEL,
    samples=Samples.DEVELOPMENT,
)
