"""The bootstrap of a reader study."""

import numpy as np
import pytest

from roc_app.stats.design.readers import Readers

REPLICATES = 20_000


def draws(reader, case, positive):
    """With each reading in a cell by itself."""
    design = Readers(np.array(reader), np.array(case), np.array(positive))
    resampler = design.resampler([design.cells(design.positive), design.cells(~design.positive)])
    return resampler and resampler.draw(np.random.default_rng(1), REPLICATES)


def crossed(readers, cases):
    reader, case = np.divmod(np.arange(readers * cases), cases)
    return reader, case, case < cases // 2


def test_a_mean_varies_as_it_does_when_rows_and_columns_are_redrawn():
    readers, cases = 4, 6
    random = np.random.default_rng(2)
    values = random.normal(size=(readers, cases)) + random.normal(size=(readers, 1))
    positives, _ = draws(*crossed(readers, 2 * cases))
    means = positives.totals @ values.ravel() / values.size
    by_reader, by_case = values.mean(axis=1, keepdims=True), values.mean(axis=0)
    rest = values - by_reader - by_case
    exact = by_reader.var() / readers + by_case.var() / cases + rest.var() / values.size
    assert means.var() == pytest.approx(exact, rel=0.04)


def test_both_classes_have_the_same_readers():
    positives, negatives = (
        draw.totals.reshape(-1, 3, 5).sum(axis=2) for draw in draws(*crossed(3, 10))
    )
    assert np.array_equal(positives, negatives)


@pytest.mark.parametrize(("readers", "chance_of_new_reader"), [(1, 1), (3, (2 / 3) ** 3)])
def test_a_reading_is_left_out_with_its_reader_and_its_case(readers, chance_of_new_reader):
    positives, _ = draws(*crossed(readers, 10))
    undrawn = positives.undrawn()
    assert not (undrawn * positives.totals).any()
    assert undrawn.mean() == pytest.approx(chance_of_new_reader * (4 / 5) ** 5, rel=0.03)


def test_no_replicate_lacks_a_class_where_readers_read_different_cases():
    for draw in draws([0, 0, 1, 1], [0, 1, 2, 3], [True, False, True, False]):
        assert draw.totals.sum(axis=1).all()


def test_a_class_of_one_case_is_not_resampled():
    assert draws(*crossed(3, 3)) is None
