from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from roc_app import InputError
from roc_app.core.analyzing import analyze
from roc_app.core.model_spec import MODEL, Modelling, ModelSpec
from roc_app.core.spec import Holdout, Score, SecondFile, Spec
from roc_app.data.options import Pasted
from roc_app.data.reading import read_table
from roc_app.stats.cross_validation import stratified_folds
from roc_app.stats.regression import Outcomes
from tests.support import REFERENCE

R = REFERENCE["models"]
DATA = pd.DataFrame(R["data"])
PREDICTORS = ("age", "marker", "site")


def table_of(frame):
    return read_table(Pasted(frame.to_csv(index=False)))


def fitted(frame, predictors=PREDICTORS, second=None, **choices):
    spec = Spec(
        outcome="y", positive=("1",), scores=(Score(MODEL),), models=(ModelSpec(MODEL, predictors),)
    )
    return analyze(table_of(frame), replace(spec, **choices), second)


def test_the_fit_equals_glm():
    analysis = fitted(DATA, modelling=Modelling(cross_validate=False))
    model = analysis.models[MODEL]
    assert list(model.coefficients) == ["age", "marker", "site: north", "site: west"]
    for ours, (value, se, _, p), ends in zip(
        (model.intercept, *model.coefficients.values()), R["glm"], R["wald"], strict=True
    ):
        assert [ours.value, ours.se, ours.p, ours.low, ours.high] == pytest.approx(
            [value, se, p, *ends], rel=1e-5
        )
    assert analysis.markers[0].values == pytest.approx(R["fitted"])
    assert analysis.markers[0].result.auc == model.apparent_auc


def test_each_cross_validated_risk_comes_from_a_fit_without_its_fold():
    analysis = fitted(DATA)
    folds = stratified_folds(Outcomes(analysis.cohort.positive, analysis.cohort.design), seed=1)
    assert np.ptp(np.bincount(folds[analysis.cohort.positive])) <= 1
    for fold in (0, 7):
        without = fitted(DATA[folds != fold]).models[MODEL]
        held_out = without.predict(table_of(DATA[folds == fold]))
        assert analysis.markers[0].values[folds == fold] == pytest.approx(held_out)


def test_a_model_of_noise_reports_an_auc_near_one_half():
    honest, apparent = [], []
    for seed in range(12):
        frame = pd.DataFrame(np.random.default_rng(seed).normal(size=(150, 20))).add_prefix("x")
        analysis = fitted(frame.assign(y=np.arange(150) % 2), tuple(frame))
        honest.append(analysis.markers[0].result.auc.value)
        apparent.append(analysis.models[MODEL].apparent_auc.value)
    assert np.mean(honest) == pytest.approx(0.5, abs=0.04)
    assert np.mean(apparent) > 0.68
    assert "few events" in analysis.models[MODEL].notices[0]


@pytest.mark.parametrize(
    ("extra", "words"),
    [
        (DATA.y + DATA.age / 1000, "separation.*“extra”"),
        ((DATA.y == 1) & (DATA.index < 20), "separation.*“extra: True”"),
        (DATA.age * 2 + DATA.marker, "“extra” is collinear"),
        (DATA.site.str.upper(), "“extra: NORTH” is collinear"),
        (5, "same value"),
        (DATA.age.where((DATA.y == 0) | (DATA.y.cumsum() < 5)) ** 2, "too few events"),
    ],
    ids=range(6),
)
def test_a_model_that_cannot_be_trusted_says_why(extra, words):
    with pytest.raises(InputError, match=words):
        fitted(DATA.assign(extra=extra), (*PREDICTORS, "extra"))


def test_the_units_of_a_predictor_do_not_matter():
    tiny = fitted(DATA.assign(marker=DATA.marker * 1e-12, age=DATA.age + 1e6))
    assert tiny.markers[0].values == pytest.approx(fitted(DATA).markers[0].values)


def test_counts_equal_repeated_rows():
    counts = np.arange(len(DATA)) % 3
    counted = fitted(DATA.assign(n=counts), weight="n")
    repeated = fitted(DATA.loc[DATA.index.repeat(counts)])
    assert counted.models[MODEL].coefficients == repeated.models[MODEL].coefficients
    assert counted.markers[0].result.auc == repeated.markers[0].result.auc


def test_validation_data_get_the_model_of_the_development_data():
    first, second = DATA[:200], DATA[200:].copy()
    second.loc[250, "site"] = "south"
    by_file = fitted(first, second=table_of(second), validation=SecondFile("other.csv"))
    both = pd.concat([first.assign(part="old"), second.assign(part="new")])
    by_rows = fitted(both, validation=Holdout("part", "new"))
    assert (
        by_rows.models[MODEL].coefficients
        == by_file.models[MODEL].coefficients
        == fitted(first).models[MODEL].coefficients
    )
    for analysis in (by_file, by_rows):
        (held_out,) = analysis.validation.markers
        assert (held_out.used, held_out.excluded, analysis.markers[0].excluded) == (99, 1, 0)
        assert held_out.values == pytest.approx(
            analysis.models[MODEL].predict(table_of(second)), nan_ok=True
        )


def test_a_cutoff_never_parts_people_whom_the_model_cannot_tell_apart():
    frame = DATA.assign(old=DATA.age > 60, high=DATA.marker > 900)
    analysis = fitted(frame, ("old", "high"))
    assert set(analysis.markers[0].values) <= set(analysis.models[MODEL].predict(analysis.table))


def test_the_lowest_word_is_the_reference():
    frame = DATA.assign(site=DATA.site.map({"east": "medium", "north": "low", "west": "high"}))
    assert list(fitted(frame, ("site",)).models[MODEL].coefficients) == [
        "site: medium",
        "site: high",
    ]
    scores = (Score("site", order=("north", "west", "east")), Score(MODEL))
    assert (
        fitted(DATA, ("site",), scores=scores).models[MODEL].predictors[0].categories[0] == "north"
    )


@pytest.mark.parametrize("seed", range(5))
def test_people_with_the_same_predictors_tie_within_a_fold(seed):
    random = np.random.default_rng(seed)
    kinds = random.normal(size=(120, 6)).round(2)
    frame = pd.DataFrame(kinds[random.integers(120, size=2003)], columns=list("abcdef"))
    frame["y"] = (frame.a + random.normal(size=len(frame)) > 0).astype(int)
    analysis = fitted(frame, tuple("abcdef"))
    frame["fold"] = stratified_folds(Outcomes(analysis.cohort.positive, analysis.cohort.design), 1)
    frame["risk"] = analysis.markers[0].values
    assert frame.groupby([*"abcdef", "fold"]).risk.nunique().max() == 1
