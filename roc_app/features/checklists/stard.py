"""The items of STARD 2015 that are about the analysis. The topics are in our own words."""

from roc_app.core.analysis import Analysis
from roc_app.features import against_readers, cutoff, preparation, readers, rows
from roc_app.features.checklists.items import (
    BEFORE_THE_FILE,
    IN_SUBGROUPS,
    METHODS,
    RESULTS,
    WHY_MISSING,
    Item,
    Places,
)
from roc_app.features.subgroups import GROUP


def stard_items(analysis: Analysis, places: Places) -> list[Item]:
    left_out = [METHODS, places.tables(rows.FEATURE)]
    diagram = places.figures("flow")
    # The cutoff's first table is its 2x2 table.
    cross_tabulation = places.tables(cutoff.FEATURE, most=1, leading="medians")
    return [
        Item(
            "12a",
            "What counted as a positive result",
            [METHODS],
            "The rationale, and whether it was set before the data were seen",
        ),
        Item("14", "How accuracy was estimated or compared", [METHODS]),
        Item(
            "15",
            "Handling of indeterminate results",
            left_out,
            "Any that the data file omits, or records as another result",
        ),
        Item("16", "Handling of missing results", left_out, WHY_MISSING),
        _variation(analysis, places),
        Item("18", "Planned sample size", for_authors="The size, and how it was chosen"),
        Item(
            "19",
            "Flow of participants",
            [diagram, places.tables(preparation.FEATURE, rows.FEATURE)],
            BEFORE_THE_FILE if diagram else "A diagram, from those who were eligible onwards",
        ),
        Item(
            "23",
            "Test results, or their distribution, by the reference standard",
            [cross_tabulation, diagram],
        ),
        Item(
            "24",
            "Accuracy, with confidence intervals",
            [RESULTS, places.estimates()],
        ),
    ]


def _variation(analysis: Analysis, places: Places) -> Item:
    topic = "Analyses of how accuracy varies"
    of_readers = places.tables(readers.FEATURE, against_readers.FEATURE)
    if not (analysis.spec.get(GROUP) or of_readers):
        return Item("17", topic, for_authors="Any that were made elsewhere, or that none was")
    # The main table has a block for each subgroup and each reader.
    tables = places.tables(*IN_SUBGROUPS, readers.FEATURE, against_readers.FEATURE, leading="main")
    return Item(
        "17", topic, [METHODS, RESULTS, tables], "Which were planned, and which exploratory"
    )
