"""Each row's comparison with the reference, as the features that compare scores have made it."""

from roc_app.core.tables import Cells, Number, p_cell
from roc_app.features.overview.blocks import Block
from roc_app.stats.combined import RATES
from roc_app.stats.estimate import Estimate
from roc_app.stats.paired import Comparison
from roc_app.stats.readers.comparing import Contrast
from roc_app.stats.terms import Terms

_REFERENCE = Number(Estimate(None), undefined="ref.")


def tests_by_row(block: Block) -> dict[int, Comparison | Contrast]:
    """Those against the reference, by the other row's position."""
    return {
        pair.b if pair.a == block.reference else pair.a: pair
        for pair in block.auc_tests
        if block.reference in (pair.a, pair.b)
    }


def auc_test_cells(block: Block) -> dict[int, Cells]:
    """By the row's position."""
    if block.reference is None:
        return {}
    cells: dict[int, Cells] = {block.reference: {"p": _REFERENCE}}
    return cells | {row: {"p": p_cell(pair.p_holm)} for row, pair in tests_by_row(block).items()}


def rate_test_cells(block: Block, terms: Terms) -> dict[int, Cells]:
    """Yes/no tests are compared by their two rates, and not by an area."""
    if block.reference is None:
        return {}
    headings = {key: f"p, {terms.of_rate(key).short}" for key in RATES}
    cells: dict[int, Cells] = {}
    tests = block.rate_tests()
    for row, pair in tests_by_row(block).items():
        if calls := tests.get((pair.a, pair.b)):
            cells[row] = {name: p_cell(getattr(calls, key).p) for key, name in headings.items()}
    if cells:
        cells[block.reference] = dict.fromkeys(headings.values(), _REFERENCE)
    return cells
