"""One model's coefficients and odds ratios, and all that a reader needs to apply it."""

import shlex
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import partial

from roc_app.core import formats, wording
from roc_app.core.analysis import Analysis
from roc_app.core.feature import Data, as_data
from roc_app.core.fitting import Model
from roc_app.core.fitting.effects import SplineEffect
from roc_app.core.fitting.predictors import Predictor
from roc_app.core.model_spec import FIRTH, FLIC, RIDGE, ModelSpec
from roc_app.core.notices import Notice, Offer
from roc_app.core.tables import Cells, Number, ResultTable, number, p_cell
from roc_app.stats.estimate import Estimate
from roc_app.stats.regression import JointTest, as_odds_ratio

# Firth's fit gets a notice once it raises the rarer class's mean risk by this share.
NOTICEABLE_PULL = 0.05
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
_FIT_NAMES = {
    None: "Unpenalized",
    FIRTH: "Firth’s fit",
    FLIC: "Firth’s fit, with its intercept refitted",
    RIDGE: "Ridge regression",
}
_SPLINE_FORMULA = (
    "With knots k₁ to kₙ, the term with j primes is [c(kⱼ) − c(kₙ₋₁) × (kₙ − kⱼ) / (kₙ − kₙ₋₁) + "
    "c(kₙ) × (kₙ₋₁ − kⱼ) / (kₙ − kₙ₋₁)] / (kₙ − k₁)², where c(k) is (x − k)³ above k and 0 below."
)


