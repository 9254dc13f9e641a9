"""The main table's options: which columns it has, and which figures."""

from dataclasses import dataclass

from roc_app.core.kinds import Kind, Switch, from_list
from roc_app.core.options import Option
from roc_app.core.spec import Spec
from roc_app.data.table import Table
from roc_app.errors import InputError
from roc_app.stats.measures import MEASURES
from roc_app.stats.terms import Phrase

_RATES_AND_RATIOS = ("sensitivity", "specificity", "ppv", "npv", "lr_positive", "lr_negative")
# Each column's heading, by its key, in the table's order.
COLUMNS: dict[str, Phrase] = {
    "n": "n",
    "auc": "AUC",
    "average_precision": "Average precision",
    "cutoff": "Cutoff",
    "counts": "TP / FP / FN / TN",
    **{key: MEASURES[key].heading for key in (*_RATES_AND_RATIOS, "accuracy")},
    **{key: MEASURES[key].name for key in ("youden", "odds_ratio", "f1")},
    "p": "p",
}
USUAL_COLUMNS = ("n", "auc", "cutoff", *_RATES_AND_RATIOS, "p")


@dataclass(frozen=True)
class _ColumnKeys(Kind):
    placeholder: str = "NAME[,NAME…]"
    saved_as = tuple[str, ...]

    def read(self, text: str, table: Table | None) -> tuple[str, ...]:
        keys = from_list(text.lower().replace("-", "_")) or (text,)
        self.check(keys)
        return tuple(key for key in COLUMNS if key in keys)

    def check(self, value: tuple[str, ...]) -> None:
        for key in value:
            if key not in COLUMNS:
                raise InputError(f"“{key}” is not on offer. Choose from {', '.join(COLUMNS)}.")

    def write(self, value: tuple[str, ...]) -> str:
        return ",".join(value)


TABLE_COLUMNS = Option[tuple[str, ...] | None](
    "table_columns", _ColumnKeys(), f"the columns of the main table, from: {', '.join(COLUMNS)}"
)
APPARENT = Option[bool](
    "table_apparent",
    Switch(),
    "in the main table, give the figures as counted, with no correction for optimism",
    label="Apparent figures, as counted",
)


def chosen_columns(spec: Spec) -> tuple[str, ...]:
    return spec.get(TABLE_COLUMNS) or USUAL_COLUMNS


def with_column_toggled(spec: Spec, key: str) -> Spec:
    chosen = set(chosen_columns(spec)) ^ {key}
    keys = tuple(one for one in COLUMNS if one in chosen)
    return spec.with_option(TABLE_COLUMNS, None if keys == USUAL_COLUMNS else keys)
