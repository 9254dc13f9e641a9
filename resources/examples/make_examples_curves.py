"""Writes the points of the start screen's small curves: a few of those that the app draws."""

import json

import numpy as np

from roc_app.core.charts.description import Line
from roc_app.core.charts.scene import Scene
from roc_app.core.examples import EXAMPLES, Example
from roc_app.core.findings import Findings
from roc_app.core.project import Project
from roc_app.data.reading import read_table
from roc_app.features import FEATURES

MOST_POINTS = 50


def curves_of(example: Example) -> list[Line]:
    scene = Scene(Findings.of(Project.of(read_table(example.path), example.spec), FEATURES))
    layers = scene.chart_kinds["roc"].build(scene).layers
    return [one for one in layers if isinstance(one, Line) and one.label and one.label.estimate]


def few_points(line: Line) -> list[list[float]]:
    """Evenly spread along the curve, with both its ends."""
    points = np.column_stack([line.x, line.y]).round(3)
    along = points.sum(axis=1)
    chosen = np.unique(np.searchsorted(along, np.linspace(0, 2, MOST_POINTS)))
    return points[chosen].tolist()


if __name__ == "__main__":
    for example in EXAMPLES:
        curves = [few_points(line) for line in curves_of(example)]
        example.curves_path.write_text(json.dumps(curves) + "\n")
