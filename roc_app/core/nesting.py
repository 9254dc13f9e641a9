"""Which of an analysis's models is nested in which."""

from collections.abc import Mapping
from itertools import permutations

from roc_app.arrays import Floats, Ints
from roc_app.core.cache import Cache
from roc_app.core.fitting import Model
from roc_app.core.model_spec import RIDGE
from roc_app.core.spec import Spec
from roc_app.stats.nesting import is_determined_by

# Most models that are not nested show it in this many rows.
FIRST_LOOK = 2000


def nested_pairs(
    spec: Spec, models: Mapping[str, Model], cache: Cache
) -> frozenset[tuple[str, str]]:
    """The names of each model and of one that can express all that it can."""
    pairs = set()
    for one, other in permutations(spec.models, 2):
        small, large = models[one.name], models[other.name]
        # Where the larger one selects, it was offered its predictors and may have dropped some.
        offered = {*other.predictors, *(predictor.column for predictor in large.predictors)}
        if all(predictor.column in offered for predictor in small.predictors) or (
            # With as many terms as a ridge allows, a model could express anything.
            other.penalty != RIDGE and cache.now(_has_nested_terms, small, large)
        ):
            pairs.add((one.name, other.name))
    return frozenset(pairs)


def _has_nested_terms(small: Model, large: Model) -> bool:
    """As a column is nested in the spline of its copy, or a sum in its parts."""
    some_rows = large.rows[:: max(len(large.rows) // FIRST_LOOK, 1)]
    return all(
        is_determined_by(term_values(small, rows), term_values(large, rows))
        for rows in (some_rows, large.rows)
    )


def term_values(model: Model, rows: Ints) -> list[Floats]:
    """Each term's values in these rows of the table that the model was fitted to."""
    return [term for p in model.predictors for term in p.expand(p.values(model.table)[rows])]
