"""The options that set the conventions for intervals and resampling."""

from roc_app.command.given import FieldOption
from roc_app.core.kinds import Kind, OneOf, Share, Whole
from roc_app.core.spec import RESAMPLING
from roc_app.stats.settings import AUC_INTERVALS, PROPORTION_INTERVALS


def _setting(name: str, kind: Kind, help: str) -> FieldOption:
    return FieldOption(name, kind, help, path=f"settings.{name}")


OPTIONS = (
    _setting("prevalence", Share(), "predictive values and costs at this prevalence"),
    _setting("level", Share(), "the confidence level (default 0.95)"),
    _setting("auc_interval", OneOf.words(*AUC_INTERVALS), "the form of DeLong's interval"),
    _setting("proportion_interval", OneOf.words(*PROPORTION_INTERVALS), "exact is Clopper-Pearson"),
    _setting("seed", Whole(), "of resampling and cross-validation (default 1)"),
    _setting("replicates", Whole(), "of each bootstrap (default 2000)"),
    FieldOption("resampling", OneOf.words(*RESAMPLING), "auto skips it for large data"),
)
