"""The icons, and the one style of control."""

import pytest
from PySide6.QtCore import QSize
from PySide6.QtGui import QColor, QFont, QIcon
from PySide6.QtWidgets import QComboBox, QLineEdit, QSpinBox

from roc_app.core.examples import EXAMPLES
from roc_app.gui import theme
from roc_app.gui.icons import ICON_SIZE, icon
from roc_app.gui.widgets import Choice, Number, boxed, button, row

BACKGROUNDS = ("paper", "window", "button", "hover", "stripe", "tint", "note", "problem")


@pytest.fixture(params=["light", "dark"])
def each_theme(request, qapp):
    theme.apply_theme(qapp, request.param)
    yield
    theme.apply_theme(qapp, "light")


def contrast(one, other):
    """As WCAG 2 defines it."""

    def luminance(name):
        parts = QColor(theme.surface(name)).getRgbF()[:3]
        linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in parts]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]

    darker, lighter = sorted([luminance(one), luminance(other)])
    return (lighter + 0.05) / (darker + 0.05)


def solid_colours(pixmap):
    image = pixmap.toImage()
    pixels = [image.pixelColor(x, y) for x in range(image.width()) for y in range(image.height())]
    return {pixel.name() for pixel in pixels if pixel.alpha() == 255}


def test_all_text_is_legible_on_every_background(each_theme):
    # Disabled text is muted, and a primary button's is paper on accent.
    pairs = [(ink, back) for ink in ("text", "muted", "accent") for back in BACKGROUNDS]
    assert [pair for pair in pairs if contrast(*pair) < 4.5] == []
    assert min(contrast("box", "paper"), contrast("ticked", "paper")) >= 3


def test_every_icon_has_the_themes_colour_and_the_screens_resolution(each_theme):
    names = [path.stem for path in theme.ICONS.glob("*.svg")]
    assert "open" in names
    for name in names:
        pixmap = icon(name).pixmap(ICON_SIZE, 2.0)
        assert pixmap.size() == QSize(32, 32)
        assert solid_colours(pixmap) == {theme.surface("text")}, name
    disabled = icon("open").pixmap(ICON_SIZE, 2.0, QIcon.Mode.Disabled)
    assert solid_colours(disabled) == {theme.surface("box")}


def test_controls_are_flat_and_share_a_height_and_a_focus_ring(each_theme, qtbot):
    controls = [
        button("", print),
        Choice("Choice"),
        QComboBox(editable=True),
        QLineEdit(),
        QSpinBox(),
        Number("Number", 0, 1),
    ]
    frame = boxed(row(*controls))
    qtbot.addWidget(frame)
    with qtbot.waitActive(frame):
        frame.show()
    assert len({control.height() for control in controls}) == 1
    for control in controls:
        control.setFocus()
        image = control.grab().toImage()
        x = image.width() - 24
        down = [image.pixelColor(x, y).name() for y in range(image.height())]
        assert set(down[:2] + down[-2:]) == {theme.surface("accent")}, control
        assert down[3] == down[-4], control


@pytest.fixture
def small_font(themed, qapp):
    usual, small = qapp.font(), QFont(qapp.font())
    small.setPointSizeF(6.5)
    qapp.setFont(small)
    yield
    qapp.setFont(usual)


def test_the_inspector_holds_its_last_row_in_a_small_font(small_font, app):
    app.open(EXAMPLES[0].path, EXAMPLES[0].spec)
    footer = app.space.inspector.what_if
    footer.setStyleSheet("font-size: 11px")
    app.settle()
    assert footer.width() >= footer.layout().minimumSize().width()
