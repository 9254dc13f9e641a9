"""The controls of each kind of part."""

from collections.abc import Sequence

from roc_app.core.charts.description import Axis
from roc_app.core.charts.editing import MOST_TICKS, edited_range, is_drawable
from roc_app.core.charts.palette import LIGHT
from roc_app.core.charts.parts import CAPTION, Listed, edited_colour
from roc_app.core.figure_edits import Dash, Edit, Kind, Part, Place
from roc_app.core.figure_spec import FigureSpec
from roc_app.core.formats import elide
from roc_app.core.steps.editing.conditions import typed_number
from roc_app.errors import InputError
from roc_app.gui.figure_page.colour_choice import ColourChoice
from roc_app.gui.figure_page.figure_forms import add_size, width_box
from roc_app.gui.figure_page.form import Form, Value, of_figure, of_part, within


def shown_title(listed: Listed, figure: FigureSpec) -> str:
    """A series that was renamed goes by its new name."""
    is_series = listed.part.kind is Kind.SERIES
    return (figure.edit_of(listed.part).text or listed.title) if is_series else listed.title


def visibility(listed: Listed) -> Value | None:
    """Whether the part is shown. None for one that is always there."""
    part, usually = listed.part, listed.is_usually_shown
    if part.kind in (Kind.TITLE, Kind.SERIES, Kind.AXIS):
        return None
    if part == CAPTION:
        return of_figure("caption")
    return Value(
        lambda figure: figure.shows(part, usually=usually),
        lambda figure, shown: figure.edited(part, shown=None if shown == usually else shown),
    )


def fill_part(form: Form, listed: Listed, entries: Sequence[Listed]) -> None:
    """`entries` are those of its panel's legend."""
    if shown := visibility(listed):
        form.tick("Show it", shown)
    match listed.part.kind:
        case Kind.TITLE:
            form.text("Title", of_figure("title"), "none")
            add_size(form, "Size", "title_size")
        case Kind.LETTERS:
            add_size(form, "Size", "title_size")
        case Kind.CAPTION:
            add_size(form, "Size", "caption_size")
        case Kind.SERIES:
            _fill_series(form, listed)
        case Kind.MARK:
            _add_pen(form, listed)
        case Kind.AXIS:
            _fill_axis(form, listed)
        case Kind.LEGEND:
            _fill_legend(form, listed.part, entries)
        case _:
            _fill_label(form, listed)


def _fill_series(form: Form, listed: Listed) -> None:
    if listed.has_name:
        form.text("Name", of_part(listed.part, "text"), listed.title)
    _add_pen(form, listed)


def _fill_label(form: Form, listed: Listed) -> None:
    _add_pen(form, listed)
    form.values.append(of_part(listed.part, "position"))
    form.heading("Every label")
    add_size(form, "Size", "label_size")


def _add_pen(form: Form, listed: Listed) -> None:
    part, ink = listed.part, listed.ink
    assert ink is not None
    colour = of_part(part, "colour")
    choice = form.add("Colour", ColourChoice())
    choice.chosen.connect(lambda new: form.change(colour, new))
    form.values.append(colour)

    def show(figure: FigureSpec) -> None:
        choice.put(edited_colour(figure, ink, part) or LIGHT.colour(ink))
        choice.setEnabled(not figure.grey)
        choice.setToolTip("The figure is in greyscale." if figure.grey else "")

    def usual_width(figure: FigureSpec) -> float:
        if part.kind is Kind.SERIES:
            return figure.style.line_width or figure.usual_line_width
        return (listed.width or 0) * figure.line_scale

    form.follow(show)
    if listed.width is not None:
        form.number(of_part(part, "width"), width_box("Width"), usual_width)
        dashes = {dash: dash.name.replace("_", " ").capitalize() for dash in Dash}
        form.choice("Dash", of_part(part, "dash"), {None: "Automatic", **dashes})


def _fill_legend(form: Form, part: Part, entries: Sequence[Listed]) -> None:
    def read_place(figure: FigureSpec) -> object:
        edit = figure.edit_of(part)
        return edit.position or edit.place

    place = Value(read_place, lambda figure, new: figure.edited(part, place=new, position=None))
    places = {one: one.value.capitalize() for one in Place}
    choice = form.choice("Place", place, {None: "Automatic", **places})
    choice.setPlaceholderText("Where it was dragged")
    add_size(form, "Size", "legend_size")
    form.tick("With the statistic", of_part(part, "statistic"))
    form.tick("With its interval", of_part(part, "interval"))
    form.follow(
        lambda figure: form.controls["With its interval"].setEnabled(figure.edit_of(part).statistic)
    )
    if entries:
        form.heading("Entries")
    for entry in entries:
        if shown := visibility(entry):
            form.tick(elide(entry.title, 34), shown)


def _fill_axis(form: Form, listed: Listed) -> None:
    part, axis = listed.part, listed.axis
    assert axis is not None
    form.text("Title", of_part(part, "text"), axis.label)
    if not axis.has_names:
        for label, name, place in (("From", "low", axis.low), ("To", "high", axis.high)):
            usual = f"{axis.value_at(place) * axis.per_unit:.4g}"
            form.entry(label, _typed(part, name, axis), usual)
        if listed.has_free_ticks and axis.knee is None:
            form.entry("A tick every", _typed(part, "step", axis), "automatic")
    form.heading("In every panel")
    form.tick("Grid lines", within("style", "grid_x" if listed.is_across else "grid_y"))
    add_size(form, "Title’s size", "axis_size")
    add_size(form, "Ticks’ size", "tick_size")


def _typed(part: Part, name: str, axis: Axis) -> Value:
    """One of an axis's numbers, as its ticks would print it."""

    def read(figure: FigureSpec) -> str:
        number = getattr(figure.edit_of(part), name)
        return "" if number is None else f"{number * axis.per_unit:.12g}"

    def write(figure: FigureSpec, text: str) -> FigureSpec:
        if not text.strip():
            return figure.edited(part, **{name: None})
        number = typed_number(text.rstrip("% ")).value
        figure = figure.edited(part, **{name: number / axis.per_unit})
        _check_axis(axis, figure.edit_of(part))
        return figure

    return Value(read, write)


def _check_axis(axis: Axis, edit: Edit) -> None:
    low, high = edited_range(axis, edit)
    if not is_drawable(low, high):
        raise InputError("The axis must end above where it starts.")
    if edit.step and (high - low) / edit.step > MOST_TICKS:
        raise InputError(f"That would make more than {MOST_TICKS} ticks. Take a larger step.")
