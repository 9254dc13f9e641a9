"""The ROC curve adjusted for a covariate: each positive against negatives like it."""

from roc_app.core.kinds import ColumnName
from roc_app.core.options import Option

ADJUST_FOR = Option[str | None]("adjust_for", ColumnName(), "adjust the curve for this covariate")
