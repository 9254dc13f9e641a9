"""The figure dialog, with a live preview."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QImage, QPixmap, QResizeEvent
from PySide6.QtWidgets import QGridLayout, QLabel, QLineEdit, QSizePolicy, QWidget

from roc_app.core.figure_spec import MM_PER_INCH, PRESETS, FigureSpec
from roc_app.core.formats import elide
from roc_app.errors import InputError
from roc_app.features.bands import BANDS
from roc_app.features.classes import CLASSES
from roc_app.gui.dialogs.base import Dialog, form
from roc_app.gui.saving import FIGURE_KINDS, Saving
from roc_app.gui.widgets import (
    Choice,
    Number,
    Text,
    boxed,
    button,
    check,
    column,
    literal,
    named,
    row,
    scrolled,
)

# The height box shows "automatic" at this value, which is one under the least that is allowed.
AUTOMATIC_HEIGHT = 39
_LOOKS = {
    "mark_cutoff": "Mark the cutoff",
    "label_cutoffs": "Label cutoffs",
    "shade_area": "Shade the area",
    "percent": "Axes in percent",
    "rates": "“True positive rate”",
}


class FigureDialog(Dialog):
    def __init__(self, parent: QWidget, saving: Saving) -> None:
        super().__init__(parent, "Save figure")
        self.saving = saving
        self.state = saving.state
        scene = self.state.scene()
        figure = saving.current_figure()
        assert scene is not None
        self.state.change_figure(figure, self)
        self.panels = {
            key: check(literal(kind.title), self._edit) for key, kind in scene.chart_kinds.items()
        }
        self.preset = Choice(
            "Size",
            {None: "To fit the panels"} | {key: preset.name for key, preset in PRESETS.items()},
        )
        self.preset.setPlaceholderText("Custom")
        self.preset.chosen.connect(self._use_preset)
        self.numbers = {
            "width_mm": Number("Width", 40, 1000, decimals=1, suffix=" mm", step=5),
            "height_mm": Number("Height", AUTOMATIC_HEIGHT, 1000, decimals=1, suffix=" mm", step=5),
            "dpi": Number("Resolution", 20, 2400, decimals=0, suffix=" dpi", step=50),
            "font_size": Number("Font size", 4, 48, decimals=1, suffix=" pt", step=0.5),
        }
        self.numbers["height_mm"].setSpecialValueText("automatic")
        for name, number in self.numbers.items():
            number.edited.connect(lambda value, name=name: self._set_number(name, value))
        self.title = QLineEdit(figure.title, placeholderText="none")
        shown = dict(scene.names)
        cohort = scene.analysis.cohort
        sides = (cohort.positive_name, cohort.negative_name)
        levels = cohort.positive_levels + cohort.negative_levels
        names = (
            *(m.column.name for m in scene.analysis.markers),
            cohort.outcome,
            *(levels if scene.analysis.spec.get(CLASSES) else sides),
        )
        self.names = {name: QLineEdit(shown.get(name, ""), placeholderText=name) for name in names}
        for field in (self.title, *self.names.values()):
            field.textEdited.connect(self._edit)
        self.looks = {key: check(text, self._edit) for key, text in _LOOKS.items()}
        self.grey = check("Greyscale", self._edit)
        self.caption = check("Caption", self._edit)
        self.bands = check("Confidence bands", lambda _: self.state.toggle_bands())
        self.format = Choice("File format", FIGURE_KINDS, 20)
        self.format.put(saving.figure_extension)
        self.image: QImage | None = None
        self.preview = named(
            QLabel("Drawing…", alignment=Qt.AlignmentFlag.AlignCenter), "Preview of the figure"
        )
        self.preview.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._timer = QTimer(self, singleShot=True, interval=60)
        self._timer.timeout.connect(self._render)
        self.state.changed.connect(self._show)
        self.state.background.arrived.connect(self._timer.start)
        self.finished.connect(self._stop)
        self._show()
        self.resize(QSize(1080, 660).boundedTo(parent.screen().availableSize() * 0.92))
        body = row(self._controls(), spacing=12)
        body.addWidget(self.preview, 1)
        copy = button(
            "Copy", lambda: saving.copy_figure(self.figure), help="To the clipboard, as an image"
        )
        self.lay_out(
            body,
            action="Save…",
            apply=lambda: saving.save_figure(self.format.value, self),
            others=(Text("Format", wrap=False), self.format, copy),
            close="Close",
        )
        self.primary.setFocus()

    def _controls(self) -> QWidget:
        def grid(boxes: list[QWidget]) -> QGridLayout:
            layout = QGridLayout()
            layout.setVerticalSpacing(1)
            for position, box in enumerate(boxes):
                layout.addWidget(box, *divmod(position, 2))
            return layout

        width, height, dpi, font = self.numbers.values()
        content = column(
            Text("Panels", bold=True),
            grid([*self.panels.values()]),
            Text("Size", bold=True),
            form(
                ("Preset", self.preset),
                ("Width, height", boxed(row(width, height))),
                ("Font, resolution", boxed(row(font, dpi))),
            ),
            Text("Look", bold=True),
            grid([*self.looks.values(), self.bands, self.grey, self.caption]),
            Text("Labels, in figures and reports only", bold=True),
            Text("To rename something everywhere, right-click its column on Data.", muted=True),
            form(
                ("Title", self.title),
                *((literal(elide(name, 18)), field) for name, field in self.names.items()),
            ),
            None,
        )
        area = scrolled(boxed(content))
        area.setFixedWidth(content.minimumSize().width() + 24)
        return area

    @property
    def figure(self) -> FigureSpec:
        return self.state.shown_project().figure

    def _show(self) -> None:
        figure = self.figure
        for key, box in self.panels.items():
            box.setChecked(key in figure.panels)
        for key, box in self.looks.items():
            box.setChecked(getattr(figure.look, key))
        for box, on in (
            (self.grey, figure.grey),
            (self.caption, figure.caption),
            (self.bands, self.state.spec.get(BANDS)),
        ):
            box.setChecked(on)
        for number, value in zip(
            self.numbers.values(),
            (figure.width, figure.height_mm or AUTOMATIC_HEIGHT, figure.dpi, figure.font_size),
            strict=True,
        ):
            number.put(value)
        size = (figure.width_mm, figure.height_mm)
        presets: dict[object, str | None] = {(None, None): None}
        presets |= {(preset.width_mm, preset.height_mm): key for key, preset in PRESETS.items()}
        self.preset.put(presets.get(size, "custom"))
        self._timer.start()

    def _edit(self, _value: object) -> None:
        figure = self.figure
        # Panels are lettered in the order in which they were ticked.
        ticked = [key for key, box in self.panels.items() if box.isChecked()]
        panels = tuple(dict.fromkeys(key for key in (*figure.panels, *ticked) if key in ticked))
        names = {name: field.text() for name, field in self.names.items()}
        ticks: dict[str, Any] = {key: box.isChecked() for key, box in self.looks.items()}
        look = replace(figure.look, **ticks)
        changed = replace(
            figure,
            panels=panels or figure.panels,
            title=self.title.text(),
            grey=self.grey.isChecked(),
            caption=self.caption.isChecked(),
            look=look,
        )
        self.state.change_figure(changed, self)
        self.state.change_names(names, self)
        self._show()

    def _set_number(self, name: str, value: float) -> None:
        number: Any = value
        if name == "dpi":
            number = int(value)
        elif name == "height_mm" and value < AUTOMATIC_HEIGHT + 1:
            number = None
        self.state.change_figure(replace(self.figure, **{name: number}), self)

    def _use_preset(self, key: str | None) -> None:
        self.state.change_figure(self.figure.at_preset(key), self)

    def _render(self) -> None:
        figure = self.figure
        pixels = 1.5 * max(self.preview.width(), 500) * self.devicePixelRatioF()
        dpi = int(min(max(pixels / figure.width * MM_PER_INCH, 20), 400))
        self.saving.render(
            "preview", replace(figure, dpi=dpi), self._show_image, self._show_error, hurried=True
        )

    def _show_error(self, error: InputError) -> None:
        self.error.show_text(str(error))
        self.primary.setEnabled(False)

    def _show_image(self, image: QImage) -> None:
        self.image = image
        self.error.hide()
        self.primary.setEnabled(True)
        self._fit_image()

    def _fit_image(self) -> None:
        if self.image is not None:
            ratio = self.devicePixelRatioF()
            scaled = self.image.scaled(
                self.preview.size() * ratio,
                Qt.AspectRatioMode.KeepAspectRatio,
                Qt.TransformationMode.SmoothTransformation,
            )
            scaled.setDevicePixelRatio(ratio)
            self.preview.setPixmap(QPixmap.fromImage(scaled))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_image()

    def _stop(self) -> None:
        self._timer.stop()
        self.state.changed.disconnect(self._show)
        self.state.background.arrived.disconnect(self._timer.start)
        self.state.tasks.drop("preview")
