"""Results as the HTML tables that a notebook shows."""

from collections.abc import Sequence
from html import escape

from roc_app.stats.counts import CELLS, short_total
from roc_app.stats.cutoff import Cutoff
from roc_app.stats.estimate import Estimate, defined
from roc_app.stats.evaluation import Evaluation
from roc_app.stats.measures import MEASURES
from roc_app.stats.paired import Comparison
from roc_app.stats.ranking import Ranking
from roc_app.stats.settings import Settings
from roc_app.stats.terms import CLINICAL

MAX_ROWS = 30


def evaluation(result: Evaluation) -> str:
    rows = [
        ["AUC", _value(result.auc), _interval(result.auc)],
        ["Average precision", _value(result.average_precision), result.average_precision.reason],
    ]
    observed = result.curve.unweighted
    caption = f"{observed.positives:,} positive, {observed.negatives:,} negative"
    if result.excluded:
        caption += f", {result.excluded:,} left out"
    return _table(["", "Value", _interval_heading(result.settings)], rows, caption)


def cutoff(chosen: Cutoff) -> str:
    rows = []
    for key, measure in MEASURES.items():
        estimate = chosen.estimate(key)
        rows.append([CLINICAL.say(measure.name), _value(estimate), _interval(estimate)])
    if chosen.value is None:
        rule = "Nobody is positive"
    else:
        rule = f"Positive when the score {chosen.operator} {chosen.value}"
    cells = ", ".join(f"{cell.upper()} {short_total(getattr(chosen, cell))}" for cell in CELLS)
    return _table(["", "Value", _interval_heading(chosen.settings)], rows, f"{rule}: {cells}")


def pairs(comparisons: Sequence[Comparison]) -> str:
    headings = ["A", "B", "Rows", "AUC of A", "AUC of B", "A − B", "CI", "p", "p (Holm)"]
    rows = [
        [
            str(pair.a),
            str(pair.b),
            f"{pair.rows:,}",
            _number(pair.auc_a),
            _number(pair.auc_b),
            _value(pair.difference),
            _interval(pair.difference),
            _p(pair.p),
            _p(pair.p_holm),
        ]
        for pair in comparisons[:MAX_ROWS]
    ]
    return _table(headings, rows, _how_many(len(comparisons), "pairs"))


def ranking(ranked: Ranking, names: Sequence[str]) -> str:
    rows = []
    for index in ranked.order[:MAX_ROWS]:
        auc = Estimate.of(
            ranked.auc[index], ranked.low[index], ranked.high[index], reason=ranked.reason
        )
        tests = [_p(defined(ranked.p[index])), _p(defined(ranked.q[index]))]
        rows.append([str(names[index]), _value(auc), _interval(auc), *tests])
    return _table(["Score", "AUC", "CI", "p", "q"], rows, _how_many(len(names), "scores"))


def _table(headings: Sequence[str], rows: Sequence[Sequence[str]], caption: str) -> str:
    """The one place that writes HTML, so that all text is escaped."""

    def line(tag: str, cells: Sequence[str]) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"

    body = "".join(line("td", row) for row in rows)
    # Jupyter would otherwise read a name with two dollar signs as a formula.
    return (
        f'<table class="tex2jax_ignore mathjax_ignore"><caption>{escape(caption)}</caption>'
        f"<thead>{line('th', headings)}</thead><tbody>{body}</tbody></table>"
    )


def _how_many(count: int, things: str) -> str:
    return f"The first {MAX_ROWS} of {count:,} {things}" if count > MAX_ROWS else ""


def _interval_heading(settings: Settings) -> str:
    return f"{settings.level * 100:g}% CI"


def _value(estimate: Estimate) -> str:
    return _number(estimate.value)


def _interval(estimate: Estimate) -> str:
    if estimate.low is None:
        return estimate.reason
    return f"{_number(estimate.low)} to {_number(estimate.high)}"


def _number(value: float | None) -> str:
    return "undefined" if value is None else f"{value:.3f}"


def _p(value: float | None) -> str:
    return "<0.001" if value is not None and value < 0.001 else _number(value)
