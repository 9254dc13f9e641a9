"""The start screen."""

import numpy as np
import pytest
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QLabel

from roc_app.core.charts.description import Line
from roc_app.core.examples import EXAMPLES
from roc_app.gui import theme
from roc_app.gui.example_card import SmallCurves


@pytest.mark.parametrize("position", range(len(EXAMPLES)))
def test_a_card_shows_the_curves_that_its_example_opens_with(app, position):
    app.click(app.window.start.examples[position])
    layers = app.plot("roc").chart.layers
    lines = [one for one in layers if isinstance(one, Line) and one.label and one.label.estimate]
    assert lines
    for kept, line in zip(EXAMPLES[position].curves, lines, strict=True):
        drawn = np.column_stack([line.x, line.y])
        assert max(np.abs(drawn - point).max(axis=1).min() for point in kept) < 0.002
        x, y = np.transpose(kept)
        assert np.trapezoid(y, x) == pytest.approx(line.label.estimate.value, abs=0.005)


def test_a_card_s_curve_is_painted_the_right_way_up(app):
    image = app.window.start.examples[2].findChild(SmallCurves).grab().toImage()
    # Hanley and McNeil's highest rating finds 33 of 51, with 2 false alarms in 58.
    x = round(2 / 58 * image.width())
    y = round((1 - 33 / 51) * image.height())
    near = {image.pixelColor(x + dx, y + dy).name() for dx in range(4) for dy in range(4)}
    assert QColor(theme.colours().scores[0]).name() in near


def test_the_cards_words_are_whole_in_a_small_window(app):
    app.window.resize(960, 510)
    app.settle()
    for card in app.window.start.examples:
        for label in card.findChildren(QLabel):
            assert label.height() >= label.heightForWidth(label.width())
            assert card.rect().contains(label.geometry())
