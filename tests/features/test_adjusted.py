"""The covariate-adjusted curve, against brute force."""

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import roc_app
from roc_app.errors import InputError
from tests.features.derived import first_score, notices, people, prose, study_of, wins

DATA = people()
BY_SITE = {"adjust_for": "site", "adjust_as": "categories"}
BY_AGE = {"adjust_for": "age"}


def within_sites(ill, well):
    placed = [
        wins(part.s, well.s[well.site == site]).mean(axis=1) for site, part in ill.groupby("site")
    ]
    return np.concatenate(placed).mean()


def after_line(ill, well):
    slope = np.polyfit(well.age, well.s, 1)[0]
    return wins(ill.s - slope * ill.age, well.s - slope * well.age).mean()


def classes(data):
    return data[data.y == 1], data[data.y == 0]


def adjusted(data, options, **more):
    return first_score(data, **options, **more)["adjusted_auc"]


EACH_READING = pytest.mark.parametrize("options", [BY_SITE, BY_AGE], ids=["site", "age"])


@pytest.mark.parametrize(
    ("options", "brute_force"), [(BY_SITE, within_sites), (BY_AGE, after_line)]
)
def test_the_auc_its_bootstrap_and_its_curve(options, brute_force, tmp_path):
    ill, well = classes(DATA)
    expected = brute_force(ill, well)
    study = study_of(DATA, **options, replicates=1000)
    auc = study.to_dict()["markers"][0]["adjusted_auc"]
    assert auc["value"] == pytest.approx(expected)
    draw = {"frac": 1, "replace": True, "random_state": np.random.default_rng(0)}
    replicates = [brute_force(ill.sample(**draw), well.sample(**draw)) for _ in range(300)]
    assert auc["se"] == pytest.approx(np.std(replicates), rel=0.13)
    lines = study.plot("roc", Figure().subplots()).lines
    areas = [np.trapezoid(*line.get_data()[::-1]) for line in lines]
    assert pytest.approx(expected, abs=0.002) in areas
    assert pytest.approx(wins(ill.s, well.s).mean()) in areas
    sentence = f"Adjusted for {options['adjust_for']}, the AUC was {expected:.3f} (95% CI"
    assert sentence in prose(study, tmp_path)


def test_the_bootstrap_fits_the_line_again():
    """Positives far older than any negative make the slope's error count most."""
    older = DATA.assign(age=DATA.age + 60 * DATA.y, s=DATA.s + 3 * DATA.y)
    _, well = classes(older)
    residuals = older.s - np.polyfit(well.age, well.s, 1)[0] * older.age
    assert adjusted(older, BY_AGE)["se"] > 2 * roc_app.evaluate(older.y, residuals).auc.se


@EACH_READING
def test_counts_and_direction_make_no_difference(options):
    rows = DATA.assign(s=DATA.s.round() + 3, age=DATA.age.round(-1) + 0.5)
    counted = rows.groupby(["y", "s", "site", "age"]).size().reset_index(name="n")
    expected = adjusted(rows, options)
    assert adjusted(counted, options, weight="n") == pytest.approx(expected)
    flipped = adjusted(rows.assign(s=-rows.s), options, lower="s")
    assert flipped == pytest.approx(expected, rel=0.15)
    assert flipped["value"] == pytest.approx(expected["value"])


@EACH_READING
def test_the_bootstrap_draws_clusters_whole(options):
    plain = adjusted(DATA, options, replicates=500)
    copies = pd.concat([DATA.assign(id=DATA.index)] * 4)
    clustered = adjusted(copies, options, cluster="id", replicates=500)
    assert clustered["value"] == pytest.approx(plain["value"])
    assert clustered["se"] == pytest.approx(plain["se"], rel=0.15)


@EACH_READING
def test_sampling_weights_count_as_copies_in_the_value_only(options):
    data = DATA.assign(w=10 * (DATA.index % 3 + 1))
    weighted, copied = (
        adjusted(data, options, **{kind: "w"}) for kind in ("sampling_weight", "weight")
    )
    assert weighted["value"] == pytest.approx(copied["value"])
    assert weighted["se"] > 3 * copied["se"]


def test_a_covariate_that_tells_nothing_changes_nothing():
    balanced = pd.concat([DATA.assign(age=age, site="A") for age in (0.1, 0.7, 1.9)])
    for name in ("age", "site"):
        score = first_score(balanced, adjust_for=name, as_is="age", resampling="never")
        assert score["adjusted_auc"]["value"] == pytest.approx(score["auc"]["value"])


def test_numbers_that_may_be_codes_are_asked_about():
    with pytest.raises(InputError, match=r"(?s)adjust_as='categories'.*adjust_as='number'"):
        study_of(DATA, adjust_for="site")
    as_number = adjusted(DATA, {"adjust_for": "site", "adjust_as": "number"})
    assert as_number["value"] == pytest.approx(after_line(*classes(DATA.assign(age=DATA.site))))
    plain = {"categories": DATA.site % 2, "number": DATA.age.round()}
    for reading, values in plain.items():
        score = first_score(DATA.assign(z=values), adjust_for="z", resampling="never")
        assert score["adjustment"]["read_as"] == reading


def test_rows_with_no_covariate_are_counted(tmp_path):
    data = DATA.assign(age=DATA.age.mask(DATA.index < 9))
    study, positives = study_of(data, **BY_AGE), DATA.y[:9].sum()
    counts = f"9 people ({positives} positive, {9 - positives} negative) with no age"
    assert counts in notices(study)
    assert counts in prose(study, tmp_path)
    assert adjusted(data, BY_AGE)["value"] == pytest.approx(after_line(*classes(data.dropna())))


def test_positives_with_no_negatives_beside_them_are_refused():
    with pytest.raises(InputError, match="“site” is “3”, there are positives but no negatives"):
        study_of(DATA[(DATA.site != 3) | (DATA.y == 1)], **BY_SITE)


def test_validation_data_are_adjusted_on_their_own_or_say_why_not():
    other = people(seed=1)
    auc = first_score(DATA, **BY_AGE, validate_file=other)["validation"]["adjusted_auc"]
    assert auc["value"] == pytest.approx(after_line(*classes(other)))
    study = study_of(DATA, **BY_AGE, validate_file=other.drop(columns="age"))
    assert "Validation data: “s” has no adjusted curve" in notices(study)


def cutoffs_in(study, folder):
    study.save(folder / "book.xlsx")
    summary = pd.read_excel(folder / "book.xlsx", "Summary", engine="openpyxl")
    rows = summary[summary.Table.str.startswith("Cutoffs of s") & (summary.Result == "Cutoff")]
    return {float(of): float(text[2:]) for of, text in zip(rows.Of, rows.Value, strict=True)}


def test_the_cutoffs_by_covariate_keep_the_linked_specificity(tmp_path):
    _, well = classes(DATA)
    rate = (well.s >= 4).mean()
    by_site = cutoffs_in(study_of(DATA, **BY_SITE, cutoff=4), tmp_path)
    for site, rows in DATA.groupby("site"):
        negatives = rows.s[rows.y == 0]
        assert by_site[site] == min(s for s in rows.s if (negatives >= s).mean() <= rate)
    by_age = cutoffs_in(study_of(DATA, **BY_AGE, cutoff=4), tmp_path)
    line = np.polyfit(list(by_age), list(by_age.values()), 1)
    assert line[0] == pytest.approx(np.polyfit(well.age, well.s, 1)[0], rel=0.001)
    flagged = well.s >= np.polyval(line, well.age) - 0.001
    assert rate - 2 / len(well) < flagged.mean() <= rate
