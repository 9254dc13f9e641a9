"""Scores that a spreadsheet compares with a cutoff as the app does.

The app compares every digit. Excel compares 15, and LibreOffice takes near numbers for equal, so to
both 0.3 − 0.1 = 0.19999999999999998 reaches a cutoff of 0.2. Such a score is moved away until the
difference shows in 15 digits. All other scores stay as they are.
"""

import numpy as np

from roc_app.arrays import Floats
from roc_app.stats.curve import flags

# A cutoff of up to this many digits can be typed into the workbook, and classes as in the app.
TYPED_DIGITS = 10
# Relative distances that a spreadsheet sees. The second is the smaller, so that a score moved
# away from the cutoff does not reach the round number beside it.
FROM_ROUND_NUMBER, FROM_CUTOFF = 1e-13, 3e-14
# Spreadsheets know no infinity, and take the smallest floats for zero.
SMALLEST, LARGEST = 1e-290, 1e300


def comparable_cutoff(cutoff: float | None, lower: bool) -> float:
    if cutoff is None:
        # Beyond every score, so that nobody is positive.
        return -10 * LARGEST if lower else 10 * LARGEST
    return float(_clear_of_round_numbers(np.array([cutoff]))[0])


def comparable_scores(scores: Floats, cutoff: float | None, lower: bool) -> Floats:
    moved = _clear_of_round_numbers(scores)
    edge = comparable_cutoff(cutoff, lower)
    gap = abs(edge) * FROM_CUTOFF
    short_of_edge = np.maximum(moved, edge + gap) if lower else np.minimum(moved, edge - gap)
    return np.where(flags(scores, cutoff, lower), moved, short_of_edge)


def _clear_of_round_numbers(scores: Floats) -> Floats:
    """This also parts a lab limit such as <0.04, which is one float step under 0.04, from it."""
    scores = np.sign(scores) * np.abs(scores).clip(SMALLEST, LARGEST)
    rounded = np.array([float(f"{score:.{TYPED_DIGITS}g}") for score in scores.tolist()])
    gap = np.abs(rounded) * FROM_ROUND_NUMBER
    is_close = np.abs(scores - rounded) < gap
    moved: Floats = np.where(is_close, rounded + np.sign(scores - rounded) * gap, scores)
    return moved
