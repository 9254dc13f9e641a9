"""The sentences of Methods that say how one model was fitted."""

from roc_app.core import formats
from roc_app.core.analysis import Analysis
from roc_app.core.feature import Cite
from roc_app.core.fitting import Model
from roc_app.core.model_spec import FIRTH, FLIC, ModelSpec
from roc_app.core.references import (
    BINDER,
    FIRTH_1993,
    HARRELL_2015,
    HEINZE,
    LE_CESSIE,
    MANCL,
    PUHR,
    SCHEIKE,
)
from roc_app.data.words import ROW, in_a_row
from roc_app.stats.ridge import INNER_FOLDS

_BEYOND_LIMIT = {
    "extreme": "A result beyond a limit with no number entered as the most extreme measured value.",
    "omit": "{rows} with a result beyond a limit with no number were left out of the model.",
}


def fit_sentences(analysis: Analysis, cite: Cite) -> list[str]:
    """Models that were fitted in the same way share their sentences."""
    noun, models = analysis.cohort.row_noun, analysis.spec.models
    complete = "complete rows" if noun == ROW else f"{noun.many} with complete data"
    on_rows = "" if analysis.spec.modelling.impute else f" on the {complete}"
    by_method: dict[str, list[ModelSpec]] = {}
    for asked in models:
        regression = _regression(analysis.models[asked.name], asked, cite)
        method = f"{regression}{on_rows}, with {_intervals(analysis, asked, cite)}."
        method = " ".join([method, *_about_penalty(analysis, asked, cite)])
        by_method.setdefault(method, []).append(asked)
    sentences = []
    for method, alike in by_method.items():
        predictors = []
        for asked in alike:
            names = [each.column for each in analysis.models[asked.name].predictors]
            if len(models) == 1:
                return [f"The outcome was modelled on {in_a_row(names)} by {method}"]
            predictors.append(f"of “{analysis.shown(asked.name)}” ({', '.join(names)})")
        sentences.append(f"The predictors {in_a_row(predictors)} were combined by {method}")
    return sentences


def _about_penalty(analysis: Analysis, asked: ModelSpec, cite: Cite) -> list[str]:
    model, sentences = analysis.models[asked.name], []
    if asked.penalty == FIRTH:
        sentences.append(
            "That fit pulls risks towards a half, and nothing was done to offset that."
        )
    if asked.penalty == FLIC:
        sentences.append(
            "The intercept was then fitted again without the penalty, so that the mean risk "
            f"equalled the observed one {cite(PUHR)}."
        )
    if model.ridge_penalty is not None:
        again = (
            ", chosen again in each outer fold," if analysis.spec.modelling.cross_validate else ""
        )
        sentences.append(
            f"The penalty{again} had the least deviance in an inner {INNER_FOLDS}-fold "
            f"cross-validation. In the final model it was {formats.ratio(model.ridge_penalty)} × "
            "half the sum of the squared coefficients of the standardized terms."
        )
    return sentences


def _regression(model: Model, asked: ModelSpec, cite: Cite) -> str:
    if model.ridge_penalty is not None:
        return f"ridge logistic regression {cite(LE_CESSIE)}"
    if asked.penalty:
        return f"Firth’s penalized logistic regression {cite(FIRTH_1993)}"
    return "unpenalized logistic regression"


def _intervals(analysis: Analysis, asked: ModelSpec, cite: Cite) -> str:
    if why := analysis.models[asked.name].why_no_intervals:
        return f"no intervals or tests for the coefficients, as {why}"
    if asked.penalty:
        return f"intervals and tests from the profile penalized likelihood {cite(HEINZE)}"
    if allows_for := analysis.cohort.allows_for:
        return (
            f"Wald intervals from sandwich variances {cite(BINDER)}, corrected for leverage "
            f"{cite(MANCL)}, that allowed for {allows_for}"
        )
    return "Wald intervals"


def shared_sentences(analysis: Analysis, model: Model, cite: Cite) -> list[str]:
    """What may hold of other models too, and is then said once."""
    cohort, spec = analysis.cohort, analysis.spec
    sentences = []
    for predictor in model.predictors:
        form = "its logarithm to base 2" if predictor.log else ""
        if predictor.spline:
            of_log = f" of {form}" if form else ""
            form = (
                f"a restricted cubic spline{of_log}, with {len(predictor.knots)} knots at "
                f"quantiles {cite(HARRELL_2015)}"
            )
        if form:
            sentences.append(f"The predictor {predictor.column} entered as {form}.")
    if cohort.timing:
        sentences.append(
            f"The outcome was “{cohort.positive_name}”, with inverse probability of censoring "
            f"weights {cite(SCHEIKE)}."
        )
    elif spec.design.sampling_weight:
        sentences.append("The fit used the sampling weights.")
    if model.with_open_limits and (choice := spec.modelling.beyond_limit):
        sentences.append(_BEYOND_LIMIT[choice].format(rows=cohort.row_noun.title))
    return sentences
