"""Reader studies with a row for each reading, against a jackknife that really drops each case."""

from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import roc_app
from roc_app.core.wording import class_counts
from roc_app.errors import InputError

ROLES = {"outcome": "truth", "score": "rating", "reader": "reader", "cluster": "case"}


def readings(modalities=2, readers=4, cases=30, seed=0, missing=0.0):
    random = np.random.default_rng(seed)
    modality, reader, case = np.indices((modalities, readers, cases)).reshape(3, -1)
    truth = (case % 5 < 2).astype(int)
    skill = random.normal(1.3, 0.4, (modalities, readers))[modality, reader]
    seen = truth * skill + random.normal(0, 0.8, (modalities, cases))[modality, case]
    rating = np.round(seen + random.normal(0, 0.6, len(case))).clip(-1, 3) + 2
    frame = pd.DataFrame({"case": case, "reader": reader, "truth": truth, "rating": rating})
    frame["modality"] = np.array(["CT", "MR", "US"])[modality]
    return frame[random.random(len(frame)) >= missing].sample(frac=1, random_state=1)


def analyzed(frame, **options):
    return roc_app.analyze(frame, **(ROLES | {"modality": "modality"} | options))


def auc(truth, rating):
    gaps = rating[truth == 1][:, None] - rating[truth == 0]
    return np.mean((gaps > 0) + (gaps == 0) / 2)


def sensitivity(truth, rating):
    return np.mean(rating[truth == 1] >= 3)


def specificity(truth, rating):
    return np.mean(rating[truth == 0] < 3)


def jackknife(frame, figure):
    """The figures as (modalities, readers), and their covariances with those axes twice."""
    cases, shape = frame.case.unique(), (frame.modality.nunique(), frame.reader.nunique())
    values, left = [], []
    for _, cell in frame.groupby(["modality", "reader"]):
        case, truth, rating = (cell[name].to_numpy() for name in ("case", "truth", "rating"))
        values.append(figure(truth, rating))
        left.append([figure(truth[case != k], rating[case != k]) for k in cases])
    covariance = np.cov(left, bias=True) * (len(cases) - 1)
    return np.reshape(values, shape), covariance.reshape(shape + shape)


def one_modality(values, covariance):
    r = len(values)
    spread = values.var(ddof=1) + r * max(covariance[~np.eye(r, dtype=bool)].mean(), 0)
    return np.sqrt(spread / r), spread**2 * (r - 1) / values.var(ddof=1) ** 2


def anova(values, covariance):
    """MS(T), the denominator with its df, and the denominator for fixed readers."""
    t, r = values.shape
    groups = {}
    for i, j, k, m in product(range(t), range(r), repeat=2):
        groups.setdefault((i == k, j == m), []).append(covariance[i, j, k, m])
    var, cov1, cov2, cov3 = (np.mean(groups[key]) for key in ((1, 1), (0, 1), (1, 0), (0, 0)))
    residuals = values - values.mean(0) - values.mean(1)[:, None] + values.mean()
    interaction = np.sum(residuals**2) / ((t - 1) * (r - 1))
    spread = interaction + r * max(cov2 - cov3, 0)
    df = spread**2 * (t - 1) * (r - 1) / interaction**2
    return r * values.mean(1).var(ddof=1), spread, df, var - cov1 + (r - 1) * max(cov2 - cov3, 0)


@pytest.mark.parametrize(("modalities", "missing"), [(2, 0), (3, 0), (3, 0.1)])
def test_aucs_and_their_tests_are_those_of_the_brute_force_jackknife(modalities, missing):
    frame = readings(modalities, missing=missing)
    found = analyzed(frame).to_dict()["readers"]
    values, covariance = jackknife(frame, auc)
    for i, modality in enumerate(found["modalities"]):
        assert [each["auc"]["value"] for each in modality["readers"]] == pytest.approx(values[i])
        assert modality["auc"]["value"] == pytest.approx(values[i].mean())
        assert modality["auc"]["se"] == pytest.approx(
            one_modality(values[i], covariance[i, :, i])[0]
        )
    between, spread, df, fixed = anova(values, covariance)
    for pair, (a, b) in zip(found["comparisons"], combinations(range(modalities), 2), strict=True):
        gap, se = values[a].mean() - values[b].mean(), np.sqrt(2 * spread / 4)
        assert pair["difference"]["low"] == pytest.approx(gap - stats.t.ppf(0.975, df) * se)
        assert pair["p"] == pytest.approx(2 * stats.t.sf(abs(gap) / se, df))
        assert pair["fixed_readers"]["se"] == pytest.approx(np.sqrt(2 * fixed / 4))
    if modalities == 3:
        assert found["overall"]["p"] == pytest.approx(stats.f.sf(between / spread, 2, df))
        by_chi_square = stats.chi2.sf(2 * between / fixed, 2)
        assert found["overall_fixed_readers"]["p"] == pytest.approx(by_chi_square)
    assert found["missing_readings"] == modalities * 4 * 30 - len(frame)


@pytest.mark.parametrize("figure", [sensitivity, specificity])
def test_the_linked_cutoff_is_the_average_readers_with_readers_and_cases_random(figure):
    frame, name = readings(), figure.__name__
    found = analyzed(frame, cutoff="3", shown_modality="MR").to_dict()
    values, covariance = jackknife(frame, figure)
    shown, rate = found["markers"][0]["cutoff"][name], values[1].mean()
    se, df = one_modality(values[1], covariance[1, :, 1])
    z = stats.norm.ppf(0.975)
    size = rate * (1 - rate) / se**2 * (z / stats.t.ppf(0.975, df)) ** 2
    wilson = np.roots([1 + z**2 / size, -2 * rate - z**2 / size, rate**2])
    assert [shown["value"], shown["high"], shown["low"]] == pytest.approx([rate, *wilson])
    assert found["readers"]["modalities"][1][name] == shown
    gap = found["readers"]["comparisons"][0][f"{name}_difference"]
    assert gap["se"] == pytest.approx(np.sqrt(2 * anova(values, covariance)[1] / 4))


