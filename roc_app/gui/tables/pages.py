"""The tabs of tables."""

from collections.abc import Callable
from functools import partial

from roc_app.analysis import comparison_sheets, model_sheets, sheets
from roc_app.analysis.sheets import Sheet
from roc_app.charts.model import Scene
from roc_app.gui.follower import Follower
from roc_app.gui.lazy_tabs import Page
from roc_app.gui.state import State
from roc_app.gui.tables.markers import Markers
from roc_app.gui.tables.options import AreaOptions, ComparisonOptions
from roc_app.gui.tables.roc_table import RocTable
from roc_app.gui.tables.rows import Rows
from roc_app.gui.tables.sheet_view import SheetView


def _sheets(
    key: str,
    title: str,
    make: Callable[[Scene], list[Sheet]],
    applies: Callable[[Scene], object] = lambda scene: True,
    options: Callable[[State], Follower] | None = None,
    *,
    announces: bool = False,
) -> Page:
    view = partial(SheetView, name=title, sheets=make, options=options)
    return Page(key, title, view, lambda scene: bool(applies(scene)), announces)


TABLE_PAGES = (
    Page("table", "ROC table", RocTable),
    _sheets("areas", "Areas", lambda s: sheets.areas(s.findings), options=AreaOptions),
    Page("markers", "Markers", Markers, lambda scene: len(scene.analysis.table.columns) > 3),
    _sheets(
        "comparisons",
        "Comparisons",
        lambda s: comparison_sheets.comparisons(s.findings),
        lambda s: s.analysis.markers[1:],
        ComparisonOptions,
    ),
    _sheets(
        "model",
        "Model",
        lambda s: model_sheets.model(s.findings),
        lambda s: s.analysis.model,
        announces=True,
    ),
    _sheets(
        "calibration",
        "Calibration",
        lambda s: model_sheets.calibration(s.findings),
        lambda s: s.marker.certainty,
    ),
    _sheets(
        "subgroups",
        "Subgroups",
        lambda s: comparison_sheets.subgroups(s.findings, s.active),
        lambda s: s.analysis.groups[s.active],
        announces=True,
    ),
    _sheets(
        "zones",
        "Zones",
        lambda s: sheets.zones(s.findings, s.active),
        lambda s: s.analysis.spec.scores[s.active].zones,
        announces=True,
    ),
    _sheets(
        "validation",
        "Validation",
        lambda s: sheets.validation(s.findings, s.active),
        lambda s: s.analysis.validation,
        announces=True,
    ),
    _sheets(
        "classes",
        "Classes",
        lambda s: model_sheets.classes(s.findings),
        lambda s: s.analysis.classes,
        announces=True,
    ),
    Page("rows", "Rows", Rows),
    _sheets("tools", "Other tools", lambda s: sheets.other_tools(s.findings, s.active)),
)
