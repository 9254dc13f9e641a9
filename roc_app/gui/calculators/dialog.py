"""What both calculators' windows share: inputs on the left, and results that follow them."""

from functools import partial

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QImage, QKeyEvent
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QDialogButtonBox,
    QFrame,
    QPushButton,
    QTextEdit,
    QWidget,
)

from roc_app.calculators import outputs
from roc_app.calculators.calculator import Worked
from roc_app.calculators.fields import Missing
from roc_app.calculators.filling import Filling, filling
from roc_app.command.given import Given
from roc_app.command.terms import OPTION as TERMS_OPTION
from roc_app.errors import InputError
from roc_app.gui.calculators.form import Form
from roc_app.gui.canvas.plot import Plot
from roc_app.gui.dialogs import files
from roc_app.gui.dialogs.base import ButtonRole, room_on_screen
from roc_app.gui.saving import FIGURE_KINDS, REPORT_KINDS, Saving, as_image
from roc_app.gui.widgets import (
    APART,
    AROUND,
    SMALL,
    TITLE,
    Part,
    Text,
    boxed,
    button,
    column,
    is_enter,
    named,
    row,
    scrolled,
)
from roc_app.stats.terms import Terms

INPUTS_WIDTH = 310
FILL_SLOT = "fill a calculator"


