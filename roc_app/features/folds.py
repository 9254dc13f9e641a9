"""Cross-validation folds that a column gives: each fold's curve, and their mean."""

from roc_app.core.kinds import ColumnName
from roc_app.core.options import Option

FOLD = Option[str | None]("fold", ColumnName(), "each row's cross-validation fold")
