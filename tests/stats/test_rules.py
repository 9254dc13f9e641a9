from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from roc_app import InputError, evaluate
from roc_app.stats.optimum import choose_in_each, nearly_as_good
from roc_app.stats.rules import RULES, parse_goal
from tests.support import SAMPLES, binormal, sample, small_samples


def signed_square_of_mcc(t):
    flagged = t["tp"] + t["fp"]
    margins = flagged * (1 - flagged) * t["p"] * (1 - t["p"])
    agreement = t["tp"] * t["tn"] - t["fp"] * t["fn"]
    return agreement * abs(agreement) / margins if margins else 0


def target(top, bottom, level, *merit):
    def key(t):
        total = sum(t[cell] for cell in bottom)
        if not total or not t["tp"] + t["fp"]:
            return (-1,)
        return (min(t[top] / total, Fraction(level)), *(t[name] for name in merit))

    return key


# Each rule as a sort key over exact shares of everyone.
BRUTE_FORCE = {
    "youden": lambda t: t["se"] + t["sp"],
    "closest": lambda t: -((1 - t["se"]) ** 2) - (1 - t["sp"]) ** 2,
    "equal": lambda t: -abs(t["se"] - t["sp"]),
    "cost=2.5": lambda t: -5 * t["fn"] - 2 * t["fp"],
    "cost=tp:-1,fp:3,fn:2": lambda t: t["tp"] - 3 * t["fp"] - 2 * t["fn"],
    "top=0.4": lambda t: t["tp"] + t["fp"] if t["tp"] + t["fp"] <= Fraction("0.4") else -1,
    "fbeta=2": lambda t: 5 * t["tp"] / (5 * t["tp"] + 4 * t["fn"] + t["fp"]),
    "mcc": signed_square_of_mcc,
    "accuracy": lambda t: t["tp"] + t["tn"],
    "sensitivity=0.8": target("tp", ["tp", "fn"], "0.8", "sp", "se"),
    "specificity=0.6": target("tn", ["tn", "fp"], "0.6", "se", "sp"),
    "ppv=0.6": target("tp", ["tp", "fp"], "0.6", "se", "sp"),
    "npv=0.75": target("tn", ["tn", "fn"], "0.75", "sp", "se"),
}


def test_every_rule_has_a_brute_force_twin():
    assert {text.partition("=")[0] for text in BRUTE_FORCE} == set(RULES)


@pytest.mark.parametrize("rule", BRUTE_FORCE)
@settings(max_examples=60)
@given(small_samples, st.sampled_from([None, "0.1"]))
def test_each_rule_equals_brute_force(rule, data, prevalence):
    y, score = data
    p = Fraction(prevalence) if prevalence else Fraction(int(y.sum()), len(y))
    merits = {}
    for cutoff in [None, *sorted(set(score), reverse=True)]:
        flagged = np.zeros_like(y) if cutoff is None else score >= cutoff
        se = Fraction(int(flagged[y].sum()), int(y.sum()))
        sp = 1 - Fraction(int(flagged[~y].sum()), int((~y).sum()))
        shares = {"tp": se * p, "fn": (1 - se) * p, "tn": sp * (1 - p), "fp": (1 - sp) * (1 - p)}
        merits[cutoff] = BRUTE_FORCE[rule]({"se": se, "sp": sp, "p": p, **shares}), se
    best = max(merit for merit, _ in merits.values())
    tied = [cutoff for cutoff, (merit, _) in merits.items() if merit == best]
    result = evaluate(y, score, prevalence=prevalence and float(prevalence))
    chosen = result.cutoff(rule)
    if chosen.target_met is False:
        assert best[0] < Fraction(rule.partition("=")[2])
        return
    assert chosen.ties == [cutoff for cutoff in tied if cutoff is not None]
    assert chosen.value == max(tied, key=lambda cutoff: merits[cutoff][1])


