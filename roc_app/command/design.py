"""The options that say how the rows came about."""

from dataclasses import dataclass
from typing import Any

from roc_app.command.given import FieldOption
from roc_app.core.kinds import ColumnName, Kind, Real, Switch
from roc_app.core.study_design import NO_CLUSTERS
from roc_app.data.table import Table

_NONE = "none"


@dataclass(frozen=True)
class _ColumnOrNone(ColumnName):
    placeholder: str = "COL|none"

    def read(self, text: str, table: Table | None) -> str:
        return NO_CLUSTERS if text == _NONE else text

    def write(self, value: str) -> str:
        if value == NO_CLUSTERS:
            return _NONE
        # Columns are found in any case, so one that is called "none" can still be named.
        return value.upper() if value == _NONE else value


def _choice(name: str, kind: Kind, help: str, path: str = "", **more: Any) -> FieldOption:
    return FieldOption(name, kind, help, path=f"design.{path or name}", **more)


CLUSTER = _choice("cluster", _ColumnOrNone(), "the patient, where each has several rows")
SAMPLING_WEIGHT = _choice(
    "sampling_weight", ColumnName(), "how many in the population each row stands for"
)
STRATA = _choice("strata", ColumnName(), "the strata within which the sample was drawn")
TIME = _choice("time", ColumnName(), "follow-up time; positive is the event, negative is censored")
HORIZON = _choice(
    "horizon", Real("T"), "predict events up to this time", "horizons", repeats=True, needs="time"
)
COMPETING = _choice(
    "competing", Kind("LEVEL"), "an outcome that rules the event out", repeats=True, needs="time"
)
EVENT_FREE_CONTROLS = _choice(
    "event_free_controls", Switch(), "those with a competing event are no controls", needs="time"
)
READER = _choice("reader", ColumnName(), "who read the case, which --cluster names")
MODALITY = _choice("modality", ColumnName(), "the way in which it was read")
OPTIONS = (
    CLUSTER,
    SAMPLING_WEIGHT,
    STRATA,
    TIME,
    HORIZON,
    COMPETING,
    EVENT_FREE_CONTROLS,
    READER,
    MODALITY,
)
