"""The one state of the window. `State` is what panels talk to; the other modules are its parts."""

from roc_app.gui.state.state import State

__all__ = ["State"]