@pytest.mark.parametrize("rule", BRUTE_FORCE)
def test_a_replicate_chooses_as_the_full_search_does(rule):
    for seed in range(20):
        y, score = binormal(15, 25, seed=seed)
        result = evaluate(y, score.round(1))
        rows = choose_in_each(
            result.curve.tp[None],
            result.curve.fp[None],
            result.curve.design,
            parse_goal(rule),
            result.settings,
        )
        assert rows.tolist() == [result.cutoff(rule).row]


@pytest.mark.parametrize("r", SAMPLES)
def test_rules_equal_cutpointr_and_optimalcutpoints(r):
    result = evaluate(r["data"]["y"], r["data"]["a"])
    for rule, cutoffs in r["cutpoints"].items():
        assert sorted(result.cutoff(rule).ties) == sorted(cutoffs), rule


def test_exact_ties_are_all_kept_and_the_most_sensitive_is_chosen():
    cutoff = evaluate(*sample([2, 4, 6, 8, 10], [1, 3, 5, 7, 9])).cutoff()
    assert (cutoff.ties, cutoff.value) == ([10, 8, 6, 4, 2], 2)


def test_a_lead_of_one_in_trillions_is_not_a_tie():
    big = 10**13
    result = evaluate([1, 0, 1, 0], [4, 3, 2, 1], weights=[big + 1, big, big, big])
    assert result.cutoff().ties == [4]


def test_a_target_met_exactly_counts_as_met():
    result = evaluate(*sample([2] * 5 + [3] * 5, [1] * 93 + [2] * 7))
    assert result.cutoff("specificity=0.93").value == 2


def test_a_confident_target_is_met_by_the_lower_end_of_the_interval():
    result = evaluate(*binormal(100, 100))
    chosen = result.cutoff("sensitivity=0.8,confident")
    meeting = [c for c in result.thresholds if result.cutoff(c).sensitivity.low >= 0.8]
    assert chosen.fp == result.cutoff(meeting[0]).fp
    assert chosen.sensitivity.low >= 0.8


def test_a_target_that_cannot_be_met_gives_the_closest_cutoff():
    result = evaluate(*sample([2, 6, 7], [1, 3, 4, 8]))
    chosen = result.cutoff("ppv=0.9")
    assert (chosen.target_met, chosen.value) == (False, 6)
    assert result.cutoff("specificity=1").target_met is False


def test_nearly_as_good_is_the_unbroken_run_within_five_percent():
    result = evaluate(*binormal(2000, 2000))
    first, last = nearly_as_good(result.curve, result.cutoff().optimum, result.settings)
    j = (result.curve.tp - result.curve.fp) / 2000
    assert j[first : last + 1].min() >= 0.95 * j.max() > max(j[first - 1], j[last + 1])


@pytest.mark.parametrize(
    "text", [*BRUTE_FORCE, "ppv=0.9,confident", "youden,rounded", "cost=fn:3,fp:1,rounded"]
)
def test_a_goal_reads_back_from_its_text(text):
    assert parse_goal(str(parse_goal(text))) == parse_goal(text)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("yuden", "youden"),
        ("sensitivity", "sensitivity=0.9"),
        ("youden=3", "like “youden”"),
        ("sensitivity=90", "0.9"),
        ("cost=-1", "above zero"),
        ("cost=abc", "not a number"),
        ("cost=fn:1", "must cost more"),
        ("cost=3,confident", "Only a target"),
    ],
)
def test_a_bad_rule_names_its_cause(text, words):
    with pytest.raises(InputError, match=words):
        parse_goal(text)


def test_a_rounded_cutoff_still_meets_its_target():
    result = evaluate(*binormal(500, 500))
    exact, rounded = (result.cutoff(f"sensitivity=0.9{end}") for end in ("", ",rounded"))
    assert rounded.value == round(rounded.value, 2) != exact.value
    assert rounded.sensitivity.value >= 0.9
    assert rounded.specificity.value >= 0.95 * exact.specificity.value
