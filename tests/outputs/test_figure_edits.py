"""A figure's edits in the saved SVG, and what they stay with when the analysis changes."""

import json
import zipfile
from dataclasses import replace

import pytest

import roc_app
from roc_app.core.charts.scene import Scene
from roc_app.core.figure_edits import Edit, Kind, Part, Style
from roc_app.core.figure_spec import FigureSpec
from roc_app.core.figure_styles import ReusableStyle
from roc_app.core.steps.naming.columns import Rename
from roc_app.errors import InputError
from roc_app.output.figure import preview_figure, render_figure
from roc_app.storage.project import open_project, save_project
from tests.outputs.reading import read_figure
from tests.outputs.studies import TABLE

ROC = FigureSpec(panels=("roc",))
RISK = Part(Kind.SERIES, "SCORE", "risk")


def study(**choices):
    usual = {"outcome": "ill", "positive": "yes", "score": "risk", "resampling": "never"}
    return roc_app.analyze(TABLE.drop(columns="unit"), **usual | choices)


def scene(**choices):
    return Scene(study(**choices)._findings)


def part(of, figure, title):
    parts = preview_figure(of, figure, (200, 200)).parts
    return next(listed.part for listed in parts if listed.title.startswith(title))


def text(of, figure):
    return "\n".join(read_figure(render_figure(of, figure, "svg")))


@pytest.mark.parametrize("choice", [{"rule": "sensitivity=0.95"}, {"cutoff": "0.2"}])
def test_best_j_prints_unasked_only_under_youdens_rule(choice):
    assert "best J" in text(scene(), ROC)
    other = scene(**choice)
    assert "Youden" not in text(other, ROC)
    assert "best J" not in text(other, ROC)
    asked = text(other, ROC.edited(part(other, ROC, "Best Youden"), shown=True))
    assert "best J" in asked
    assert "Diamond: the best Youden" in asked


def test_a_label_keeps_its_edit_when_its_text_changes():
    figure = replace(ROC, caption=False)
    figure = figure.edited(part(scene(), figure, "Label “≥"), shown=False)
    assert "≥" not in text(scene(cutoff="0.2"), figure)
    zoned = text(scene(cutoff="0.2", zones="0.3,0.6"), figure)
    assert ("0.2\n" in zoned.replace("| 0.2", ""), "0.3" in zoned) == (False, True)


def test_a_colour_follows_its_score_and_greyscale_overrides_it():
    figure = ROC.edited(RISK, colour="#123456", text="Model")
    second = scene(score=["low", "risk"], lower="low")
    assert b"#123456" in render_figure(second, figure, "svg")
    assert "Model: AUC" in text(second, figure)
    assert b"#123456" not in render_figure(scene(score="low", lower="low"), figure, "svg")
    assert b"#123456" not in render_figure(second, replace(figure, grey=True), "svg")


def test_edits_follow_a_renamed_column():
    project = study()._project.with_figure(ROC.edited(RISK, colour="#123456"))
    (edit,) = project.with_steps([Rename("risk", "chance")]).figure.edits
    assert edit == Edit(replace(RISK, name="chance"), colour="#123456")


def test_a_subgroups_name_does_not_pass_to_another_columns_level():
    figure = FigureSpec(panels=("subgroups",))
    by_part = scene(group="part")
    parts = preview_figure(by_part, figure, (200, 200)).parts
    first = next(listed.part for listed in parts if listed.part.kind is Kind.SERIES)
    figure = figure.edited(first, text="First quarter")
    assert "First quarter: AUC" in text(by_part, figure)
    assert "First quarter" not in text(scene(group="who"), figure)


def test_a_range_is_in_the_scores_units_and_stays_with_that_score():
    figure = FigureSpec(panels=("distribution",))
    figure = replace(figure, look=replace(figure.look, log_axis=True))
    big = scene(score="big")
    figure = figure.edited(part(big, figure, "X axis"), low=90, high=1100, text="Size")
    assert text(big, figure).splitlines()[0].endswith("Size")
    assert text(big, figure).startswith("100 | ")
    assert "Size" not in text(scene(), figure)


