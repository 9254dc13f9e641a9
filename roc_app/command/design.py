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


CLUSTER = _choice(
    "cluster",
    _ColumnOrNone(),
    "the patient's id, where a patient has several rows; none takes each row for a "
    "different person",
)
SAMPLING_WEIGHT = _choice(
    "sampling_weight",
    ColumnName(),
    "a survey's weights: how many people in the population each row stands for",
)
STRATA = _choice("strata", ColumnName(), "the strata within which the sample was drawn")
TIME = _choice(
    "time",
    ColumnName(),
    "each person's follow-up time. The positive level is then the event, and the negative "
    "level is censoring",
)
HORIZON = _choice(
    "horizon",
    Real("T"),
    "judge how well the score predicts events up to this time, in the unit of --time",
    "horizons",
    repeats=True,
    needs="time",
)
COMPETING = _choice(
    "competing",
    Kind("LEVEL"),
    "a level of the outcome after which the event cannot happen, such as death from another cause",
    repeats=True,
    needs="time",
)
EVENT_FREE_CONTROLS = _choice(
    "event_free_controls",
    Switch(),
    "do not count people with a competing event as negatives",
    needs="time",
)
READER = _choice(
    "reader",
    ColumnName(),
    "the column that says who read the case. Name the case's id with --cluster",
)
MODALITY = _choice(
    "modality", ColumnName(), "the column that says how the case was read, such as aided or unaided"
)
SAMPLING_OPTIONS = (CLUSTER, SAMPLING_WEIGHT, STRATA)
FOLLOW_UP_OPTIONS = (TIME, HORIZON, COMPETING, EVENT_FREE_CONTROLS)
READER_OPTIONS = (READER, MODALITY)
OPTIONS = (*SAMPLING_OPTIONS, *FOLLOW_UP_OPTIONS, *READER_OPTIONS)
