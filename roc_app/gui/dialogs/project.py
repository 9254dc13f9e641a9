"""The questions that saving a project may raise."""

from collections.abc import Callable

from PySide6.QtWidgets import QRadioButton, QWidget

from roc_app.core.project import Project
from roc_app.core.project_file import Keep
from roc_app.data.words import count_of, quoted
from roc_app.gui.dialogs.base import Dialog
from roc_app.gui.widgets import APART, AROUND, CLOSE, Text, button, column
from roc_app.storage.keeping import bare_names, repeats_a_pick


def ask_columns(parent: QWidget, project: Project, go_on: Callable[[Keep], object]) -> None:
    dialog = Dialog(parent, "Save project")
    every = QRadioButton("&Every column")
    used = QRadioButton("&Only those in use, for sharing")
    # A project with only some columns may be meant for sharing, so the default adds none to it.
    holds_few = project.file.path is not None and project.file.keep != "all"
    (used if holds_few else every).setChecked(True)

    def answer() -> None:
        keep: Keep = "all" if every.isChecked() else "used"
        dialog.accept()
        go_on(keep)

    dialog.lay_out(
        Text("A project holds a copy of your data. Which columns should it keep?", bold=True),
        column(every, _explanation(_about_every_column(project)), spacing=CLOSE),
        column(used, _explanation(_about_columns_in_use(project)), spacing=CLOSE),
        action="Save",
        apply=answer,
        width=520,
    )


def _explanation(text: str) -> Text:
    explanation = Text(text, muted=True)
    explanation.setIndent(APART + AROUND)
    return explanation


def _about_every_column(project: Project) -> str:
    table = project.data.as_read
    columns = count_of(len(table.columns), "column")
    if not table.has_all_columns:
        return f"The {columns} at hand, and the rest of “{table.name}” if it is found again."
    return f"{columns}, with any names or record numbers. You can go on without the data file."


def _about_columns_in_use(project: Project) -> str:
    in_use = project.columns_needed()
    names = set(bare_names(project).values())
    dropped = [held.table.name for name, held in project.file.further.items() if name not in names]
    kept = quoted(in_use)
    if repeats_a_pick(project):
        kept += ", and every numeric column that is no id, since markers were picked among those"
    else:
        dropped += sorted(project.file.columns.difference(in_use))
    text = f"{kept}. To add another column later, you need the data file."
    return f"{text} This leaves out {quoted(dropped)}, which it holds now." if dropped else text


def ask_replace(
    parent: QWidget,
    reason: str,
    replace: Callable[[], object],
    save_as_another: Callable[[], object],
) -> None:
    dialog = Dialog(parent, "Save project")

    def choose(action: Callable[[], object]) -> None:
        dialog.accept()
        action()

    dialog.lay_out(
        Text(reason, bold=True),
        Text("If you replace it, that is lost. Saving as another project keeps both."),
        others=(button("Replace it", lambda: choose(replace)),),
        action="Save as another…",
        apply=lambda: choose(save_as_another),
    )
    dialog.primary.setFocus()
