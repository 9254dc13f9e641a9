"""The colours are measured, as colour-blind readers too would see them."""

import pytest

from roc_app.core.charts.description import Line, Role, Series, SeriesDash
from roc_app.core.charts.palette import DARK, GREY, LIGHT
from roc_app.features.subgroups.groups import MAX_GROUPS
from tests.core.colour_vision import VISIONS, contrasts, distances, least_distance

in_colour = pytest.mark.parametrize("palette", [LIGHT, DARK], ids=["light", "dark"])
in_each = pytest.mark.parametrize("palette", [LIGHT, DARK, GREY], ids=["light", "dark", "grey"])


def styles(palette, role, count):
    lines = [Line([], [], Series(role, number, ""), SeriesDash()) for number in range(count)]
    return [(palette.colour(line.ink), palette.dashes(line)) for line in lines]


def test_the_measurements_give_known_values():
    assert contrasts(["#000000", "#767676"], "#ffffff") == pytest.approx([21, 4.54], abs=0.01)
    assert least_distance(["#000000", "#ffffff"], "normal") == pytest.approx(100, abs=0.01)
    # Matplotlib's orange and green, and its red and green, are known to be confused.
    assert least_distance(["#ff7f0e", "#2ca02c"], "protanopia") < 4
    assert least_distance(["#d62728", "#2ca02c"], "deuteranopia") < 5
    assert least_distance(["#ff7f0e", "#2ca02c", "#d62728"], "normal") > 15


@in_colour
@pytest.mark.parametrize("role", Role)
@pytest.mark.parametrize("vision", VISIONS)
def test_the_colours_of_a_role_stay_apart(palette, role, vision):
    assert least_distance(palette.colours_of(role), vision) > (12 if vision == "normal" else 7)


@in_each
@pytest.mark.parametrize("role", Role)
def test_every_colour_stands_out_from_the_paper(palette, role):
    assert contrasts(palette.colours_of(role), palette.paper).min() >= 3


@in_each
def test_no_colour_has_two_roles(palette):
    colours = [colour for role in Role for colour in palette.colours_of(role)]
    assert len(set(colours)) == len(colours)


@in_colour
def test_scores_subgroups_and_classes_look_different(palette):
    classes = [palette.positive, palette.negative]
    assert distances(classes, palette.scores + palette.groups).min() > 8
    assert distances(palette.scores, palette.groups).min() > 8
    assert min(least_distance(classes, vision) for vision in VISIONS) > 12


@in_colour
def test_lines_are_solid_until_the_colours_run_out(palette):
    assert [bool(dashes) for _, dashes in styles(palette, Role.SCORE, 11)] == [False] * 10 + [True]
    assert len(set(styles(palette, Role.GROUP, MAX_GROUPS))) == MAX_GROUPS


@pytest.mark.parametrize("role", Role)
def test_in_grey_dashes_tell_series_apart(role):
    assert len({dashes for _, dashes in styles(GREY, role, 5)}) == 5
    assert len(set(styles(GREY, role, 15))) == 15