@dataclass(frozen=True)
class Coefficients:
    analysis: Analysis
    asked: ModelSpec

    @property
    def model(self) -> Model:
        return self.analysis.models[self.asked.name]

    @property
    def _name(self) -> str:
        return self.analysis.shown(self.asked.name)

    def _titled(self, title: str) -> str:
        return title if len(self.analysis.models) == 1 else f"{title} of {self._name}"

    @property
    def _p_heading(self) -> str:
        return "p, ignoring the pick" if self.model.pick else "p"

    def notices(self) -> list[Notice]:
        model = self.model
        rarer_share = min(model.prevalence, 1 - model.prevalence)
        pull = abs(model.mean_risk - model.prevalence) / rarer_share
        if self.asked.penalty != FIRTH or pull < NOTICEABLE_PULL:
            return []
        corrected = replace(self.asked, penalty=FLIC)
        aim = f"{self.asked.name}=" if len(self.analysis.models) > 1 else ""
        offer = Offer.of_spec(
            "Correct the intercept",
            lambda spec: spec.with_model(corrected),
            f"--penalty {shlex.quote(aim + FLIC)}",
        )
        text = (
            f"Firth’s fit pulls risks towards a half: those of “{self._name}” average "
            f"{formats.percent(model.mean_risk)}, and {formats.percent(model.prevalence)} were "
            "positive."
        )
        return [Notice(text, (offer,))]

    def tables(self) -> list[ResultTable]:
        return [self._coefficients(), self._equation()]

    @property
    def title(self) -> str:
        return self._titled("Coefficients")

    def odds_ratios(self) -> dict[str, Number]:
        """By the term, as a sentence names it: "age (per 10 years)"."""
        found = {}
        for predictor in self.model.predictors:
            for name, slope in self._slopes(predictor).items():
                ratio = as_odds_ratio(slope)
                if self.model.why_no_intervals:
                    ratio = Estimate(ratio.value)
                detail = name.removeprefix(predictor.column).lstrip(",: ")
                if predictor.categories:
                    detail = f"{detail} against {predictor.categories[0]}"
                elif not (predictor.log or predictor.spline or self._unit(predictor.column)):
                    detail = f"{detail} units" if detail else "per unit"
                term = f"{predictor.column} ({detail})"
                found[term] = Number(ratio, _telling_format(ratio))
        return found

    def _slopes(self, predictor: Predictor) -> dict[str, Estimate]:
        """Its log odds ratios, by the names of their rows."""
        name = predictor.column
        if predictor.spline:
            spline = self.model.splines[name]
            lower, upper = map(_short, spline.quartiles)
            return {
                f"{name}, {upper} against {self._with_unit(name, lower)}": spline.log_odds_ratio
            }
        names = predictor.terms if predictor.categories else [self._per_step(predictor)]
        return dict(zip(names, map(self._slope_per_step, predictor.terms), strict=True))

    def _coefficients(self) -> ResultTable:
        model = self.model
        rows = [self._row("(Intercept)", model.intercept) | {"Odds ratio": ""}]
        for predictor in model.predictors:
            if predictor.spline:
                rows += self._spline_rows(predictor)
            else:
                rows += (self._row(name, slope) for name, slope in self._slopes(predictor).items())
        return ResultTable.of_rows(self.title, rows, [self._note()])

    def _row(self, name: str, slope: Estimate) -> Cells:
        odds_ratio = as_odds_ratio(slope)
        if self.model.why_no_intervals and odds_ratio.value is not None:
            # The note gives the reason once.
            slope, odds_ratio = Estimate(slope.value), Estimate(odds_ratio.value)
        row: Cells = {
            "Term": name,
            "Coefficient": Number(slope, formats.ratio),
            "Odds ratio": Number(odds_ratio, _telling_format(odds_ratio)),
        }
        return row if self.model.why_no_intervals else row | {self._p_heading: p_cell(slope.p)}

    def _spline_rows(self, predictor: Predictor) -> list[Cells]:
        name = predictor.column
        spline = self.model.splines[name]
        ((quartiles, log_odds_ratio),) = self._slopes(predictor).items()
        rows = [self._row(quartiles, log_odds_ratio) | {"Coefficient": ""}]
        if spline.overall and spline.non_linearity:
            # The test of two points would pass for that of the whole curve.
            rows[0][self._p_heading] = ""
            tests = {"any effect": spline.overall, "non-linearity": spline.non_linearity}
            rows += [
                {"Term": f"{name}, {what} ({test.df} df)", self._p_heading: p_cell(test.p)}
                for what, test in tests.items()
            ]
        return rows

    def _unit(self, name: str) -> str:
        return next(c.scale.shown_unit for c in self.model.numeric_columns if c.name == name)

    def _with_unit(self, name: str, amount: str) -> str:
        unit = self._unit(name)
        return amount + unit if unit in ("", "%") else f"{amount} {unit}"

    def _per_step(self, predictor: Predictor) -> str:
        """As in "age, per 10 years", "CRP, per mg/L" and "LVEF, per 10 percentage points"."""
        name = predictor.column
        if predictor.log:
            return f"{name}, per doubling"
        step, unit = self.model.steps[name], self._unit(name)
        if step != 1:
            many = "percentage points" if unit == "%" else unit
            return f"{name}, per {_short(step)} {many}".strip()
        return f"{name}, per {_one(unit)}" if unit else name

    def _slope_per_step(self, term: str) -> Estimate:
        slope, step = self.model.coefficients[term], self.model.steps.get(term, 1)
        return slope.times(step)

    def _note(self) -> str:
        model, penalty = self.model, self.asked.penalty
        sentences = [f"{_FIT_NAMES[penalty]}."]
        if model.why_no_intervals:
            sentences.append(
                f"The coefficients have no intervals or p, as {model.why_no_intervals}."
            )
        else:
            interval = wording.interval_name(self.analysis.spec.settings)
            method = "profile penalized likelihood" if penalty else "Wald"
            sentences.append(f"In brackets: {interval} ({method}).")
            sentences.append(wording.allowance(self.analysis.cohort))
        if any(step != 1 for step in model.steps.values()):
            sentences.append(
                "A coefficient and its odds ratio are per the step that its term names."
            )
        if any(predictor.log and not predictor.spline for predictor in model.predictors):
            sentences.append("A coefficient per doubling is that of the logarithm to base 2.")
        if model.splines:
            sentences.append("A spline’s odds ratio is of the upper quartile against the lower.")
        references = [f"{p.column}: {p.categories[0]}" for p in model.predictors if p.categories]
        if references:
            sentences.append(f"Reference categories: {'; '.join(references)}.")
        return " ".join(filter(None, sentences))

    def _equation(self) -> ResultTable:
        model = self.model
        knots = {predictor.terms[0]: predictor.knots for predictor in model.predictors}
        rows: list[Cells] = []
        for term, slope in (("(Intercept)", model.intercept), *model.coefficients.items()):
            rows.append({"Term": term, "Per unit": number(slope.value, formats.many_digits)})
            if model.splines:
                rows[-1]["Knots"] = "; ".join(map(formats.many_digits, knots.get(term, ())))
        notes = ["Risk = 1 / (1 + exp(−(intercept + Σ coefficient × term)))."]
        if any(predictor.categories for predictor in model.predictors):
            notes.append("A category’s term is 1 for its members, and 0 for all others.")
        for predictor in model.predictors:
            if predictor.extremes and predictor.column in model.with_open_limits:
                lowest, highest = map(formats.many_digits, predictor.extremes)
                notes.append(
                    f"For “{predictor.column}”, a result below a limit with no number is {lowest}, "
                    f"and one above is {highest}."
                )
        if model.splines:
            notes.append(_SPLINE_FORMULA)
        if any(predictor.log and predictor.spline for predictor in model.predictors):
            notes.append("For a spline of a logarithm, take log2 of both x and the knots.")
        return ResultTable.of_rows(self._titled("Equation"), rows, notes)

    def data(self) -> Data:
        model, slopes = self.model, self.model.coefficients.items()
        of_splines = {term for p in model.predictors if p.spline for term in p.terms}
        return {
            "penalty": self.asked.penalty,
            "ridge_penalty": model.ridge_penalty,
            "intercept": as_data(model.intercept, "se", "p"),
            "coefficients": {term: as_data(slope, "se", "p") for term, slope in slopes},
            "odds_ratios": {
                term: as_data(as_odds_ratio(slope))
                for term, slope in slopes
                if term not in of_splines
            },
            "units": {c.name: c.scale.shown_unit or None for c in model.numeric_columns},
            "odds_ratios_per_step": {
                name: {"step": step, **as_data(as_odds_ratio(self._slope_per_step(name)))}
                for name, step in model.steps.items()
            },
            "splines": {
                p.column: _spline_data(p, model.splines[p.column])
                for p in model.predictors
                if p.spline
            },
        }


def _spline_data(predictor: Predictor, spline: SplineEffect) -> Data:
    def test_data(test: JointTest | None) -> Data | None:
        return test._asdict() if test else None

    return {
        "knots": list(predictor.knots),
        "quartiles": list(spline.quartiles),
        "odds_ratio": as_data(as_odds_ratio(spline.log_odds_ratio)),
        "overall": test_data(spline.overall),
        "non_linearity": test_data(spline.non_linearity),
    }


def _one(unit: str) -> str:
    """As in "per mg/L", "per year" and "per percentage point"."""
    if unit == "%":
        return "percentage point"
    return unit.removesuffix("s") if unit in _PLURAL_UNITS else unit


def _short(value: float) -> str:
    """Six digits at most, and never an exponent."""
    return formats.true_minus(f"{Decimal(f'{value:.6g}'):,f}")


def _telling_format(ratio: Estimate) -> formats.Format:
    """With more digits where the usual three would not tell an interval's ends apart."""
    if ratio.low is None or ratio.high is None:
        return formats.ratio
    is_narrow = ratio.high - ratio.low < 0.02 and ratio.high > 0.5
    return partial(formats.fixed, digits=4) if is_narrow else formats.ratio
