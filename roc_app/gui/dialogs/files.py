"""The system's file dialogs. Tests replace these two functions, and nothing else."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from roc_app.data.formats.known import EXTENSIONS
from roc_app.storage.project import EXTENSION


def ask_open(parent: QWidget, title: str, folder: Path) -> Path | None:
    patterns = " ".join(f"*{ending} *{ending.upper()}" for ending in (*EXTENSIONS, EXTENSION))
    name, _ = QFileDialog.getOpenFileName(
        parent,
        title,
        str(folder),
        f"Data and projects ({patterns});;All files (*)",
        options=QFileDialog.Option.HideNameFilterDetails,
    )
    return Path(name) if name else None


def ask_save(parent: QWidget, title: str, suggestion: Path, kinds: dict[str, str]) -> Path | None:
    """`kinds` names each extension on offer. The suggestion's own comes first."""
    filters = {f"{name} (*{extension})": extension for extension, name in kinds.items()}
    dialog = QFileDialog(parent, title, str(suggestion))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setNameFilters(sorted(filters, key=lambda name: filters[name] != suggestion.suffix))
    # The dialog adds the extension itself, so that it can ask before replacing that file.
    dialog.setDefaultSuffix(suggestion.suffix)
    dialog.filterSelected.connect(lambda name: dialog.setDefaultSuffix(filters[name]))
    chosen = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    dialog.deleteLater()
    return chosen
