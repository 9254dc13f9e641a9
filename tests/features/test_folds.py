"""Cross-validation folds from a column, against brute force."""

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import roc_app
from roc_app.errors import InputError
from tests.features.derived import first_score, notices, people, prose, study_of, wins

DATA = people(203)


def by_brute_force(data, score="s"):
    """Each fold's AUC, LeDell's SE, and each row's influence on the mean by DeLong."""
    aucs, squares, influence = [], [], pd.Series(0.0, data.index)
    for _, fold in data.groupby("fold"):
        won = wins(fold[score][fold.y == 1], fold[score][fold.y == 0])
        aucs.append(won.mean())
        values = []
        for level, placed in ((1, won.mean(axis=1)), (0, won.mean(axis=0))):
            values += list((placed - won.mean()) / (data.y == level).mean())
            divisor = np.sqrt(len(placed) * (len(placed) - 1)) * data.fold.nunique()
            influence[fold.index[fold.y == level]] = (placed - won.mean()) / divisor
        squares.append(np.mean(np.square(values)))
    return aucs, np.sqrt(np.mean(squares) / len(data)), influence


def folds_of(data, **options):
    return first_score(data, fold="fold", resampling="never", **options)["folds"]


def repeated(times=3):
    """The same folds and predictions again, which tell nothing new."""
    copies = (DATA.assign(id=DATA.index, rep=number + 1) for number in range(times))
    return pd.concat(copies, ignore_index=True)


def test_the_mean_and_ledells_se():
    uneven = DATA.assign(fold=DATA.fold.clip(upper=4))
    aucs, se, _ = by_brute_force(uneven)
    found = folds_of(uneven)
    assert found["aucs"] == pytest.approx(aucs)
    assert found["mean_auc"]["value"] == pytest.approx(np.mean(aucs))
    assert found["mean_auc"]["se"] == pytest.approx(se)
    assert folds_of(uneven.assign(s=-uneven.s), lower="s") == found


def test_counts_give_what_their_rows_give():
    rows = DATA.assign(s=DATA.s.round() + 3)
    counted = rows.groupby(["y", "s", "fold"]).size().reset_index(name="n")
    assert folds_of(counted, weight="n")["mean_auc"] == pytest.approx(folds_of(rows)["mean_auc"])


def test_two_scores_are_compared_on_the_rows_that_have_both():
    data = DATA.assign(t=DATA.t.mask(DATA.index < 20))
    study = study_of(data, score=["s", "t"], fold="fold", resampling="never")
    (pair,) = study.to_dict()["fold_comparisons"]
    (of_s, _, by_s), (of_t, _, by_t) = (by_brute_force(data.dropna(), name) for name in "st")
    assert pair["rows"] == len(data) - 20
    assert pair["difference"]["value"] == pytest.approx(np.mean(of_s) - np.mean(of_t))
    assert pair["difference"]["se"] == pytest.approx(np.linalg.norm(by_s - by_t))


def test_one_positive_in_each_fold_still_adds_its_variance():
    data = pd.concat([DATA[DATA.y == 1].groupby("fold").head(1), DATA[DATA.y == 0]])
    mean = folds_of(data, auc_interval="wald")["mean_auc"]
    between_folds = np.std(by_brute_force_aucs(data), ddof=1) / np.sqrt(5)
    assert mean["value"] - mean["low"] >= 1.96 * between_folds > 1.96 * mean["se"]


def by_brute_force_aucs(data):
    return [wins(f.s[f.y == 1], f.s[f.y == 0]).mean() for _, f in data.groupby("fold")]


@pytest.mark.parametrize("rows", [30, 77, 150])
def test_folds_that_are_alike_give_the_plain_auc(rows):
    one = DATA.head(rows).drop(columns="fold")
    alike = pd.concat([one.assign(fold=fold) for fold in (1, 2, 3)], ignore_index=True)
    plain = roc_app.evaluate(one.y, one.s).auc
    found = folds_of(alike, cluster="none")["mean_auc"]
    assert found["value"] == pytest.approx(plain.value)
    # LeDell's variance divides by a class's size, and DeLong's by one less.
    assert found["se"] == pytest.approx(plain.se / np.sqrt(3), rel=3 / rows)


def test_one_row_in_each_cluster_is_the_plain_result():
    clustered = folds_of(DATA.assign(id=DATA.index), cluster="id")["mean_auc"]
    assert clustered["se"] == pytest.approx(folds_of(DATA)["mean_auc"]["se"])