class CalculatorDialog(QDialog):
    """It stays open beside the main window, and keeps its inputs when it is closed."""

    form: Form

    def __init__(self, saving: Saving, title: str) -> None:
        super().__init__(saving.window)
        self.setWindowTitle(title)
        self.state = saving.state
        self.preferences = saving.preferences
        self.worked: Worked | None = None
        self._fillings: dict[Form, Filling] = {}
        self.fill = button("Fill in from the open analysis", self._fill)
        self.source = Text(muted=True, scale=SMALL)
        self.source.hide()
        self.headline = Text(bold=True, scale=TITLE)
        self.notice = Text()
        self.notice.setObjectName("note")
        self.notice.setMargin(APART)
        self.plot = named(Plot(), "Curve")
        self.plot.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.paragraph = named(QTextEdit(readOnly=True, tabChangesFocus=True), "Text to copy")
        self.paragraph.setFrameShape(QFrame.Shape.NoFrame)
        self.paragraph.setFixedHeight(8 * self.fontMetrics().height())
        self.status = Text(muted=True)
        self.copy_figure = button("Copy figure", self._copy_figure)
        self.save_figure = button("Save figure…", self._save_figure)
        self.result_buttons: list[QPushButton] = [
            button("Copy text", self._copy_text, "primary"),
            self.copy_figure,
            self.save_figure,
            button("Save report…", partial(self._save, "report.pdf", REPORT_KINDS, {})),
        ]
        self.state.changed.connect(self._offer_filling)

    def lay_out(self, inputs: list[Part], results: QWidget) -> None:
        left = scrolled(boxed(column(*inputs, self.fill, self.source, None, spacing=APART)))
        left.setFixedWidth(INPUTS_WIDTH)
        shown = column(self.notice, results, self.paragraph, spacing=APART)
        shown.setStretchFactor(results, 1)
        self.results = boxed(shown)
        right = column(self.headline, self.results, None, spacing=APART)
        right.setStretchFactor(self.results, 1000)
        top = row(left, right, spacing=2 * AROUND)
        top.setStretchFactor(right, 1)
        buttons = QDialogButtonBox()
        primary, *others = self.result_buttons
        buttons.addButton(primary, ButtonRole.AcceptRole)
        for other in others:
            buttons.addButton(other, ButtonRole.ActionRole)
        buttons.addButton(button("Close", self.reject), ButtonRole.RejectRole)
        bottom = row(self.status, buttons)
        bottom.setStretchFactor(self.status, 1)
        self.setLayout(column(top, bottom, margin=AROUND, spacing=AROUND))
        self.resize(QSize(1120, 640).boundedTo(room_on_screen(self)))
        self._offer_filling()
        self.state.follow_terms(self.reword)

    def reword(self, terms: Terms) -> None:
        self.recalculate()

    def present(self) -> None:
        self.show()
        self.raise_()
        self.activateWindow()

    def recalculate(self) -> None:
        """No result stays on show beside inputs that it is not of."""
        self.worked = None
        self.status.put("")
        filled = self._fillings.get(self.form)
        self.source.show_text(filled.note if filled and self.form.holds(filled.texts) else "")
        self.state.tasks.drop(FILL_SLOT)
        given = {**self.form.given(), TERMS_OPTION: [self.state.terms.key]}
        try:
            self.worked = self.form.calculator.work(given)
        except InputError as error:
            is_missing = isinstance(error, Missing)
            self.form.show_error(None if is_missing else error)
            self.headline.put(
                str(error) if is_missing else "No result: see the message on the left."
            )
        else:
            self.form.show_error(None)
            self.show_result(self.worked)
        self.results.setVisible(self.worked is not None)
        for each in self.result_buttons:
            each.setEnabled(self.worked is not None)
        for each in (self.copy_figure, self.save_figure):
            each.setEnabled(self.worked is not None and self.worked.chart is not None)

    def show_result(self, worked: Worked) -> None:
        self.headline.put(worked.headline)
        self.notice.show_text(" ".join(worked.notices))
        self.paragraph.setPlainText(worked.text_to_copy)
        self.plot.setVisible(worked.chart is not None)
        if worked.chart is not None:
            self.plot.show_chart(worked.chart)
            self.plot.box.setMouseEnabled(x=False, y=False)
            self.plot.setAccessibleDescription(worked.caption)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self.worked:
            self.show_result(self.worked)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # Enter in a box would press the primary button, and overwrite the clipboard.
        if not is_enter(event):
            super().keyPressEvent(event)

    def _offer_filling(self) -> None:
        self.fill.setVisible(self.state.is_current)

    def _fill(self) -> None:
        if (scene := self.state.scene()) is None:
            return
        form = self.form
        calculator = form.calculator

        def done(filled: Filling) -> None:
            self._fillings[form] = filled
            form.put(filled.texts)

        self.source.show_text("Filling in…")
        self.state.tasks.start(
            FILL_SLOT,
            "Filling in",
            lambda progress: filling(calculator, scene.findings.for_worker(progress), scene.active),
            done,
            lambda error: self.source.show_text(f"Nothing was filled in. {error}"),
            on_cancel=self.source.hide,
        )

    def _copy_text(self) -> None:
        assert self.worked is not None
        QApplication.clipboard().setText(self.worked.text_to_copy)
        self.status.put("Copied the text.")

    def _copy_figure(self) -> None:
        def done(image: QImage) -> None:
            QApplication.clipboard().setImage(image)
            self.status.put("Copied the figure.")

        assert self.worked is not None
        render = partial(outputs.render, self.worked)
        self.state.tasks.start(
            "copy", "Drawing the figure", lambda _: as_image(render()), done, self._on_failed
        )

    def _save_figure(self) -> None:
        self._save("figure.png", FIGURE_KINDS, {outputs.AS_FIGURE: [""]})

    def _save(self, ending: str, kinds: dict[str, str], given: Given) -> None:
        assert self.worked is not None
        suggestion = self.preferences.folder / f"{self.windowTitle()} {ending}"
        if (target := files.ask_save(self, "Save", suggestion, kinds)) is None:
            return
        self.preferences.folder = target.parent
        save = partial(outputs.save, self.worked, target, given)
        self.state.tasks.start(
            ("save", target),
            f"Saving {target.name}",
            lambda _: save(),
            lambda _: self.status.put(f"Saved {target.name}"),
            self._on_failed,
        )

    def _on_failed(self, error: InputError) -> None:
        self.status.put(str(error))
