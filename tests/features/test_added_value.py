"""Several models in one analysis, and what one adds to another."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

import roc_app
from benchmarks.coverage import added_value as simulated
from roc_app import InputError
from tests.features.fitting_data import AT_4_YEARS, DATA, SURVEY, results, study, words

R = json.loads((Path(__file__).parents[1] / "reference/added_value.json").read_text("utf-8"))
MODELS = {"base": ["z"], "full": ["z", "x", "site"]}
PLAIN = {"model": MODELS, "cluster": "none"}


def gain(frame=DATA, **options):
    (found,) = results(frame, **PLAIN | options)["model_comparisons"]
    return found


def by_class(data):
    parts = (data, data["positives"], data["negatives"])
    return np.array([[part["value"], part["se"]] for part in parts])


def test_the_test_the_idi_and_the_nri_equal_r():
    found = gain(apparent=True, risk_categories=[0.3, 0.5])
    assert (found["a"], found["b"], found["test"]) == ("base", "full", "likelihood_ratio")
    assert [found[key] for key in ("chi_square", "df", "p")] == pytest.approx(R["likelihood_ratio"])
    assert by_class(found["idi"])[0] == pytest.approx(R["idi"])
    for key in ("continuous_nri", "category_nri"):
        assert by_class(found[key]) == pytest.approx(np.array(R[key]))


def test_under_a_design_it_is_walds_test_with_weighted_descriptions():
    found = gain(apparent=True, **SURVEY)
    assert [found["idi"]["value"], found["idi"]["se"]] == pytest.approx(R["survey_idi"], rel=0.08)
    assert found["idi"]["value"] == pytest.approx(R["survey_idi"][0])
    # The correction for leverage makes it a little smaller than survey's.
    assert 0.8 * R["survey_wald"] < found["chi_square"] < R["survey_wald"]
    assert (found["test"], found["df"]) == ("wald", 3)


@pytest.mark.parametrize("design", [SURVEY, AT_4_YEARS | {"cluster": "none"}, {"penalty": "firth"}])
def test_the_test_of_one_term_is_that_of_its_coefficient(design):
    data = results(**PLAIN | {"model": {"a": ["z"], "b": ["x", "z"]}} | design)
    expected = data["models"][1]["coefficients"]["x"]["p"]
    assert data["model_comparisons"][0]["p"] == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize("validation", [{}, {"validate_rows": "region=0"}])
def test_descriptions_are_of_risks_out_of_sample(validation):
    found = study(**PLAIN | validation, net_benefit=[0.4], risk_categories=[0.4])
    analysis = found._findings.analysis.leading
    before, after = (marker.values for marker in analysis.markers)
    ill = analysis.cohort.positive
    key = "validation_model_comparisons" if validation else "model_comparisons"
    (data,) = found.to_dict()[key]

    def right_way(moves):
        return moves[ill].mean() - moves[~ill].mean()

    def auc(risk):
        return stats.mannwhitneyu(risk[ill], risk[~ill]).statistic / ill.sum() / (~ill).sum()

    treated = (after >= 0.4).astype(int) - (before >= 0.4)
    assert data["idi"]["value"] == pytest.approx(right_way(after - before))
    assert data["continuous_nri"]["value"] == pytest.approx(right_way(np.sign(after - before)))
    assert data["category_nri"]["value"] == pytest.approx(right_way(treated))
    assert data["auc_change"]["value"] == pytest.approx(auc(after) - auc(before))
    worth = np.where(ill, 1, -0.4 / 0.6)
    assert data["net_benefit_change"][0]["value"] == pytest.approx((worth * treated).mean())


def test_a_reader_meets_one_p_for_added_value():
    options = PLAIN | {"resampling": "auto", "replicates": 100}
    (pair,) = results(**options)["comparisons"]
    assert '"p": 0' not in json.dumps(pair)
    assert pair["p"] is pair["difference"]["low"] is None
    paper = " ".join(study(**options).paper().split())
    assert "χ² = 37.46 on 3 df, p < 0.001" in paper
    assert len(re.findall(r"\bp [<=]", paper)) == 1
    assert "AUCs were compared" not in paper

    data = results(**PLAIN, validate_rows="region=0")
    assert data["validation_comparisons"][0]["p"] > 0
    assert data["validation_model_comparisons"][0]["p"] is data["comparisons"][0]["p"] is None


def test_the_smaller_model_comes_first_and_only_nested_pairs_are_adjusted_together():
    models = {"with x": ["z", "x"], "base": ["z"], "with site": ["z", "site"]}
    data = results(**PLAIN | {"model": models})
    first, rivals, second = data["model_comparisons"]
    assert [(one["a"], one["b"]) for one in (first, second)] == [
        ("base", "with x"),
        ("base", "with site"),
    ]
    assert first["p_holm"] == pytest.approx(2 * first["p"])
    assert (rivals["p"], rivals["nested"]) == (None, False)
    tested = [pair for pair in data["comparisons"] if pair["p"] is not None]
    assert [(pair["a"], pair["b"]) for pair in tested] == [("with x", "with site")]
    assert tested[0]["p_holm"] == tested[0]["p"]
    assert data["overall"]["p"] is None
    assert len(results(**PLAIN | {"model": models}, reference="base")["model_comparisons"]) == 2


def test_a_straight_line_is_nested_in_the_spline_of_a_copy():
    frame, models = DATA.assign(copy=DATA.x * 10), {"line": ["x"], "curve": ["copy"]}
    found = gain(frame, model=models, spline="copy")
    terms = results(frame, predictor="copy", spline="copy", cluster="none")["model"]["coefficients"]
    assert (found["test"], found["df"]) == ("likelihood_ratio", len(terms) - 1)
    assert "same terms" in gain(frame, model=models)["reason"]


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"penalty": "full=ridge"}, "ridge"),
        ({"model": {"base": ["z"], "full": ["z", "x", "other"]}, "select": "full=2"}, "picked"),
        ({"model": {"base": ["z"], "full": ["z", "x"]}, "screened": True}, "picked"),
    ],
)
def test_where_no_test_is_right_there_is_none(options, reason):
    data = results(**PLAIN | options)
    (found,) = data["model_comparisons"]
    assert found["p"] is data["comparisons"][0]["p"] is None
    assert reason in found["reason"]
    assert found["auc_change"]["low"] is not None


def test_models_share_their_rows_and_folds_and_say_what_that_costs():
    frame = DATA.assign(x=DATA.x.mask(DATA.index % 10 == 0))
    data = results(frame, **PLAIN)
    alone = results(frame.dropna(), predictor="z", cluster="none")["model"]
    assert data["models"][0] == {"name": "base", **alone}
    assert [marker["auc"]["value"] for marker in data["markers"]] == [
        model["cross_validated_auc"]["value"] for model in data["models"]
    ]
    assert (
        "same 180 rows, and cross-validated on the same folds. That cost “base” 20 rows"
        in words(frame, **PLAIN)
    )
    assert [model["rows"] for model in results(frame, **PLAIN, impute=True)["models"]] == [200, 200]


def test_counts_equal_repeated_rows():
    frame = DATA[["y", "x", "z", "site"]].assign(n=1 + DATA.index % 3)
    repeated = frame.loc[frame.index.repeat(frame.n)]
    assert gain(frame, weight="n") == gain(repeated)


def test_a_project_keeps_its_models_through_a_rename(tmp_path):
    options = {"penalty": "full=firth", "spline": "x", "risk_categories": [0.3]}
    saved = study(**PLAIN, **options)
    saved.save(path := tmp_path / "models.rocproj")
    assert roc_app.analyze(path).to_dict() == saved.to_dict()
    # The column takes the first model's name, so that model gives way.
    (renamed,) = roc_app.analyze(path, rename="x=base").to_dict()["model_comparisons"]
    assert renamed == saved.to_dict()["model_comparisons"][0] | {"a": "base (fitted)"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"model": ["a=x", "A=z"]}, "Two models are named"),
        ({"model": "X=z"}, "A column is named"),
        ({"model": "x,z"}, "takes NAME=COL,COL"),
        ({"model": "a=x", "penalty": "b=ridge"}, "“b” is not among the models"),
        ({"score": "x", "penalty": "firth"}, "needs a model"),
        ({"model": ["a=x", "b=x,y"]}, "“b”: The model cannot be fitted"),
    ],
)
def test_bad_choices_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        study(cluster="none", **options)


def test_with_a_useless_marker_the_test_keeps_its_size_and_the_interval_covers():
    random, useless = np.random.default_rng(1), simulated.Study(rows=150, added=2)
    for tally in simulated.size(useless, random, 200).values():
        assert 0.91 < tally.coverage < 0.99
    assert simulated.coverage(useless, random, 50)["Nested models: change in AUC"].coverage >= 0.92


def test_the_added_value_has_one_sign():
    options = PLAIN | {"net_benefit": [0.3], "validate_share": 0.4}
    (tested,) = results(**options)["validation_model_comparisons"]
    value, low, high = (f"{tested['auc_change'][end]:.3f}" for end in ("value", "low", "high"))
    text = words(**options).replace("−", "-")
    assert f"full minus that of base, in the validation data, was {value} " in text
    assert f"was {value} (95% CI {low} to {high}; p" in text
    assert "full over base: at 30%" in text
    assert "base - full at 30%" not in text
