"""Three or more classes, each of which has its score.

Throughout, `classes` holds each row's position in `scores`. Each class is present, and no score
is missing.
"""

from roc_app.stats.multiclass.macro import multiclass_auc
from roc_app.stats.multiclass.sorting import sort_each

__all__ = ["multiclass_auc", "sort_each"]
