"""Steps of 1, 2 or 5 times a power of ten, for ticks and for times."""

import math


def round_step(span: float, most_steps: float) -> float:
    """The smallest with which so many steps cover the span."""
    power = 10.0 ** math.floor(math.log10(span / most_steps))
    steps = (size * power for size in (1, 2, 5))
    return next((step for step in steps if step * most_steps >= span), 10 * power)
