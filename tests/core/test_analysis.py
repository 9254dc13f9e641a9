from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from roc_app import InputError
from roc_app.core import formats, wording
from roc_app.core.analyzing import analyze
from roc_app.core.cache import Cache
from roc_app.core.examples import EXAMPLES
from roc_app.core.fates import Fates
from roc_app.core.findings import Findings
from roc_app.core.guess import carry_over, guess
from roc_app.core.project import Project
from roc_app.core.spec import Fixed, Score, SecondFile, Spec
from roc_app.data.options import Pasted, ReadOptions
from roc_app.data.reading import read_table
from roc_app.features import FEATURES
from roc_app.features.calibration.result import Calibrations
from roc_app.features.subgroups import GROUP, Subgroups
from tests.support import PAD, analysis_of, findings_of

MESSY = "y,s\nyes,5\nyes,\nno,1\n,4\nQC,9\nno,lost\nyes,2\n\nno,3\nTotal,24\n"
AS_IS = ReadOptions(as_is=("s",))


def test_the_pad_example_is_as_described():
    analysis = analyze(read_table(PAD), EXAMPLES[0].spec)
    result = analysis.markers[0].result
    low = result.cutoff(0.02)
    assert (result.positives, result.positives + result.negatives) == (277, 3983)
    assert (low.tp, low.fp, low.fn, low.tn) == (277, 3394, 0, 312)
    assert (round(result.thresholds[0], 2), round(analysis.cutoffs[0].value, 2)) == (0.53, 0.07)


def test_every_row_is_used_or_listed():
    marker = analysis_of(MESSY, reading=AS_IS, negative=("no",)).markers[0]
    fates = Fates.of(marker.cohort.table, [marker])
    rows = fates.with_rows_outside(np.flatnonzero(fates.codes)).tolist()
    assert [(fates.number(row), fates.reason(row)) for row in rows] == [
        (3, "empty cell in “s”"),
        (5, "no outcome in “y”"),
        (6, "outcome level left out in “y”"),
        (7, "not a number in “s”"),
        (11, "a summary row"),
    ]
    assert (fates.used, fates.left_out) == (4, 5)
    assert (marker.used, marker.excluded) == (4, 5)
    assert "1 row: empty cell in “s” (1 positive)" in wording.accounting(marker)


def test_a_third_level_is_never_negative_by_default():
    with pytest.raises(InputError, match=r"Which level.*“QC”"):
        analysis_of(MESSY, reading=AS_IS)
    assert analysis_of(MESSY, reading=AS_IS, negative=("*",)).cohort.negative_name == "no or QC"


def test_empty_cells_are_a_class_only_by_name():
    text = "y,s\nx,5\n,1\nx,2\n,3\n"
    with pytest.raises(InputError, match=r"only one level.*\(blank\)"):
        analysis_of(text, positive="x")
    assert (
        analysis_of(text, positive="x", negative=("(blank)",)).markers[0].result.auc.value == 0.75
    )


@pytest.mark.parametrize(
    ("counts", "words"), [("-1", "counts"), ("0.5", "counts"), ("1e16", "limit")]
)
def test_bad_counts_are_refused(counts, words):
    with pytest.raises(InputError, match=words):
        analysis_of(f"y,s,n\nyes,2,{counts}\nno,1,3\n", weight="n")


@given(st.lists(st.floats(allow_nan=False), min_size=2, max_size=8), st.booleans())
def test_a_printed_cutoff_typed_back_gives_the_same_table(values, lower):
    values += [float(np.nextafter(values[0], 0))]
    text = "y,s\n" + "".join(
        f"{('yes', 'no')[i % 2]},{value!r}\n" for i, value in enumerate(values)
    )
    marker = analysis_of(text, score=Score("s", lower)).markers[0]
    for row in range(1, len(marker.curve)):
        assert marker.curve.row_at(marker.scale.parse(formats.row_text(marker, row))) == row


@pytest.mark.parametrize(
    ("typed", "value"), [("0,25", 0.25), ("25%", 0.25), ("−1e-3", -0.001), (" 2 ", 2)]
)
def test_typed_cutoffs(typed, value):
    assert (
        analysis_of("y,s\nyes,0.5\nno,0.1\n", score=Score("s", cutoff=Fixed(typed)))
        .cutoffs[0]
        .value
        == value
    )


@pytest.mark.parametrize("typed", ["abc", "", "nan", ">=3", "1-2"])
def test_a_bad_cutoff_is_refused(typed):
    with pytest.raises(InputError, match="cutoff"):
        analysis_of("y,s\nyes,0.5\nno,0.1\n", score=Score("s", cutoff=Fixed(typed)))


@pytest.mark.parametrize(
    ("share", "text"),
    [(1, "100.0%"), (0.9996, "99.96%"), (0.00004, "0.004%"), (0, "0.0%"), (1 - 1e-9, ">99.9999%")],
)
def test_a_near_miss_is_never_shown_as_all_or_none(share, text):
    assert formats.percent(share) == text


