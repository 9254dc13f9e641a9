"""The steps that prepare the table: their list, and an editor for each kind."""

from roc_app.gui.steps.panel import StepsPanel

__all__ = ["StepsPanel"]
