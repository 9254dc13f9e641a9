"""ROC Workbench. `evaluate` is the entry point for Python programs."""

from typing import TYPE_CHECKING

from roc_app.errors import InputError

if TYPE_CHECKING:
    from roc_app.api.calculators import plan, table
    from roc_app.api.evaluation import evaluate
    from roc_app.api.scores import compare, compare_unpaired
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
__version__ = "0.2.0"


def __getattr__(name: str) -> object:
    """Each is imported on first use, so that none waits for the libraries of the others."""
    if name == "evaluate":
        from roc_app.api import evaluation

        return evaluation.evaluate
    if name in ("compare", "compare_unpaired"):
        from roc_app.api import scores

        return getattr(scores, name)
    if name in ("plan", "table"):
        from roc_app.api import calculators

        return getattr(calculators, name)
    if name in ("analyze", "show"):
        from roc_app.api import study

        return getattr(study, name)
    raise AttributeError(f"module 'roc_app' has no attribute {name!r}")


def __dir__() -> list[str]:
    """For a notebook's completions."""
    return sorted({*globals(), *__all__})
