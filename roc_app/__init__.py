"""ROC Workbench. `evaluate` is the entry point for Python programs."""

from typing import TYPE_CHECKING

from roc_app.api.evaluation import evaluate
from roc_app.api.scores import compare, compare_unpaired
from roc_app.errors import InputError

if TYPE_CHECKING:
    from roc_app.api.calculators import plan, table
    from roc_app.api.study import analyze, show

__all__ = [
    "InputError",
    "analyze",
    "compare",
    "compare_unpaired",
    "evaluate",
    "plan",
    "show",
    "table",
]
__version__ = "0.1.0"


def __getattr__(name: str) -> object:
    """The others need pandas, which `evaluate` should not have to wait for."""
    if name in ("plan", "table"):
        from roc_app.api import calculators

        return getattr(calculators, name)
    if name not in ("analyze", "show"):
        raise AttributeError(f"module 'roc_app' has no attribute {name!r}")
    from roc_app.api import study

    return getattr(study, name)
