"""The controls of the figure as a whole."""

from dataclasses import replace

from roc_app.core.figure_spec import PRESETS, FigureSpec
from roc_app.core.formats import elide
from roc_app.features.bands import BANDS
from roc_app.features.classes import CLASSES
from roc_app.gui.figure_page.form import Form, TextField, Value, of_figure, within
from roc_app.gui.figure_page.panel_list import PanelList
from roc_app.gui.widgets import Number, check

# The height box shows "automatic" at this value, which is one under the least that is allowed.
_AUTOMATIC_HEIGHT = 39


def fill_layout(form: Form) -> None:
    form.add("Panels", PanelList(form), wide=True)
    form.heading("Size")
    sizes = {None: "To fit the panels"} | {key: preset.name for key, preset in PRESETS.items()}
    form.choice("Preset", Value(_preset_of, FigureSpec.at_preset), sizes).setPlaceholderText(
        "Custom"
    )
    width = Value(lambda figure: figure.width, of_figure("width_mm").write)
    form.number(width, Number("Width", 40, 1000, decimals=1, suffix=" mm", step=5))
    height = Value(lambda figure: figure.height_mm or _AUTOMATIC_HEIGHT, _with_height)
    box = Number("Height", _AUTOMATIC_HEIGHT, 1000, decimals=1, suffix=" mm", step=5)
    form.number(height, box).setSpecialValueText("automatic")
    dpi = Value(lambda figure: figure.dpi, lambda figure, new: replace(figure, dpi=int(new)))
    form.number(dpi, Number("Resolution", 20, 2400, decimals=0, suffix=" dpi", step=50))


def _preset_of(figure: FigureSpec) -> str | None:
    presets: dict[object, str | None] = {(None, None): None}
    presets |= {(preset.width_mm, preset.height_mm): key for key, preset in PRESETS.items()}
    return presets.get((figure.width_mm, figure.height_mm), "custom")


def _with_height(figure: FigureSpec, height: float) -> FigureSpec:
    return replace(figure, height_mm=height if height >= _AUTOMATIC_HEIGHT + 1 else None)


def fill_look(form: Form) -> None:
    state = form.state
    size = Number("Font size", 4, 48, decimals=1, suffix=" pt", step=0.5)
    form.number(of_figure("font_size"), size)
    form.text("Title", of_figure("title"), "none")
    form.tick("Mark the cutoff", within("look", "mark_cutoff"))
    form.tick("Label cutoffs", within("look", "label_cutoffs"))
    bands = check("Confidence bands", lambda _: state.toggle_bands())
    form.add("Confidence bands", bands, wide=True)
    form.follow(lambda _: bands.setChecked(state.spec.get(BANDS)))
    form.tick("Shade the area", within("look", "shade_area"))
    form.tick("Axes in percent", within("look", "percent"))
    form.tick("“True positive rate”", within("look", "rates"))
    form.tick("Greyscale", of_figure("grey"))
    form.tick("Caption", of_figure("caption"))


def fill_names(form: Form) -> None:
    analysis = form.state.analysis
    assert analysis is not None
    cohort = analysis.cohort
    sides = (cohort.positive_name, cohort.negative_name)
    levels = cohort.positive_levels + cohort.negative_levels
    scores = (marker.column.name for marker in analysis.markers)
    classes = levels if analysis.spec.get(CLASSES) else sides
    for name in dict.fromkeys((*scores, cohort.outcome, *classes)):
        _add_name(form, name)
    form.remark("These hold in every figure and report, and leave the data as they are.")


def _add_name(form: Form, name: str) -> None:
    state = form.state
    field = form.add(elide(name, 16), TextField(name))
    field.textEdited.connect(lambda text: state.change_names({name: text}, field.gesture))
    form.follow(lambda _: field.put(dict(state.shown_project().names).get(name, "")))
