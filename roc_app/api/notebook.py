"""Results as the HTML tables that a notebook shows."""

from collections.abc import Sequence
from html import escape

from roc_app.core import formats, wording
from roc_app.core.formats import interval_of, p_value, value_of
from roc_app.stats.counts import CELLS, short_total
from roc_app.stats.cutoff import Cutoff
from roc_app.stats.estimate import Estimate, defined
from roc_app.stats.evaluation import Evaluation
from roc_app.stats.measures import MEASURES
from roc_app.stats.paired import Comparison
from roc_app.stats.ranking import Ranking
from roc_app.stats.terms import CLINICAL

MAX_ROWS = 30


def evaluation(result: Evaluation) -> str:
    rows = [
        ["AUC", value_of(result.auc), interval_of(result.auc)],
        ["Average precision", value_of(result.average_precision), result.average_precision.reason],
    ]
    observed = result.curve.unweighted
    caption = f"{observed.positives:,} positive, {observed.negatives:,} negative"
    if result.excluded:
        caption += f", {result.excluded:,} left out"
    return _table(["", "Value", wording.interval_name(result.settings)], rows, caption)


def cutoff(chosen: Cutoff) -> str:
    rows = []
    for key, measure in MEASURES.items():
        estimate = chosen.estimate(key)
        form = formats.of_measure(measure)
        name = CLINICAL.say(measure.name)
        rows.append([name, value_of(estimate, form), interval_of(estimate, form)])
    if chosen.value is None:
        rule = "Nobody is positive"
    else:
        rule = f"Positive when the score {chosen.operator} {chosen.value}"
    cells = ", ".join(f"{cell.upper()} {short_total(getattr(chosen, cell))}" for cell in CELLS)
    return _table(["", "Value", wording.interval_name(chosen.settings)], rows, f"{rule}: {cells}")


def pairs(comparisons: Sequence[Comparison]) -> str:
    headings = ["A", "B", "Rows", "AUC of A", "AUC of B", "A − B", "CI", "p", "p (Holm)"]
    rows = [
        [
            str(pair.a),
            str(pair.b),
            f"{pair.rows:,}",
            _number(pair.auc_a),
            _number(pair.auc_b),
            value_of(pair.difference),
            interval_of(pair.difference),
            p_value(pair.p),
            p_value(pair.p_holm),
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
        tests = [p_value(defined(ranked.p[index])), p_value(defined(ranked.q[index]))]
        rows.append([str(names[index]), value_of(auc), interval_of(auc), *tests])
    return _table(["Score", "AUC", "CI", "p", "q"], rows, _how_many(len(names), "scores"))


def _table(headings: Sequence[str], rows: Sequence[Sequence[str]], caption: str) -> str:
    """All text is escaped here, and so must be given plain."""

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


def _number(value: float | None) -> str:
    return value_of(Estimate(value))