def test_a_range_holds_when_the_axis_turns_to_percent():
    figure = ROC.edited(part(scene(), ROC, "Y axis"), low=0.5, step=0.125)
    assert "0.500 | 0.625 | 0.750 | 0.875 | 1.000" in text(scene(), figure)
    in_percent = replace(figure, look=replace(figure.look, percent=True))
    assert "50.0 | 62.5 | 75.0 | 87.5 | 100.0" in text(scene(), in_percent)


def test_numbers_at_risk_keep_to_their_ticks():
    figure = FigureSpec(panels=("survival",))
    followed = scene(time="years", horizon=4)
    whole = text(followed, figure).splitlines()
    cut = text(followed, figure.edited(part(followed, figure, "X axis"), low=2)).splitlines()

    def first_row(lines):
        ticks = lines[0].split(" | ")[:-1]
        start = lines.index("Number at risk") + 2
        return dict(zip(ticks, lines[start:], strict=False))

    assert "0" not in first_row(cut)
    assert 1 < len(first_row(cut)) < len(first_row(whole))
    assert first_row(cut).items() < first_row(whole).items()


def test_an_absent_font_gives_the_usual_figure_and_is_kept(tmp_path):
    figure = replace(ROC, style=Style(font="No Such Font: 12-bold"))
    save_project(study()._project.with_figure(figure), tmp_path / "p.rocproj")
    assert open_project(tmp_path / "p.rocproj").figure == figure
    assert render_figure(scene(), figure, "svg") == render_figure(scene(), ROC, "svg")


@pytest.mark.parametrize("damage", [{"colour": "red;"}, {"dash": 99}, {"position": [1]}])
def test_a_damaged_edit_is_refused(tmp_path, damage):
    save_project(study()._project.with_figure(ROC.edited(RISK, width=2)), tmp_path / "p.rocproj")
    with (
        zipfile.ZipFile(tmp_path / "p.rocproj") as good,
        zipfile.ZipFile(tmp_path / "bad.rocproj", "w") as bad,
    ):
        for name in good.namelist():
            content = good.read(name)
            if name.endswith(".json"):
                saved = json.loads(content)
                saved["choices"]["analyses"][0]["figures"]["specs"][0]["edits"][0] |= damage
                content = json.dumps(saved)
            bad.writestr(name, content)
    with pytest.raises(InputError, match=r"damaged|colour"):
        open_project(tmp_path / "bad.rocproj")


def test_a_style_gives_a_pen_by_name_first_and_then_in_order():
    first, second, third = (replace(RISK, name=name) for name in "abc")
    source = ROC.edited(first, colour="#111111", text="A").edited(second, colour="#222222")
    styled = ReusableStyle.of(source, [first, second]).applied_to(ROC, [third, first])
    assert styled.edits == (Edit(third, colour="#222222"), Edit(first, colour="#111111"))


@pytest.mark.parametrize("choices", [{"group": "site"}, {"time": "years", "horizon": 4}])
def test_an_axis_takes_a_range_only_where_its_ticks_are_its_own_numbers(choices):
    """New ticks are worked out from their places, which would be wrong for counts on two scales."""
    shown = scene(score=["risk", "big"], **choices)
    shown = replace(shown, look=replace(shown.look, percent=True, log_axis=True))
    charts = [kind.build(shown) for kind in shown.chart_kinds.values()]
    axes = [axis for chart in charts for axis in (chart.x, chart.y) if not axis.has_names]
    ticks = [(axis, *tick) for axis in axes for tick in axis.ticks or ()]
    assert len(ticks) > 50
    for axis, place, printed in ticks:
        assert float(printed) == pytest.approx(axis.value_at(place) * axis.per_unit), axis.label
