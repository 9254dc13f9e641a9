"""How one model was fitted: its coefficients, and its sentences in Methods."""

import math
from dataclasses import dataclass

import numpy as np

from roc_app.core import wording
from roc_app.core.analysis import Analysis
from roc_app.core.feature import Cite, Data, as_data
from roc_app.core.fitting import Model
from roc_app.core.formats import ratio
from roc_app.core.model_spec import ModelSpec
from roc_app.core.tables import Cells, Number, ResultTable, p_cell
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


@dataclass(frozen=True)
class Coefficients:
    analysis: Analysis
    asked: ModelSpec

    @property
    def model(self) -> Model:
        return self.analysis.models[self.asked.name]

    @property
    def _is_alone(self) -> bool:
        return len(self.analysis.models) == 1

    def table(self) -> ResultTable:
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
                "p, ignoring the pick" if model.pick else "p": p_cell(slope.p),
            }
            for term, slope in (("(Intercept)", model.intercept), *model.coefficients.items())
        ]
        interval = wording.interval_name(self.analysis.spec.settings)
        note = f"Unpenalized. In brackets: {interval} (Wald)."
        if allowance := wording.allowance(self.analysis.cohort):
            note += f" {allowance}"
        references = [f"{p.column}: {p.categories[0]}" for p in model.predictors if p.categories]
        if references:
            note += f" Reference categories: {'; '.join(references)}."
        title = "Coefficients" if self._is_alone else f"Coefficients of {self.asked.name}"
        return ResultTable.of_rows(title, rows, [note])

    def data(self) -> Data:
        model, slopes = self.model, self.model.coefficients.items()
        return {
            "intercept": as_data(model.intercept, "se", "p"),
            "coefficients": {term: as_data(slope, "se", "p") for term, slope in slopes},
            "odds_ratios": {term: as_data(_odds_ratio(slope)) for term, slope in slopes},
            "units": {c.name: c.scale.shown_unit or None for c in model.numeric_columns},
        }

    def methods(self, cite: Cite) -> list[str]:
        """What is this model’s own."""
        names = ", ".join(predictor.column for predictor in self.model.predictors)
        noun = self.analysis.cohort.row_noun
        complete = "complete rows" if noun == ROW else f"{noun.many} with complete data"
        cohort = self.analysis.cohort
        intervals = "Wald intervals"
        if cohort.allows_for:
            intervals += (
                f" from sandwich variances {cite(BINDER)}, corrected for leverage {cite(MANCL)}, "
                f"that allow for {cohort.allows_for}"
            )
        of_model = "" if self._is_alone else f" of “{self.asked.name}”"
        return [
            f"The predictors{of_model} ({names}) were combined by unpenalized logistic regression "
            f"on the {complete}, with {intervals}."
        ]

    def shared_methods(self, cite: Cite) -> list[str]:
        """What may hold of other models too, and is then said once."""
        sentences = self._weighting(cite)
        has_limits = any(np.isinf(column.values).any() for column in self.model.numeric_columns)
        if has_limits and (choice := self.analysis.spec.modelling.beyond_limit):
            sentences.append(_BEYOND_LIMIT[choice].format(rows=self.analysis.cohort.row_noun.title))
        return sentences

    def _weighting(self, cite: Cite) -> list[str]:
        cohort = self.analysis.cohort
        if cohort.timing:
            return [
                f"Its outcome was “{cohort.positive_name}”, with inverse probability of censoring "
                f"weights {cite(SCHEIKE)}."
            ]
        return (
            ["The fit used the sampling weights."]
            if self.analysis.spec.design.sampling_weight
            else []
        )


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
