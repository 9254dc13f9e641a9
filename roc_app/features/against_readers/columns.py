"""The readers' columns, read as ratings and as calls."""

import numpy as np

from roc_app.arrays import Floats
from roc_app.core.cohort import Cohort
from roc_app.core.kinds import ColumnName, Real, Switch
from roc_app.core.marker import Marker
from roc_app.core.options import Option
from roc_app.data.cells.level_names import read_named_score
from roc_app.data.scores import ScoreColumn
from roc_app.data.words import quoted
from roc_app.errors import InputError
from roc_app.stats.curve import flags
from roc_app.stats.readers.contest import Contest

READER_SCORE = Option[tuple[str, ...]](
    "reader_score",
    ColumnName(),
    "a column with one reader’s ratings or yes/no calls, to compare with the scores",
    repeats=True,
)
READERS_LOWER = Option[bool](
    "readers_lower",
    Switch(),
    "lower ratings by the readers mean positive",
    label="A reader’s lower ratings mean positive",
    needs="reader_score",
)
READER_CUTOFF = Option[float | None](
    "reader_cutoff",
    Real(),
    "the rating from which a reader calls a case positive",
    label="A reader calls a case positive from a rating of",
    needs="reader_score",
)
MAX_READINGS = 20_000_000


def build_contest(
    marker: Marker, names: tuple[str, ...], lower: bool, cutoff: float | None
) -> Contest:
    cohort = marker.cohort
    if not cohort.design.independent:
        raise _refusal(
            f"Readers in columns need one row for each case, and cannot allow for "
            f"{cohort.allows_for}. Drop the readers’ columns, or that part of the study design."
        )
    if taken := {cohort.outcome, marker.column.name}.intersection(names):
        raise _refusal(f"{quoted(taken)} cannot be a reader, and also the outcome or a score.")
    if sum(cohort.sizes) * len(names) > MAX_READINGS:
        raise _refusal(f"A score can be set against at most {MAX_READINGS:,} readings.")
    columns = [_read(cohort, name) for name in names]
    # A row of a table of counts stands for several cases.
    counts = cohort.design.weights
    rows = np.repeat(np.arange(len(marker.values)), 1 if counts is None else counts)
    positive, scores = cohort.positive[rows], marker.values[rows]
    ratings = np.array([cohort.pick(column.values)[rows] for column in columns])
    for column, rated in zip(columns, ratings, strict=True):
        classes = positive[~np.isnan(rated) & ~np.isnan(scores)]
        if classes.all() or not classes.any():
            raise _refusal(
                f"“{column.name}” and “{marker.name}” share no cases of one class, so they cannot "
                "be compared. Drop that reader."
            )
    calls = _calls(columns, ratings, lower, cutoff)
    settings = marker.result.settings
    return Contest(positive, scores, marker.curve.lower, ratings, lower, calls, settings)


def _read(cohort: Cohort, name: str) -> ScoreColumn:
    """A reader may also call cases by the outcome's own two levels."""
    for order in ((), (*cohort.negative_levels, *cohort.positive_levels)):
        try:
            return read_named_score(cohort.table, cohort.table.column(name), order)
        except InputError as error:
            if error.choice != "order" and not order:
                raise
    raise _refusal(
        f"“{name}” holds words in no known order. Give a reader’s ratings as numbers, or their "
        "calls as yes and no."
    )


def _calls(
    columns: list[ScoreColumn], ratings: Floats, lower: bool, cutoff: float | None
) -> Floats | None:
    """Yes/no calls as they are. Ratings give calls only at a cutoff."""
    lowest = np.nanmin(ratings, axis=1, keepdims=True)
    highest = np.nanmax(ratings, axis=1, keepdims=True)
    is_graded = ((lowest < ratings) & (ratings < highest)).any(axis=1)
    if not is_graded.any():
        # A reader who always says the same is judged by the others' codes.
        of_each, of_all = (lowest, lowest.min()) if lower else (highest, highest.max())
        called = ratings == np.where(lowest < highest, of_each, of_all)
    elif not is_graded.all():
        names = [
            column.name for column, graded in zip(columns, is_graded, strict=True) if not graded
        ]
        raise _refusal(
            f"Some readers give ratings, but {quoted(names)} only a yes or a no, and their AUCs "
            "cannot be averaged. Choose readers of one kind, or derive a call from each rating."
        )
    elif cutoff is None:
        return None
    elif any(column.scale.words for column in columns):
        raise _refusal("Ratings in words have no numeric cutoff. Derive a yes/no call from each.")
    else:
        called = flags(ratings, cutoff, lower)
    return np.where(np.isnan(ratings), np.nan, called)


def _refusal(message: str) -> InputError:
    return InputError(message, choice=READER_SCORE.name)
