"""What a cutoff costs at an assumed prevalence, where a false alarm costs 1."""

from itertools import product

from tests.outputs.oracle.two_by_two import square_and_add
from tests.outputs.oracle.values import Between, estimate


def about_costs(cutoff, miss, people, prevalence):
    def cost(sensitivity, specificity):
        return miss * prevalence * (1 - sensitivity) + (1 - prevalence) * (1 - specificity)

    of_none, of_all = cost(0, 1), cost(1, 0)
    formulas = {
        "per_case": cost,
        "total": lambda *rates: people * cost(*rates),
        "saving_over_none": lambda *rates: of_none - cost(*rates),
        "saving_over_all": lambda *rates: of_all - cost(*rates),
    }
    apparent = cutoff["sensitivity"], cutoff["specificity"]
    corrected = cutoff["corrected"]["sensitivity"], cutoff["corrected"]["specificity"]
    return {
        **{key: square_and_add(formula, *apparent) for key, formula in formulas.items()},
        "corrected": {key: _between(formula, corrected) for key, formula in formulas.items()},
        "none": {"per_case": _exact(of_none), "total": _exact(people * of_none)},
        "all": {"per_case": _exact(of_all), "total": _exact(people * of_all)},
    }


def _exact(value):
    return estimate(value, value, value)


def _between(formula, rates):
    """Each corrected rate is known only to within its Monte Carlo error."""
    parts = ("value", "low", "high")
    extremes = [
        [{part: getattr(rate[part], end) for part in parts} for end in ("low", "high")]
        for rate in rates
    ]
    found = [square_and_add(formula, *pair) for pair in product(*extremes)]
    by_part = ([result[part] for result in found] for part in parts)
    return estimate(*(Between(min(values), max(values)) for values in by_part))