@pytest.mark.parametrize(
    ("text", "outcome", "positive", "score"),
    [
        ("id,PAD,level\n1,Yes,3.5\n2,No,1\n3,No,2\n", "PAD", ("Yes",), "level"),
        ("sex,status,age,score\nm,1,50,3\nf,0,60,1\nm,0,70,2\n", "status", ("1",), "score"),
        ("group,x\nA,3\nB,1\nB,2\n", "group", (), "x"),
        ("a,b,x,z\n1,0,3,4\n0,1,1,5\n0,0,2,6\n", None, (), None),
    ],
)
def test_only_what_is_plain_is_assumed(text, outcome, positive, score):
    spec, said = guess(read_table(Pasted(text)), Spec())
    assert (spec.outcome, spec.positive, [score.column for score in spec.scores]) == (
        outcome,
        positive,
        [score] if score else [],
    )
    assert all(f"“{word}”" in said.sentence for word in filter(None, (outcome, *positive, score)))


def test_choices_that_still_fit_are_kept():
    spec = Spec(
        outcome="y", positive=("yes",), scores=(Score("s", True), Score("gone"))
    ).with_option(GROUP, "lost")
    kept, said = carry_over(spec, read_table(Pasted("s,y\n1,yes\n2,no\n")))
    assert kept == replace(spec, scores=spec.scores[:1]).with_option(GROUP, None)
    assert "“gone”" in said.sentence
    assert "“lost”" in said.sentence
    assert carry_over(spec, read_table(Pasted("s,y\n1,ill\n2,fine\n")))[0].positive == ()


def test_choices_follow_a_heading_that_changed_case():
    spec = Spec(outcome="y", positive=("yes",), scores=(Score("s"),), weight="n")
    kept, said = carry_over(spec, read_table(Pasted("s,y,N\n1,yes,2\n2,no,3\n")))
    assert (kept, said.sentence) == (replace(spec, weight="N"), "")


def test_a_notice_offers_its_mend():
    findings = findings_of("y,s\nyes,1\nyes,2\nno,3\nno,4\n")
    analysis = findings.analysis
    (notice,) = (notice for notice in findings.notices() if notice.offers)
    assert "under 0.5" in notice.text
    assert notice.offers[0].change(Project.of(analysis.table, analysis.spec)).spec.scores[0].lower


def test_uneven_loss_is_pointed_out():
    uneven, few = findings_of("y,s\nyes,\nyes,5\nno,3\nno,4\n").notices()
    assert "50.0% of “yes” but 0.0% of “no”" in uneven.text
    assert "has only 1" in few.text


def test_risks_in_percent_give_the_same_calibration():
    rows = [("yes", 80), ("yes", 35), ("no", 10), ("no", 45), ("no", 20), ("yes", 15)]
    results = []
    for name, form, percent in (
        ("s", "0.{}", False),
        ("risk", "{}%", False),
        ("risk_pct", "{}", False),
        ("s", "{}", True),
    ):
        text = f"y,{name}\n" + "".join(f"{y},{form.format(risk)}\n" for y, risk in rows)
        analysis = analysis_of(text, score=Score(name, risk="percent" if percent else "auto"))
        results.append(
            Calibrations(Findings(analysis, FEATURES, Cache())).of(analysis.markers[0]).slope.value
        )
    assert results == pytest.approx(results[:1] * 4)
    assert analysis_of("y,s\nyes,6.5%\nno,5%\nno,5.5%\n").markers[0].risk_maximum is None


def test_another_score_reuses_the_first_and_a_moved_cutoff_is_a_lookup():
    table, spec = read_table(PAD), EXAMPLES[0].spec
    first = analyze(table, spec, cache=(cache := Cache()))
    second = analyze(table, replace(spec, scores=(*spec.scores, Score("age"))), cache=Cache(cache))
    assert second.markers[0] is first.markers[0]
    assert first.moved(spec.with_score(0, cutoff=Fixed("0.02"))).cutoffs[0].fp == 3394
    assert first.moved(spec.flipped([0])) is None


def test_a_concentration_is_no_risk():
    rows = "yes,0.5\nno,0.1\nno,0.2\n"
    assert analysis_of(f"y,s\n{rows}").markers[0].risk_maximum == 1
    assert analysis_of(f"y,s\n{rows}", score=Score("s", risk="no")).markers[0].risk_maximum is None
    assert analysis_of(f"y,TnI (ng/mL)\n{rows}", score="2").markers[0].risk_maximum is None


@pytest.mark.parametrize(("first", "second"), [("{} mg/L", "{} mg/dL"), ("{}%", "0.{}")])
def test_a_validation_file_in_another_unit_is_refused(first, second):
    first, other = (
        read_table(Pasted(f"y,s\n1,{form.format(8)}\n0,{form.format(2)}\n"))
        for form in (first, second)
    )
    with pytest.raises(InputError, match="same unit"):
        analyze(
            first, Spec(outcome="y", scores=(Score("s"),), validation=SecondFile("b.csv")), other
        )


def test_a_subgroup_of_one_class_has_its_one_rate():
    findings = findings_of("y,s,g\nyes,5,a\nno,1,a\nyes,6,b\nyes,0,b\n", group="g")
    assert Subgroups(findings).score_tables(0)[0].texts[1][2:5] == [
        "undefined (it lacks a class)",
        "50.0% (9.5 to 90.5)",
        "",
    ]
