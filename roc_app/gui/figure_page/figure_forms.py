"""The controls of the figure as a whole."""

from dataclasses import replace
from enum import Enum

from roc_app.core.figure_edits import LEAST_SIZE, LEAST_WIDTH, MOST_SIZE, MOST_WIDTH
from roc_app.core.figure_spec import LEAST_DPI, MOST_COLUMNS, PRESETS, FigureSpec
from roc_app.core.formats import elide
from roc_app.features.bands import BANDS
from roc_app.features.classes import CLASSES
from roc_app.gui.figure_page.form import Form, TextField, Value, of_figure, within
from roc_app.gui.figure_page.panel_list import PanelList
from roc_app.gui.state import State
from roc_app.gui.widgets import Choice, Number, check

# The height box shows "automatic" at this value, which is one under the least that is allowed.
_AUTOMATIC_HEIGHT = 39
_SIZES = {
    "title_size": "Title, letters",
    "axis_size": "Axis titles",
    "tick_size": "Ticks",
    "legend_size": "Legends",
    "label_size": "Labels",
    "caption_size": "Caption",
}


class Whole(Enum):
    """The groups of controls that belong to no one part, with their titles."""

    LAYOUT = "Panels and size"
    FONTS = "Fonts"
    LOOK = "Lines and marks"
    NAMES = "Names"


def fill_whole(form: Form, whole: Whole, fonts: list[str]) -> None:
    match whole:
        case Whole.LAYOUT:
            _fill_layout(form)
        case Whole.FONTS:
            _fill_fonts(form, fonts)
        case Whole.LOOK:
            _fill_look(form)
        case Whole.NAMES:
            _fill_names(form)


def size_box(name: str) -> Number:
    return Number(name, LEAST_SIZE, MOST_SIZE, decimals=1, suffix=" pt", step=0.5)


def width_box(name: str) -> Number:
    return Number(name, LEAST_WIDTH, MOST_WIDTH, decimals=2, suffix=" pt", step=0.25)


def add_size(form: Form, label: str, name: str) -> None:
    """`name` is one of a style's sizes."""
    form.number(within("style", name), size_box(label), lambda figure: figure.text_size(name))


def _fill_layout(form: Form) -> None:
    form.add("Panels", PanelList(form), wide=True)
    _add_score(form)
    counts = {count: str(count) for count in range(1, MOST_COLUMNS + 1)}
    form.choice("Side by side", of_figure("columns"), {None: "As many as fit", **counts})
    sizes = {None: "To fit the panels"} | {key: preset.name for key, preset in PRESETS.items()}
    preset = form.add("Size", Choice("Size", sizes))
    preset.setPlaceholderText("Custom")
    value = Value(_preset_of, FigureSpec.at_preset)
    preset.chosen.connect(lambda key: form.change(value, key))
    form.follow(lambda figure: preset.put(value.read(figure)))
    width = Number("Width", 40, 1000, decimals=1, suffix=" mm", step=5)
    form.number(of_figure("width_mm"), width, lambda figure: figure.width)
    height = Number("Height", _AUTOMATIC_HEIGHT, 1000, decimals=1, suffix=" mm", step=5)
    height.setSpecialValueText("automatic")
    value_of_height = Value(of_figure("height_mm").read, _with_height)
    form.number(value_of_height, height, lambda _: _AUTOMATIC_HEIGHT)
    dpi = Value(lambda figure: figure.dpi, lambda figure, new: replace(figure, dpi=int(new)))
    form.number(dpi, Number("Resolution", LEAST_DPI, 2400, decimals=0, suffix=" dpi", step=50))


def _add_score(form: Form) -> None:
    def show(figure: FigureSpec) -> None:
        scene = form.state.scene()
        assert scene is not None
        choice.offer({one.column.name: elide(one.name, 30) for one in scene.analysis.markers})
        choice.put(scene.for_figure(figure).marker.column.name)

    choice = form.add("Score", Choice("Score"))
    choice.setToolTip("Whose cutoff is labelled, and whose charts of one score are drawn")
    choice.chosen.connect(lambda column: form.change(of_figure("score"), column))
    form.follow(show)


def _preset_of(figure: FigureSpec) -> str | None:
    presets: dict[object, str | None] = {(None, None): None}
    presets |= {(preset.width_mm, preset.height_mm): key for key, preset in PRESETS.items()}
    return presets.get((figure.width_mm, figure.height_mm), "custom")


def _with_height(figure: FigureSpec, height: float | None) -> FigureSpec:
    return replace(figure, height_mm=height if height and height >= _AUTOMATIC_HEIGHT + 1 else None)


def _fill_fonts(form: Form, installed: list[str]) -> None:
    fonts = {"": "Arial, or the nearest"} | {name: name for name in installed}

    def offer(figure: FigureSpec) -> None:
        font = figure.style.font
        choice.offer(fonts | {font: fonts.get(font, f"{font} (not installed)")})

    form.follow(offer)
    choice = form.choice("Font", within("style", "font"), fonts)
    form.number(of_figure("font_size"), size_box("Font size"))
    form.heading("Sizes that may differ")
    for name, label in _SIZES.items():
        add_size(form, label, name)


def _fill_look(form: Form) -> None:
    state = form.state
    width = width_box("Curves’ width")
    form.number(within("style", "line_width"), width, lambda figure: figure.usual_line_width)
    form.tick("Greyscale", of_figure("grey"))
    form.tick("Horizontal grid lines", within("style", "grid_y"))
    form.tick("Vertical grid lines", within("style", "grid_x"))
    form.heading("Also on the Curves page")
    form.tick("Mark the cutoff", within("look", "mark_cutoff"))
    form.tick("Label cutoffs", within("look", "label_cutoffs"))
    form.tick("Shade the area", within("look", "shade_area"))
    bands = check("Confidence bands", lambda _: state.toggle_bands())
    form.add("Confidence bands", bands, wide=True)
    form.follow(lambda _: bands.setChecked(state.spec.get(BANDS)))
    form.tick("Axes in percent", within("look", "percent"))
    form.tick("“True positive rate”", within("look", "rates"))


def _fill_names(form: Form) -> None:
    for name in nameable(form.state):
        _add_name(form, name)
    form.remark("These hold in every figure and report, and leave the data as they are.")


def nameable(state: State) -> list[str]:
    """The scores, the outcome and its classes."""
    analysis = state.analysis
    assert analysis is not None
    cohort = analysis.cohort
    sides = (cohort.positive_name, cohort.negative_name)
    levels = cohort.positive_levels + cohort.negative_levels
    scores = (marker.column.name for marker in analysis.markers)
    classes = levels if analysis.spec.get(CLASSES) else sides
    return list(dict.fromkeys((*scores, cohort.outcome, *classes)))


def _add_name(form: Form, name: str) -> None:
    state = form.state
    field = form.add(elide(name, 16), TextField(name))
    field.textEdited.connect(lambda text: state.change_names({name: text}, field.gesture))
    form.follow(lambda _: field.put(dict(state.shown_project().names).get(name, "")))
