"""The options that set the conventions for intervals and resampling."""

from roc_app.command.given import FieldOption
from roc_app.core.kinds import Kind, OneOf, Share, Whole
from roc_app.core.spec import RESAMPLING
from roc_app.stats.settings import AUC_INTERVALS, PROPORTION_INTERVALS


def _setting(name: str, kind: Kind, help: str) -> FieldOption:
    return FieldOption(name, kind, help, path=f"settings.{name}")


PREVALENCE = _setting(
    "prevalence",
    Share(),
    "give predictive values and costs at this prevalence, such as 0.02, and not at the sample's",
)
INTERVAL_OPTIONS = (
    _setting("level", Share(), "the confidence level (default 0.95)"),
    _setting(
        "auc_interval",
        OneOf.words(*AUC_INTERVALS),
        "the form of DeLong's interval. guarded, the default, is wider in small samples; wald "
        "matches pROC",
    ),
    _setting(
        "proportion_interval",
        OneOf.words(*PROPORTION_INTERVALS),
        "the interval of a proportion (default wilson); exact is Clopper-Pearson",
    ),
    _setting("seed", Whole(), "the random seed for resampling and cross-validation (default 1)"),
    _setting("replicates", Whole(), "the number of bootstrap resamples (default 2000)"),
    FieldOption(
        "resampling",
        OneOf.words(*RESAMPLING),
        "when to run the bootstrap. auto, the default, skips it for large data",
    ),
)
OPTIONS = (PREVALENCE, *INTERVAL_OPTIONS)
