"""The top of the inspector: the selected score, its AUC, and what that means."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QLabel, QWidget

from roc_app.core import formats, wording
from roc_app.core.charts.scene import Scene
from roc_app.data.words import upper_first
from roc_app.features.headline_auc import auc_meaning, headline_auc
from roc_app.gui.colour_key import colour_key
from roc_app.gui.one_line import Name, NameChoice, OneLine
from roc_app.gui.panels.parts import NO_VALUE, sheet
from roc_app.gui.state import State
from roc_app.gui.widgets import APART, CLOSE, HEADLINE, Text, check, column, named, row
from roc_app.stats.estimate import Status

_KEY_SIZE = QSize(18, 18)


class AucHeadline(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self.key = named(QLabel(), "The score’s colour")
        self.name = Name(bold=True)
        self.score = NameChoice("Score whose results are shown")
        self.score.chosen.connect(state.activate)
        self.shade = check(
            "Shade area",
            lambda on: state.change_look(shade_area=on),
            "Shade the area under this score’s curve",
        )
        self.value = Text(bold=True, scale=HEADLINE, wrap=False)
        self.interval = OneLine()
        # On the baseline of the large figure.
        self.interval.setFixedHeight(self.interval.fontMetrics().height())
        raised_by = self.value.fontMetrics().descent() - self.interval.fontMetrics().descent()
        beside = column(None, self.interval, spacing=0)
        beside.setContentsMargins(0, 0, 0, raised_by)
        self.kind = Text(bold=True)
        self.why_missing = Text()
        self.meaning = Text(muted=True)
        top = row(self.key, self.name, self.score, self.shade, spacing=CLOSE)
        figures = row(self.value, beside, spacing=APART)
        for widget in (self.name, self.score):
            top.setStretchFactor(widget, 1)
        figures.setStretchFactor(beside, 1)
        self.value.setAlignment(Qt.AlignmentFlag.AlignBottom)
        parts = (top, figures, self.kind, self.why_missing, self.meaning)
        self.setLayout(column(sheet(*parts, spacing=CLOSE // 2)))

    def show_scene(self, scene: Scene) -> None:
        self._show_score(scene)
        headline = headline_auc(scene.findings, scene.marker)
        auc = headline.estimate
        self.value.put(f"AUC {NO_VALUE if auc.value is None else formats.value_of(auc)}")
        # What is on its way takes no line of its own, which would vanish as it arrived.
        is_coming = auc.value is None and auc.status is not Status.DONE
        interval_name = wording.interval_name(scene.analysis.spec.settings)
        if auc.low is not None:
            self.interval.put_whole(f"{interval_name} {formats.interval_of(auc)}")
        else:
            self.interval.put_whole(auc.reason if is_coming else "no CI")
        reason = "" if is_coming or auc.low is not None else formats.why_missing(auc)
        self.why_missing.show_text(reason and f"{upper_first(reason)}.")
        self.kind.show_text(headline.kind)
        self.meaning.put(auc_meaning(scene.marker))
        self.shade.setChecked(scene.look.shade_area)

    def _show_score(self, scene: Scene) -> None:
        markers = scene.analysis.markers
        self.score.offer({marker.column.name: marker.name for marker in markers})
        self.score.put(scene.marker.column.name)
        self.score.setVisible(len(markers) > 1)
        self.name.put_whole(scene.marker.name)
        self.name.setVisible(len(markers) == 1)
        key = colour_key(scene.score_ink(scene.active))
        self.key.setPixmap(key.pixmap(_KEY_SIZE, self.devicePixelRatioF()))
