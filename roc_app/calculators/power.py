"""Plans for a test: of one AUC against chance, and of two AUCs against each other."""

import math
from collections.abc import Callable
from functools import partial

from roc_app.calculators import sizes
from roc_app.calculators.calculator import Calculator, Values, Worked
from roc_app.calculators.fields import Between, Field
from roc_app.calculators.sizes import AUC, DROPOUT, LEAST_IN_CLASS, RATIO, Method, Outcome, Size
from roc_app.core.formats import as_given, percent, short_percent
from roc_app.core.kinds import Switch
from roc_app.core.references import DELONG, HANLEY_1982, OBUCHOWSKI_2004, OBUCHOWSKI_MCCLISH
from roc_app.errors import InputError
from roc_app.stats import sample_size
from roc_app.stats.counts import as_typed
from roc_app.stats.sample_size import Variances
from roc_app.stats.terms import Terms

HANLEY_MCNEIL = Method(
    "Hanley-McNeil",
    "the variance of Hanley and McNeil",
    (HANLEY_1982,),
)
ONE_AUC_METHODS = {
    "obuchowski": Method(
        "Obuchowski",
        "the binormal variance of Obuchowski, Lieber and Wians",
        (OBUCHOWSKI_2004,),
    ),
    "hanley-mcneil": HANLEY_MCNEIL,
}
TWO_AUC_METHODS = {
    "delong": Method(
        "DeLong",
        "the variance of DeLong’s test, for binormal scores with equal variances",
        (DELONG,),
    ),
    "obuchowski": Method(
        "Obuchowski-McClish",
        "the binormal variance of Obuchowski and McClish",
        (OBUCHOWSKI_MCCLISH,),
    ),
    "hanley-mcneil": HANLEY_MCNEIL,
}
_ONE_AUC_VARIANCES = {
    "obuchowski": sample_size.one_auc_obuchowski,
    "hanley-mcneil": sample_size.one_auc_hanley_mcneil,
}
_TWO_AUC_VARIANCES = {
    "delong": sample_size.two_aucs_delong,
    "obuchowski": sample_size.two_aucs_obuchowski,
    "hanley-mcneil": sample_size.two_aucs_hanley_mcneil,
}

POWER = Field(
    "power",
    Between("P", low=0.5, includes_low=True),
    "the chance of a significant result",
    label="Power",
    default="0.8",
)
ALPHA = Field(
    "alpha",
    Between("P", high=0.5),
    "the two-sided significance level",
    label="Significance level",
    default="0.05",
)
TWO_AUCS = Field(
    "auc",
    sizes.AUC_RANGE,
    "the AUC that you expect of each score",
    label="AUCs",
    repeats=True,
    examples=("0.8", "0.9"),
)
CORRELATION = Field(
    "correlation",
    Between("R", low=-1),
    "the correlation of the two scores within each class; 0 is cautious",
    label="Correlation",
    required=True,
    examples=("0.4",),
)
UNPAIRED = Field(
    "unpaired",
    Switch(),
    "each score is measured in a group of its own",
    label="Different people for each score",
    excludes=(CORRELATION.name,),
)
_COMMON = (RATIO, POWER, sizes.total_field(POWER), ALPHA, DROPOUT)


def _one_auc(values: Values, terms: Terms) -> Worked:
    auc, method = values["auc"], values["method"]
    variances = partial(_ONE_AUC_VARIANCES[method], auc)
    aim = f"to tell an AUC of {auc:g} from 0.5"
    title = "Sample size for one AUC"
    return _plan(title, values, ONE_AUC_METHODS[method], aim, auc - 0.5, variances)


def _two_aucs(values: Values, terms: Terms) -> Worked:
    lower, higher = sorted(values["auc"])
    method, correlation = values["method"], values["correlation"]
    if lower == higher:
        raise InputError(
            "No study can tell two equal AUCs apart. Give the smallest difference that matters.",
            choice="auc",
        )
    if method == "hanley-mcneil" and not values["unpaired"]:
        raise InputError("This method is only for unpaired AUCs.", choice="method")
    variances = partial(_TWO_AUC_VARIANCES[method], lower, higher, correlation or 0)
    if min(variances(1, values["ratio"])) <= 0:
        raise InputError("The method fails at so high a correlation.", choice="correlation")
    aim = f"to tell an AUC of {higher:g} from one of {lower:g}"
    if not values["unpaired"]:
        aim += (
            ", where both scores are measured in everyone and have a correlation of "
            f"{as_given(correlation)} within each class"
        ).replace(" -", " −")
    groups = 2 if values["unpaired"] else 1
    title = "Sample size for comparing two AUCs"
    return _plan(title, values, TWO_AUC_METHODS[method], aim, higher - lower, variances, groups)


def _plan(
    title: str,
    values: Values,
    method: Method,
    aim: str,
    difference: float,
    variances: Callable[[float, float], Variances],
    groups: int = 1,
) -> Worked:
    ratio, alpha = values["ratio"], values["alpha"]

    def power_of(positives: float, negatives: float) -> float:
        return sample_size.power(difference, variances(positives, negatives), alpha)

    if values["total"] is None:
        positives = sample_size.least_size(
            lambda positives: power_of(positives, ratio * positives) >= values["power"],
            smallest=math.ceil(LEAST_IN_CLASS / min(ratio, 1)),
        )
        advice = "The difference in AUC is too small to find."
        positives = sizes.within_reach(positives, advice, AUC)
        size = Size(positives, math.ceil(as_typed(ratio) * positives), groups)
        sizes.within_reach(size.total, advice, AUC)
    else:
        size = Size.of_total(values["total"], sizes.share_positive(ratio), groups)

    def power_at(total: float) -> float:
        scale = total / size.total
        return power_of(scale * size.positives, scale * size.negatives)

    reached = power_at(size.total)
    outcome = Outcome(
        key="power", name="Power", form=_chance, reached=reached, curves={"": power_at}, rises=True
    )
    stated = short_percent(values["power"]) if values["power"] else _chance(reached)
    sentence = (
        f"A sample of {size} gives {stated} power, in a two-sided test at the "
        f"{short_percent(alpha)} level, {aim}."
    )
    return sizes.planned(title, values, size, outcome, method, [sentence])


def _chance(power: float) -> str:
    return "over 99.9%" if power > 0.999 else percent(power)


ONE_AUC = Calculator(
    "auc",
    "One AUC against chance",
    "The people needed to show that an AUC is above 0.5, or the power of a given number.",
    (AUC, *_COMMON, sizes.method_field(ONE_AUC_METHODS)),
    _one_auc,
)
COMPARE = Calculator(
    "compare",
    "Two AUCs",
    "The people needed to show that two AUCs differ, or the power of a given number.",
    (TWO_AUCS, CORRELATION, UNPAIRED, *_COMMON, sizes.method_field(TWO_AUC_METHODS)),
    _two_aucs,
)
