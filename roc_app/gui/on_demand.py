"""What the menus need only once there are data.

Each is imported on first use, so that the start screen waits for neither the features nor Qt's
tables.
"""

from typing import Any

from PySide6.QtWidgets import QWidget

from roc_app.core.options import Option
from roc_app.gui.saving import Saving
from roc_app.gui.state import State


def feature_option(name: str) -> Option[Any]:
    from roc_app.features import OPTIONS

    return OPTIONS[name]


def choose_data(parent: QWidget, state: State) -> None:
    from roc_app.gui.dialogs import reading

    reading.choose_data(parent, state)


def show_preview(parent: QWidget, state: State) -> None:
    from roc_app.gui.dialogs import reading

    reading.show_preview(parent, state)


def ask_tables(parent: QWidget, saving: Saving) -> None:
    from roc_app.gui.dialogs import tables

    tables.ask_tables(parent, saving)


def has_classes(state: State) -> bool:
    from roc_app.gui.dialogs import classes

    return classes.has_classes(state)


def ask_classes(parent: QWidget, state: State) -> None:
    from roc_app.gui.dialogs import classes

    classes.ask_classes(parent, state)


def ask_validation(parent: QWidget, state: State) -> None:
    from roc_app.gui.dialogs import validation

    validation.ask_validation(parent, state)


def ask_settings(parent: QWidget, state: State) -> None:
    from roc_app.gui.dialogs import settings

    settings.ask_settings(parent, state)
