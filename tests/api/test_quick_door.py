import dataclasses
import re
import shutil
import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path

import matplotlib
import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from matplotlib.figure import Figure

from roc_app import InputError, compare, compare_unpaired, evaluate
from roc_app.stats.measures import MEASURES
from tests.stats.results import of_one_score, of_several_scores, parts, risks
from tests.support import PAD

ROOT = Path(__file__).parents[2]
Y, RISKS = risks(300)
ODD_NAME = '_<b>cost</b> in $ & "$^"'


@pytest.fixture
def result():
    return evaluate(Y, RISKS[0], replicates=100)


@pytest.fixture
def scores():
    return compare(Y, {"a": RISKS[0], "b": RISKS[1], ODD_NAME: -RISKS[2]}, lower=[ODD_NAME])


@pytest.fixture
def ax():
    return Figure().subplots()


def html_text(result):
    """The pieces of text that a browser would show."""
    pieces = []
    parser = HTMLParser()
    parser.handle_data = pieces.append
    parser.feed(result._repr_html_())
    return pieces


def test_the_manuals_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(PAD.parent, tmp_path / "examples"))
    matplotlib.use("agg")
    manual = (ROOT / "docs/python.md").read_text("utf-8")
    names = {}
    for block in re.findall(r"```python\n(.*?)```", manual, re.S):
        exec(block, names)
    pyplot.close("all")
    assert names["cutoff"].sensitivity.value >= 0.9
    assert Path("roc.png").read_bytes().startswith(b"\x89PNG")


def test_numbers_reprs_and_html_load_nothing_heavy():
    code = (
        "import sys, roc_app; r = roc_app.evaluate([0, 1, 0, 1], [0, 1, 2, 3]);"
        "repr(r), r.cutoff().ppv, r._repr_html_(), r.cutoff()._repr_html_();"
        "print(sorted({'PySide6', 'pandas', 'matplotlib', 'scipy'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True) == "[]\n"


def test_an_estimate_formats_and_converts_as_its_value():
    result = evaluate([0, 1, 0, 1], [0, 1, 2, 3])
    assert (f"{result.auc:.3f}", f"{result.auc:.0%}", float(result.auc)) == ("0.750", "75%", 0.75)
    assert f"{result.auc}" == repr(result.auc)
    undefined = result.cutoff(None).ppv
    assert f"{undefined:.3f}" == "undefined"
    with pytest.raises(ValueError, match="no positive results"):
        float(undefined)


def test_every_repr_is_one_short_line(result, scores):
    many = compare(Y, {f"gene {index}": RISKS[0] for index in range(500)})
    weighted = evaluate(Y, RISKS[0], sampling_weights=RISKS[1])
    found = [result, result.curve, result.cutoff(), result.cutoff().optimum]
    found += [scores, many, many.ranking(), weighted, weighted.cutoff()]
    nested = parts([of_one_score(result), of_several_scores(scores)])
    found += [part for _path, part in nested if dataclasses.is_dataclass(part)]
    for part in found:
        assert re.fullmatch(r"\w+\([^\[\n]{1,160}\)", repr(part))


def test_the_frame_is_the_roc_table(result):
    table = result.to_frame(intervals=True)
    assert table.cutoff.tolist() == result.thresholds.tolist()
    row = table.iloc[100]
    cutoff = result.cutoff(row.cutoff)
    assert [row.tp, row.fp, row.fn, row.tn] == [cutoff.tp, cutoff.fp, cutoff.fn, cutoff.tn]
    for key in MEASURES:
        estimate = cutoff.estimate(key)
        expected = pytest.approx([estimate.value, estimate.low, estimate.high])
        assert row[[key, f"{key}_low", f"{key}_high"]].tolist() == expected
        assert cutoff.to_frame().loc[key, ["value", "low", "high"]].tolist() == expected
    assert np.isnan(table.lr_positive[0])
    assert "ppv_low" not in result.to_frame()


def test_a_frame_can_be_edited_without_changing_the_result(result):
    table = result.to_frame()
    table.loc[0, "tp"] = -1
    assert result.tp[0] >= 0


def test_pairs_and_rankings_carry_names(scores):
    pairs = scores.pairs(reference="a", margin=0.1)
    assert [(pair.a, pair.b) for pair in pairs] == [("b", "a"), (ODD_NAME, "a")]
    frame = pairs.to_frame()
    assert frame.a.tolist() == ["b", ODD_NAME]
    assert frame.low.tolist() == [pair.difference.low for pair in pairs]
    assert frame.noninferior.tolist() == [pair.noninferior for pair in pairs]
    ranked = scores.ranking().to_frame()
    assert ranked.auc.is_monotonic_decreasing
    assert ranked.auc.tolist() == pytest.approx([scores[name].auc.value for name in ranked.score])
    by_score = scores.to_frame().set_index("score")
    assert by_score.loc["b"].tp.tolist() == scores["b"].tp.tolist()


def test_unpaired_results_are_named_by_a_dict_or_by_position():
    first, second = evaluate(Y[:150], RISKS[0][:150]), evaluate(Y[150:], RISKS[0][150:])
    (named,) = compare_unpaired({"women": first, "men": second})
    (plain,) = compare_unpaired([first, second])
    assert (named.a, named.b, plain.a, plain.b, named.p) == ("women", "men", 0, 1, plain.p)
    assert compare_unpaired([first]).to_frame().empty


def test_html_shows_the_numbers_and_keeps_names_as_text(result, scores):
    assert f"{result.auc.low:.3f} to {result.auc.high:.3f}" in html_text(result)
    assert f"{result.cutoff().ppv:.1%}" in html_text(result.cutoff())
    assert "no positive results" in html_text(result.cutoff(None))
    for shown in (scores, scores.pairs(), scores.ranking()):
        assert ODD_NAME in html_text(shown)


def test_a_score_without_values_is_undefined_in_tables():
    scores = compare(Y, pd.DataFrame({"a": RISKS[0], "empty": np.nan}))
    assert "undefined" in html_text(scores)
    assert scores.pairs().to_frame().difference.isna().all()
    with pytest.raises(InputError, match="“empty”"):
        scores.to_frame()


def test_the_areas_under_the_plotted_lines_are_the_results(result, ax):
    assert result.plot(ax) is ax
    x, y = ax.lines[0].get_data()
    assert np.trapezoid(y, x) == pytest.approx(result.auc.value)
    ax.clear()
    x, y = result.plot(ax, kind="pr").lines[0].get_path().vertices.T
    assert np.trapezoid(y, x) == pytest.approx(result.average_precision.value)
    with pytest.raises(InputError, match="'roc' or 'pr'"):
        result.plot(ax, kind="lift")


def test_a_plot_of_several_scores_names_each_as_written(scores, ax):
    scores.plot(ax).figure.draw_without_rendering()
    labels = [text.get_text().replace(r"\$", "$") for text in ax.get_legend().get_texts()]
    assert labels == [f"AUC {scores[name].auc:.3f}: {name}" for name in scores]
