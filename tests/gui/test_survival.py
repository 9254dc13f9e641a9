"""The survival curves follow the cutoff, over their numbers at risk."""

import pandas as pd
import pytest
from PySide6.QtGui import QColor

from roc_app.core.examples import EXAMPLES
from roc_app.features.survival import split
from roc_app.gui import theme

(RELAPSE,) = [example for example in EXAMPLES if example.file == "relapse_synthetic.csv"]
DATA = pd.read_csv(RELAPSE.path)


@pytest.mark.parametrize("most_at_once", [split.MOST_ROWS_AT_ONCE, 0])
def test_they_follow_a_drag(app, monkeypatch, most_at_once):
    monkeypatch.setattr(split, "MOST_ROWS_AT_ONCE", most_at_once)
    app.open(RELAPSE.path, RELAPSE.spec)
    plot = app.plot("survival", "survival")
    before = app.cutoff.value
    app.drag(app.plot("roc", "survival"), (0.5, 0.9), (0.3, 0.7), (0.1, 0.4))
    assert app.cutoff.value > before
    flagged = DATA[DATA["gene score"] >= app.cutoff.value]
    row = plot.chart.table.rows[0]
    assert row.name == f"≥ {app.cutoff.value:g}"
    assert row.cells == tuple(str((flagged.years >= time).sum()) for time, _ in plot.chart.x.ticks)
    assert "No log-rank test is given" in app.printed("survival")
    app.drag(plot, (3, 0.5), (3.5, 0.5), (4, 0.5))
    assert "Uno’s C up to 4 years" in app.printed("areas")


def test_the_numbers_are_centred_under_the_ticks(app):
    app.open(RELAPSE.path, RELAPSE.spec)
    plot = app.plot("survival", "survival")
    image, paper = plot.grab().toImage(), QColor(theme.colours().paper)
    last_row = range(image.height() - 14, image.height())
    for time, _ in plot.chart.x.ticks:
        centre = round(plot.to_widget(time, 0).x())
        inked = [
            x
            for x in range(centre - 13, centre + 14)
            if any(image.pixelColor(x, y) != paper for y in last_row)
        ]
        assert (inked[0] + inked[-1]) / 2 == pytest.approx(centre, abs=2)