@pytest.mark.parametrize("naming", ["column", "numbered on", "in the name"])
def test_repeats_do_not_shrink_the_interval(naming):
    data, options = repeated(), {"cluster": "id"}
    if naming == "column":
        options["repeat"] = "rep"
    elif naming == "numbered on":
        data["fold"] += 5 * (data.pop("rep") - 1)
    else:
        data["fold"] = "Fold" + data.fold.astype(str) + ".Rep" + data.pop("rep").astype(str)
    study = study_of(data, fold="fold", resampling="never", **options)
    found = study.to_dict()["markers"][0]["folds"]
    assert (found["repeats"], len(found["aucs"])) == (3, 15)
    assert found["mean_auc"] == pytest.approx(folds_of(DATA)["mean_auc"], rel=0.006)
    assert "leak" not in notices(study)


def test_a_column_of_repeats_is_asked_about_and_needs_ids():
    with pytest.raises(InputError, match="repeat='rep'"):
        folds_of(repeated(), cluster="id")
    with pytest.raises(InputError, match="3 repeats"):
        folds_of(repeated().drop(columns="id"), repeat="rep", as_is="rep")


def test_a_cluster_in_several_folds_is_a_leak(tmp_path):
    in_one_fold = DATA.assign(id=DATA.fold * 100 + DATA.groupby("fold").cumcount() // 2)
    assert "leak" not in notices(study_of(in_one_fold, fold="fold", cluster="id"))
    pairs = DATA.assign(id=DATA.index // 2)
    spread = (pairs.groupby("id").fold.nunique() > 1).sum()
    study = study_of(pairs, fold="fold", cluster="id")
    assert f"For {spread} of the values of “id”" in notices(study)
    assert "That is a leak" in prose(study, tmp_path)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (DATA[(DATA.fold != 2) | (DATA.y == 0)], "fold “2” has no scored row with y = 1"),
        (DATA.assign(fold=DATA.index), "leave-one-out"),
        (people(1500).assign(fold=range(1500)), "leave-one-out"),
        (DATA.assign(fold=1), "fewer than two folds"),
    ],
)
def test_folds_that_have_no_auc_are_refused(data, message):
    with pytest.raises(InputError, match=message):
        folds_of(data)


def test_rows_with_no_fold_are_counted():
    data = DATA.assign(fold=DATA.fold.mask(DATA.index < 7))
    assert "leaves out 7 people with no fold" in notices(study_of(data, fold="fold"))
    assert folds_of(data)["aucs"] == pytest.approx(by_brute_force_aucs(data))


def test_validation_data_need_no_folds():
    study = study_of(DATA, fold="fold", validate_file=people(seed=1).drop(columns="fold"))
    assert study.to_dict()["markers"][0]["folds"] == folds_of(DATA)


@pytest.mark.parametrize(
    ("name", "options", "count"),
    [("part", {"fold": "part"}, 2), ("part", {"fold": "part"}, 5), ("kfold", {}, 2)],
)
def test_the_guess_passes_over_the_folds(name, options, count):
    data = pd.DataFrame({name: DATA.fold % count, "ill": DATA.y, "assay": DATA.s})
    found = roc_app.analyze(data, resampling="never", **options).to_dict()
    assert (found["outcome"]["name"], found["markers"][0]["name"]) == ("ill", "assay")


def test_the_paper_leads_with_the_mean_and_the_chart_draws_it():
    study, aucs = study_of(DATA, fold="fold"), by_brute_force_aucs(DATA)
    pooled = wins(DATA.s[DATA.y == 1], DATA.s[DATA.y == 0]).mean()
    _who, results, *_ = study.paper().partition("\nResults\n\n")[2].split("\n\n")
    assert results.startswith(
        f"Over the 5 cross-validation folds, the mean AUC of s was {np.mean(aucs):.3f} (95% CI"
    )
    assert f"pooled AUC was {pooled:.3f}" in results
    lines = [line.get_data() for line in study.plot("folds", Figure().subplots()).lines]
    areas = [np.trapezoid(y, x) for x, y in lines]
    for auc in (*aucs, np.mean(aucs)):
        assert pytest.approx(auc, abs=0.001) in areas
    cutoff = study.to_dict()["markers"][0]["cutoff"]["value"]
    flagged = (DATA.s >= cutoff).groupby([DATA.y, DATA.fold]).mean().groupby("y").mean()
    assert pytest.approx(list(flagged)) in [[x[0], y[0]] for x, y in lines if len(x) == 1]
