"""Three or more classes: the figures against scikit-learn, and what leads each output."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import roc_app
from roc_app.stats.design import Independent
from roc_app.stats.multiclass import multiclass_auc, sort_each
from roc_app.stats.multiclass.averages import macro_average, micro_average
from roc_app.stats.settings import Settings
from tests.outputs.reading import Table, read_figure, read_word, read_workbook

SKLEARN = json.loads((Path(__file__).parents[1] / "reference" / "classes.json").read_text())
DATA = pd.DataFrame(SKLEARN["data"])
DATA["site"] = np.where(DATA.index % 2, "South", "North")
NAMES = sorted(set(DATA.diagnosis))
COLUMNS = [f"p_{name}" for name in NAMES]


def study(data=DATA, names=NAMES, **options):
    classes = {name: f"p_{name}" for name in names}
    return roc_app.analyze(data, outcome="diagnosis", replicates=100, classes=classes, **options)


def results(data=DATA, names=NAMES, **options):
    return study(data, names, **options).to_dict()["multiclass"]


def saved(found, path):
    found.save(path)
    return path.read_bytes()


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        ("plain", {}),
        ("plain", {"prevalence": 0.01}),
        ("weighted", {"weight": "weight"}),
        ("weighted", {"sampling_weight": "weight"}),
    ],
)
def test_every_figure_is_scikit_learns(kind, options):
    found, known = results(**options), SKLEARN[kind]
    assert found["confusion"] == known["confusion"]
    for key, value in known["overall"].items():
        assert found[key]["value"] == pytest.approx(value), key
        assert found[key]["low"] < value < found[key]["high"], key
    for key, values in known["each"].items():
        assert [each[key]["value"] for each in found["classes"]] == pytest.approx(values), key
    if kind == "plain":
        assert found["hand_till_auc"]["value"] == pytest.approx(SKLEARN["hand_till"])


def test_counts_give_the_intervals_of_repeated_rows():
    counted, repeated = results(weight="weight"), results(DATA.loc[DATA.index.repeat(DATA.weight)])
    assert counted["tied"] == repeated["tied"]
    for key in SKLEARN["weighted"]["overall"]:
        assert counted[key] == pytest.approx(repeated[key]), key


def test_copies_of_a_patient_do_not_narrow_the_intervals():
    once = DATA.assign(batch=DATA.index)
    plain, copied = results(), results(pd.concat([once] * 4), cluster="batch")
    for key in SKLEARN["plain"]["overall"]:
        width = plain[key]["high"] - plain[key]["low"]
        assert copied[key]["high"] - copied[key]["low"] == pytest.approx(width, rel=0.15), key


def test_each_averaged_curve_has_the_area_in_its_legend():
    inputs = (DATA.diagnosis.map(NAMES.index).to_numpy(), sort_each(DATA[COLUMNS].to_numpy().T))
    how = (Independent(), Settings())
    macro = macro_average(*inputs, multiclass_auc(*inputs, *how).macro, *how)
    for average in (macro, micro_average(*inputs, *how)):
        for (x, y), area in ((average.roc, average.auc), (average.pr, average.average_precision)):
            assert np.trapezoid(y, x) == pytest.approx(area.value, abs=1e-12)


def test_a_tie_goes_to_the_first_class_listed():
    backwards = DATA[COLUMNS[::-1]]
    expected = pd.crosstab(DATA.diagnosis, backwards.idxmax(axis=1)).to_numpy()[::-1, ::-1]
    found = results(names=NAMES[::-1])
    assert found["confusion"] == expected.tolist()
    assert found["tied"] == (backwards.eq(backwards.max(axis=1), axis=0).sum(axis=1) > 1).sum() > 0


def test_a_class_that_is_never_predicted_has_no_ppv():
    first, *_ = results(DATA.assign(p_carcinoma=DATA.p_carcinoma / 10))["classes"]
    assert (first["sensitivity"]["value"], first["ppv"]["value"]) == (0, None)


@pytest.mark.parametrize(
    "rescale", [lambda p: 100 * p, lambda p: 20 * p, lambda p: np.log(p + 1e-6)]
)
def test_percents_votes_and_logarithms_are_on_one_scale(rescale):
    data = DATA.assign(**rescale(DATA[COLUMNS]))
    assert results(data)["confusion"] == SKLEARN["plain"]["confusion"]


def test_columns_on_different_scales_have_no_matrix_and_no_micro_average():
    mixed = study(DATA.assign(p_nevus=100 * DATA.p_nevus))
    found = mixed.to_dict()["multiclass"]
    assert found["confusion"] is None
    assert not {"micro_auc", "accuracy", "kappa"} & set(found)
    assert found["macro_auc"] == results()["macro_auc"]
    assert any("not probabilities on one scale" in notice for notice in mixed.notices)


def test_logits_need_the_users_word():
    logits = DATA.assign(**DATA[COLUMNS].add(DATA.weight, axis=0))
    assert results(logits)["confusion"] is None
    assert results(logits, same_scale=True)["confusion"] == SKLEARN["plain"]["confusion"]


def test_the_validation_data_lead_every_output(tmp_path):
    found = study(validate_rows="site=South")
    south = results(DATA[DATA.site == "South"])
    assert found.to_dict()["validation_multiclass"]["confusion"] == south["confusion"]
    auc = f"{south['macro_auc']['value']:.3f}"
    assert f"Macro-averaged AUC {auc}" in found.summary()
    texts = [b for b in read_word(saved(found, tmp_path / "a.docx")) if isinstance(b, str)]
    assert texts[0] == "# Telling apart 4 classes of diagnosis"
    assert f"The macro-averaged AUC is {auc}" in texts[1]
    assert texts[texts.index("# Methods") + 1].startswith("Each of the 4 classes")
    assert texts[texts.index("# Results") + 1].startswith("In the validation data, the 4 classes")
    legend = read_figure(saved(found, tmp_path / "a.svg"))
    assert any(text.startswith(f"Macro average: AUC {auc}") for text in legend)
    blocks = read_workbook(saved(found, tmp_path / "a.xlsx"))
    matrix = blocks[blocks.index("# Confusion matrix, validation") + 1]
    assert [list(row[1:-1]) for row in matrix.rows[1:-1]] == south["confusion"]
    headings, *rows = blocks[blocks.index("# Rows") + 1].rows
    predicted = [row[list(headings).index("Highest-scoring class")] for row in rows]
    assert predicted == DATA[COLUMNS].idxmax(axis=1).str.removeprefix("p_").tolist()


def test_validation_data_that_lack_a_class_say_so():
    data = DATA[(DATA.site == "North") | (DATA.diagnosis != "nevus")]
    notices = study(data, validate_rows="site=South").notices
    assert any("could not be judged in the validation data" in text for text in notices)


def test_a_large_matrix_comes_in_parts_that_fit_a_page(tmp_path):
    names = [f"a_long_name_{letter}" for letter in "abcdefghijkl"]
    scores = np.random.default_rng(0).dirichlet(np.ones(12), 240)
    data = pd.DataFrame(scores, columns=names).add_prefix("p_").assign(diagnosis=names * 20)
    found = study(data, names)
    blocks = read_word(saved(found, tmp_path / "a.docx"))
    parts = [b for b in blocks if isinstance(b, Table) and b.rows[0][0].startswith("Actual")]
    assert [len(part.rows[0]) for part in parts] == [11, 4]
    cells = np.hstack([np.array(part.rows)[1:, 1:].astype(int) for part in parts])
    assert cells[:-1, :-1].tolist() == found.to_dict()["multiclass"]["confusion"]
    assert cells[-1, -1] == 240
