"""The Data page says which side of a hold-out each row is on."""

from dataclasses import replace

from roc_app.core.spec import Holdout, RandomHoldout, Score, Spec
from roc_app.gui.state.pages import MainPage
from tests.support import write


def open_rows(app, folder, holdout):
    """The score is the row's position, and the first row lacks it."""
    rows = "".join(f"{n % 2},{n or ''},{'train' if n % 3 else 'test'}\n" for n in range(60))
    spec = Spec(outcome="y", scores=(Score("level"),), validation=holdout)
    app.open(write(folder, f"y,level,set\n{rows}"), spec)
    app.state.pages.choose(MainPage.DATA)
    app.settle()


def listed(app, heading):
    cells = app.data_view.cells
    return [cells.text(row, cells.headings.index(heading)) for row in range(cells.length)]


def test_each_row_says_its_side(app, tmp_path):
    open_rows(app, tmp_path, Holdout("set", "test"))
    sides = ["development" if n % 3 else "validation" for n in range(1, 60)]
    assert listed(app, "Used for") == ["", *sides]
    app.press("Development  40")
    assert set(listed(app, "set")) == {"train"}


def test_the_rows_of_a_random_hold_out_are_those_that_were_judged(app, tmp_path):
    open_rows(app, tmp_path, RandomHoldout(0.3, 1))
    app.press("Validation  ")
    judged = app.state.analysis.validation.markers[0].values
    assert list(map(float, listed(app, "level"))) == judged[judged > 0].tolist()
    app.state.change(replace(app.state.spec, validation=None))
    app.settle()
    assert (app.data_view.cells.length, "Used for" in app.data_view.cells.headings) == (60, False)
