"""Results as pandas data frames. What is undefined is NaN."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from roc_app.stats.cutoff import Cutoff
from roc_app.stats.evaluation import Evaluation
from roc_app.stats.measures import MEASURES
from roc_app.stats.paired import Comparison
from roc_app.stats.ranking import Ranking


def roc_table(result: Evaluation, intervals: bool) -> pd.DataFrame:
    columns = {
        "cutoff": result.thresholds,
        "tp": result.tp,
        "fp": result.fp,
        "fn": result.positives - result.tp,
        "tn": result.negatives - result.fp,
    }
    # The curve's row 0 flags nobody, and has no cutoff.
    counts = result.curve.counts(slice(1, None))
    for key, measure in MEASURES.items():
        values = measure.values(counts, result.settings)
        columns[key] = np.where(np.isfinite(values), values, np.nan)
        if intervals:
            columns[f"{key}_low"], columns[f"{key}_high"] = measure.bounds(counts, result.settings)
    return pd.DataFrame(columns)


def roc_tables(results: Mapping[str, Evaluation], intervals: bool) -> pd.DataFrame:
    tables = []
    for name, result in results.items():
        table = roc_table(result, intervals)
        table.insert(0, "score", name)
        tables.append(table)
    return pd.concat(tables, ignore_index=True)


def measures(cutoff: Cutoff) -> pd.DataFrame:
    estimates = [cutoff.estimate(key) for key in MEASURES]
    frame = pd.DataFrame(
        [(estimate.value, estimate.low, estimate.high) for estimate in estimates],
        index=pd.Index(list(MEASURES), name="measure"),
        columns=["value", "low", "high"],
        dtype=float,
    )
    return frame.assign(reason=[estimate.reason for estimate in estimates])


def pairs(comparisons: Sequence[Comparison]) -> pd.DataFrame:
    def numbers(values: list[float | None]) -> pd.Series:
        return pd.Series(values, dtype=float)

    gaps = [pair.difference for pair in comparisons]
    frame = pd.DataFrame(
        {
            "a": [pair.a for pair in comparisons],
            "b": [pair.b for pair in comparisons],
            "rows": [pair.rows for pair in comparisons],
            "auc_a": numbers([pair.auc_a for pair in comparisons]),
            "auc_b": numbers([pair.auc_b for pair in comparisons]),
            "difference": numbers([gap.value for gap in gaps]),
            "low": numbers([gap.low for gap in gaps]),
            "high": numbers([gap.high for gap in gaps]),
            "se": numbers([gap.se for gap in gaps]),
            "p": numbers([pair.p for pair in comparisons]),
            "p_holm": numbers([pair.p_holm for pair in comparisons]),
        }
    )
    if any(pair.noninferior is not None for pair in comparisons):
        frame["p_noninferior"] = numbers([pair.p_noninferior for pair in comparisons])
        frame["noninferior"] = pd.array([pair.noninferior for pair in comparisons], "boolean")
    return frame.assign(reason=[gap.reason for gap in gaps])


def ranking(ranked: Ranking, names: Sequence[str]) -> pd.DataFrame:
    columns = ("positives", "negatives", "auc", "low", "high", "se", "p", "q")
    frame = pd.DataFrame({"score": names, **{name: getattr(ranked, name) for name in columns}})
    return frame.take(ranked.order).reset_index(drop=True)
