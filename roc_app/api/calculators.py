"""`roc_app.plan` and `roc_app.table`: the calculators, from Python."""

import html
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from roc_app.api.keywords import as_given
from roc_app.api.study import Text
from roc_app.calculators import outputs
from roc_app.calculators.calculator import Calculator, Worked
from roc_app.calculators.messages import with_options
from roc_app.calculators.plans import PLANS
from roc_app.calculators.table import TABLE
from roc_app.command import terms
from roc_app.errors import InputError
from roc_app.output.as_html import as_html

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Calculated:
    """What a calculator found."""

    def __init__(self, worked: Worked) -> None:
        self._worked = worked

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        return outputs.as_json(self._worked)

    def summary(self) -> Text:
        return Text(outputs.as_text(self._worked))

    def paper(self) -> Text:
        """The paragraph for a protocol or a paper, with its references."""
        return Text(self._worked.text_to_copy)

    def plot(self, ax: "Axes | None" = None, **options: object) -> "Axes":
        """The options are those of a saved figure."""
        from roc_app.api.plots import new_axes
        from roc_app.output.figure import draw_chart_on

        chart = self._worked.chart_to_draw()
        ax = ax or new_axes((5, 4))
        given = as_given({"font_size": 10, **options}, outputs.OPTIONS)
        draw_chart_on(ax, chart, outputs.figure_of(given))
        return ax

    def save(self, path: str | PathLike[str], **options: object) -> Path:
        """A figure or a report, by the extension."""
        outputs.save(self._worked, Path(path), as_given(options, outputs.OPTIONS))
        return Path(path)

    def __repr__(self) -> str:
        return str(self.summary())

    def _repr_html_(self) -> str:
        worked = self._worked
        texts = (f"<p>{html.escape(text)}</p>" for text in (worked.headline, *worked.notices))
        return "".join([*texts, *map(as_html, worked.tables)])


def plan(kind: str, **inputs: object) -> Calculated:
    """Sample size for "auc", "compare", "precision" or "accuracy".

    Each option of `roc-app plan` is a keyword of its name, as in
    `plan("compare", auc=[0.8, 0.9], correlation=0.4)`.
    """
    if kind not in PLANS:
        raise InputError(f"There is no plan “{kind}”. Choose {' or '.join(PLANS)}.")
    return _work(PLANS[kind], inputs)


def table(**inputs: object) -> Calculated:
    """The measures of a 2x2 table, as in `table(tp=44, fp=13, fn=7, tn=45, pre_test=0.1)`."""
    return _work(TABLE, inputs)


def _work(calculator: Calculator, inputs: dict[str, object]) -> Calculated:
    try:
        return Calculated(calculator.work(as_given(inputs, (*calculator.fields, terms.OPTION))))
    except InputError as error:
        raise InputError(with_options(error, as_keywords=True), choice=error.choice) from None
