"""The sorts, and the curves and areas built on them, on scores that are hard to keep apart."""

from fractions import Fraction

import numpy as np
import pytest

from roc_app import compare, evaluate
from roc_app.stats import areas, sorting

LARGEST = np.finfo(float).max
LANDMARKS = np.array([0, 5e-324, 2.3e-308, 1e-200, 0.3, 1, 2, 1e200, LARGEST, np.inf])
SEEDS = range(12)


def awkward_scores(random, shape):
    """Of both signs, and tied or a few float steps apart."""
    marks = random.choice(LANDMARKS, random.integers(1, 8))
    bits = random.choice(marks, shape).view(np.int64)
    reach = random.choice([1, 3, 1000, 1 << 60])
    bits += random.integers(-reach, reach + 1, shape)
    magnitudes = bits.clip(0, LANDMARKS.view(np.int64)[-1]).view(float)
    return np.where(random.random(shape) < random.choice([0, 0.1, 0.5, 1]), -magnitudes, magnitudes)


def outcomes(random, rows):
    return np.r_[True, True, False, False, random.random(rows - 4) < random.random()]


@pytest.fixture(autouse=True, params=["short", "long"])
def _treated_as(request, monkeypatch):
    if request.param == "long":
        monkeypatch.setattr(sorting, "WORTH_TWO_CORES", 8)
        monkeypatch.setattr(areas, "STRETCH", 7)


def test_each_row_of_a_block_is_put_in_order():
    for seed in range(100):
        random = np.random.default_rng(seed)
        keys = awkward_scores(random, random.integers(1, (5, 70)))
        gaps = random.random(keys.shape) < random.choice([0, 0.2])
        keys[gaps] = np.copysign(np.nan, keys[gaps])
        in_order, order = sorting.sort_with_order(keys)
        assert np.array_equal(in_order, np.sort(keys), equal_nan=True)
        assert np.array_equal(keys.take(order), in_order, equal_nan=True)
        assert np.sort(order).ravel().tolist() == list(range(keys.size))


@pytest.mark.parametrize("lower", [False, True])
@pytest.mark.parametrize("most_people", [None, 10**12])
def test_a_curve_has_the_counts_and_areas_of_direct_comparisons(lower, most_people):
    for seed in SEEDS:
        random = np.random.default_rng(seed)
        y, score = outcomes(random, 60), awkward_scores(random, 60)
        weights = random.integers(1, most_people, 60) if most_people else None
        people = np.ones(60, dtype=int) if weights is None else weights
        result = evaluate(y, score, lower=lower, weights=weights)

        cutoffs = np.array(sorted(set(score.tolist()), reverse=not lower))
        flagged = score <= cutoffs[:, None] if lower else score >= cutoffs[:, None]
        tp, fp = (flagged & y) @ people, (flagged & ~y) @ people
        assert result.thresholds.tolist() == cutoffs.tolist()
        assert not np.signbit(result.thresholds[cutoffs == 0]).any()
        assert (result.tp.tolist(), result.fp.tolist()) == (tp.tolist(), fp.tolist())

        ill, well = people[y].astype(object), people[~y].astype(object)
        beats = np.less if lower else np.greater
        halves = 2 * beats(score[y, None], score[~y]) + (score[y, None] == score[~y])
        wins = halves.astype(object) * Fraction(1, 2)
        auc = ill @ wins @ well / (ill.sum() * well.sum())
        variance = sum(
            own @ (won @ other / other.sum() - auc) ** 2 / (own.sum() * (own.sum() - 1))
            for own, other, won in ((ill, well, wins), (well, ill, wins.T))
        )
        precision = np.diff(tp, prepend=0) @ (tp / (tp + fp)) / tp[-1]
        assert result.auc.value == pytest.approx(float(auc), rel=1e-13)
        assert (result.auc.se or 0) == pytest.approx(float(variance) ** 0.5, rel=1e-11, abs=0)
        assert result.average_precision.value == pytest.approx(precision, rel=1e-13)


@pytest.mark.parametrize("design", [{}, {"clusters": np.arange(40) // 2}])
def test_a_ranking_agrees_with_each_marker_by_itself(design):
    random = np.random.default_rng(0)
    y = outcomes(random, 40)
    markers = {str(seed): awkward_scores(random, 40) for seed in SEEDS}
    for scores in list(markers.values())[::2]:
        scores[random.integers(4, 40, 5)] = np.nan
    ranking = compare(y, markers, **design).ranking()
    alone = [evaluate(y, scores, **design).auc for scores in markers.values()]
    assert ranking.auc == pytest.approx([auc.value for auc in alone])
    assert ranking.se == pytest.approx([auc.se or 0 for auc in alone])
    assert ranking.low == pytest.approx([auc.low for auc in alone])
