"""Asking for a cutoff that was fixed before the data were seen."""

from PySide6.QtWidgets import QLineEdit, QWidget

from roc_app.core import formats
from roc_app.core.marker import Marker
from roc_app.core.spec import Fixed
from roc_app.errors import InputError
from roc_app.gui.dialogs.base import Dialog
from roc_app.gui.state import State
from roc_app.gui.widgets import Text, named, row


def typed_cutoff(marker: Marker, text: str, *, by_hand: bool) -> Fixed:
    """It raises an InputError for a text that is no value of the score."""
    if text == formats.NOBODY:
        return Fixed(None, by_hand)
    marker.scale.parse(text)
    return Fixed(text, by_hand)


def ask_fixed_cutoff(parent: QWidget, state: State, marker: Marker) -> None:
    # The field starts empty, as the cutoff on show was not fixed beforehand.
    field = named(QLineEdit(), "The cutoff that was fixed beforehand")

    def apply() -> None:
        if not (text := field.text().strip()):
            raise InputError("Type the cutoff.")
        state.change_score(cutoff=typed_cutoff(marker, text, by_hand=False))

    Dialog(parent, "A value fixed beforehand").lay_out(
        Text(
            "Which cutoff does your protocol, a guideline or an earlier project give? Reports will "
            "say that it was fixed before these data were seen."
        ),
        row(f"Positive when {formats.elide(marker.heading, 30)} {formats.operator(marker)}", field),
        action="Use this cutoff",
        apply=apply,
    )
    field.setFocus()
