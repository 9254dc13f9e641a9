"""The tables that a paper prints first: each score's accuracy, and its medians by class."""

from roc_app.core.feature import Feature, OwnTable
from roc_app.features.overview.main_table import MainTable
from roc_app.features.overview.medians import Medians
from roc_app.features.table_choices import APPARENT, TABLE_COLUMNS

__all__ = ["FEATURE", "MEDIANS", "MainTable"]

FEATURE = Feature(
    MainTable,
    options=(TABLE_COLUMNS, APPARENT),
    own_table=OwnTable("main", "Main table", leads=True),
)
MEDIANS = Feature(
    Medians,
    own_table=OwnTable(
        "medians",
        "Medians by class",
        leads=True,
        when_missing="There are no medians for a yes/no test, or for three or more classes.",
    ),
)