def test_with_missing_readings_each_reader_still_counts_equally():
    frame = readings(missing=0.15)
    study = analyzed(frame, cutoff="3")
    shown = study.to_dict()["markers"][0]["cutoff"]["sensitivity"]["value"]
    assert shown == pytest.approx(jackknife(frame, sensitivity)[0][0].mean())
    assert f"{240 - len(frame)} of 240 readings were missing" in study.summary()


def test_there_is_one_auc_and_the_drawn_curve_has_that_area():
    study = analyzed(readings())
    found = study.to_dict()
    aucs = [modality["auc"]["value"] for modality in found["readers"]["modalities"]]
    assert found["markers"][0]["name"] == "CT rating"
    assert found["markers"][0]["auc"]["value"] == aucs[0]
    lines = [line.get_data() for line in study.plot("roc").lines]
    areas = [np.trapezoid(y, x) for x, y in lines]
    for value in aucs:
        assert any(area == pytest.approx(value, abs=1e-12) for area in areas)
    assert "people" not in study.summary()
    assert "(n = 12 cases); negative: truth “0” (n = 18 cases)" in class_counts(
        study._findings.analysis.markers[0]
    )


def test_modalities_in_columns_give_the_same_test_and_no_second_one():
    frame = readings()
    wide = frame.pivot(index=["case", "reader", "truth"], columns="modality", values="rating")
    found = roc_app.analyze(wide.reset_index(), **(ROLES | {"score": ["CT", "MR"]})).to_dict()
    expected = analyzed(frame).to_dict()["readers"]["comparisons"][0]
    assert found["readers"]["comparisons"][0]["p"] == pytest.approx(expected["p"])
    assert found["comparisons"] == []


def test_lower_is_positive_mirrors_the_ratings():
    frame = readings()
    mirrored = analyzed(frame.assign(rating=-frame.rating), lower="rating").to_dict()["readers"]
    assert mirrored["comparisons"] == analyzed(frame).to_dict()["readers"]["comparisons"]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("copies", [1, 3])
def test_one_reader_or_copies_of_one_give_the_plain_result(seed, copies):
    one = readings(1, 1, 200, seed)
    plain = roc_app.evaluate(one.truth, one.rating)
    frame = pd.concat([one.assign(reader=copy) for copy in range(copies)])
    found = roc_app.analyze(frame, **ROLES, cutoff="3").to_dict()["markers"][0]
    assert found["auc"]["value"] == pytest.approx(plain.auc.value)
    # The jackknife's variance differs from DeLong's by about one part in the class size.
    assert found["auc"]["se"] == pytest.approx(plain.auc.se, rel=0.005)
    for key in ("sensitivity", "specificity", "ppv"):
        assert found["cutoff"][key]["low"] == pytest.approx(
            plain.cutoff(3).estimate(key).low, abs=0.01
        )


def test_a_yes_no_modality_is_compared_at_its_point_and_not_by_its_auc():
    frame = readings()
    is_call = frame.modality == "MR"
    calls = frame.assign(rating=np.where(is_call, frame.rating >= 3, frame.rating))
    pair = analyzed(calls, cutoff="3").to_dict()["readers"]["comparisons"][0]
    graded = analyzed(frame, cutoff="3").to_dict()["readers"]["comparisons"][0]
    assert pair["p"] is None
    assert pair["sensitivity_difference"] == graded["sensitivity_difference"]


def test_a_truth_that_differs_within_a_case_is_refused():
    frame = readings()
    frame.loc[(frame.case == 7) & (frame.reader == 0), "truth"] = 1
    with pytest.raises(InputError, match="differs between the rows of case “7”"):
        analyzed(frame)


def test_a_repeated_reading_is_refused():
    frame = readings()
    with pytest.raises(InputError, match="more than once"):
        analyzed(pd.concat([frame, frame.head(1)]))


@pytest.mark.parametrize(
    "known", [{"reader": "reader"}, {"reader": "reader", "cluster": "case"}, {}]
)
@pytest.mark.parametrize("missing", [0, 0.4])
def test_roles_that_were_not_given_are_offered(known, missing):
    with pytest.raises(InputError) as asked:
        roc_app.analyze(readings(missing=missing), outcome="truth", score="rating", **known)
    first_answer = str(asked.value).splitlines()[1]
    assert first_answer.endswith("reader='reader', cluster='case', modality='modality'")


def test_a_reader_who_lacks_a_modality_can_be_left_out():
    frame = readings()
    partial = frame[(frame.reader != 2) | (frame.modality == "CT")]
    with pytest.raises(InputError, match=r'(?s)reader “2” did not read.*reader != "2"'):
        analyzed(partial)
    found = analyzed(partial, where='reader != "2"').to_dict()["readers"]
    assert found == analyzed(frame[frame.reader != 2]).to_dict()["readers"]


@pytest.mark.parametrize("option", [{"hull": True}, {"predictor": ["rating", "case"]}])
def test_what_would_need_a_pooled_curve_is_refused(option):
    with pytest.raises(InputError, match="reader study"):
        analyzed(readings(), **option)
