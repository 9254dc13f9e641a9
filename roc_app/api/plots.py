"""Curves on matplotlib axes, in the caller's style."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from roc_app.command.terms import OPTION as TERMS_OPTION
from roc_app.errors import InputError
from roc_app.stats.evaluation import Evaluation
from roc_app.stats.measures import MEASURES
from roc_app.stats.terms import TERMS, Terms

KINDS = ("roc", "pr")
LIMITS = (-0.02, 1.02)


def draw(
    results: Sequence[tuple[str | None, Evaluation]], ax: Axes | None, kind: str, terms: str
) -> Axes:
    if kind not in KINDS:
        raise InputError(f"Choose the kind {' or '.join(map(repr, KINDS))}, not {kind!r}.")
    x_label, y_label = _axis_labels(kind, TERMS[TERMS_OPTION.read([terms], None)])
    ax = ax or new_axes()
    for name, result in results:
        if kind == "roc":
            _draw_roc(ax, name, result)
        else:
            _draw_pr(ax, name, result)
    ax.set(xlabel=x_label, ylabel=y_label, xlim=LIMITS, ylim=LIMITS, aspect="equal")
    ax.legend(loc="lower right" if kind == "roc" else "upper right")
    return ax


def new_axes(inches: tuple[float, float] | None = None) -> Axes:
    # Only a new figure needs pyplot, which picks a backend.
    from matplotlib import pyplot

    _figure, ax = pyplot.subplots(figsize=inches, layout="constrained")
    return ax


def _axis_labels(kind: str, terms: Terms) -> tuple[str, str]:
    if kind == "roc":
        return terms.false_positive_rate.capital, terms.true_positive_rate.capital
    return (
        terms.either(clinical="Recall (sensitivity)", machine_learning="Recall"),
        terms.either(clinical="Precision (PPV)", machine_learning="Precision"),
    )


def _draw_roc(ax: Axes, name: str | None, result: Evaluation) -> None:
    x, y = result.curve.corners.roc_points()
    ax.plot(x, y, label=_label(f"AUC {result.auc:.3f}", name))
    _draw_chance(ax, 0, 1)


def _draw_pr(ax: Axes, name: str | None, result: Evaluation) -> None:
    """In steps, so that the area under the line is the average precision."""
    corners = result.curve.corners
    precision = MEASURES["ppv"].values(corners.counts(slice(1, None)), result.settings)
    # Row 0 has no precision, so the first step reaches back to it.
    heights = np.concatenate([precision[:1], precision])
    label = _label(f"AP {result.average_precision:.3f}", name)
    ax.plot(corners.tp / corners.positives, heights, drawstyle="steps-pre", label=label)
    _draw_chance(ax, result.prevalence, result.prevalence)


def _draw_chance(ax: Axes, left: float, right: float) -> None:
    ax.plot([0, 1], [left, right], color="0.6", linestyle=":", linewidth=1, zorder=1)


def _label(area: str, name: str | None) -> str:
    if name is None:
        return area
    # matplotlib reads text between dollar signs as a formula, and hides a label that starts with
    # an underscore. With the area first, no name can start one.
    return f"{area}: " + name.replace("$", r"\$")
