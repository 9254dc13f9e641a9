"""The repeated pick, against a count of pairs."""

import numpy as np
import pytest

from roc_app.stats.curve import build_curve
from roc_app.stats.design import Independent
from roc_app.stats.picked import corrected_auc
from roc_app.stats.regression import Outcomes
from roc_app.stats.screening import Pool, repeat_picks
from roc_app.stats.settings import Settings

ILL = np.arange(40) < 15
SETTINGS = Settings(replicates=100)


def by_pairs(scores, rows):
    known = rows & ~np.isnan(scores)
    return np.mean(np.sign(scores[known & ILL, None] - scores[known & ~ILL]) + 1) / 2


@pytest.fixture
def scores():
    random = np.random.default_rng(0)
    tied = random.normal(size=(30, 40)).round(1)
    tied[np.arange(30), random.integers(40, size=30)] = np.nan
    return tied


def test_leads_are_the_aucs_with_ties_and_gaps(scores):
    pool = Pool.of(scores, Outcomes(ILL, Independent()))
    everyone = np.ones(40, dtype=bool)
    assert pool.overall_leads + 0.5 == pytest.approx([by_pairs(row, everyone) for row in scores])


def test_a_fold_never_sees_its_held_out_outcomes(scores):
    training = np.arange(40) % 5 > 0
    leads = [
        Pool.of(scores, Outcomes(ill, Independent())).leads(training[None])
        for ill in (ILL, np.where(training, ILL, ~ILL))
    ]
    assert np.array_equal(*leads)


def test_the_correction_is_the_mean_lead_in_the_held_out_rows(scores):
    pool = Pool.of(scores, Outcomes(ILL, Independent()))
    best = int(pool.order[0])
    lower = bool(pool.overall_leads[best] < 0)
    pick = repeat_picks(pool, {best: lower}, SETTINGS)[best]
    marker = -scores[best] if lower else scores[best]
    stand_ins = scores[pick.stand_ins] * np.where(pick.stand_in_is_lower, -1, 1)[:, None]
    leads = [
        by_pairs(marker, rows) - by_pairs(stand_in, rows)
        for stand_in, rows in zip(stand_ins, pick.held_out, strict=True)
    ]
    known = ~np.isnan(marker)
    curve = build_curve(ILL[known], marker[known], Independent())
    assert np.mean(leads) > 0.02
    expected = by_pairs(marker, known) - np.mean(leads)
    assert corrected_auc(pick, curve, SETTINGS).value == pytest.approx(expected)
