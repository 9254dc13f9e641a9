"""Every sample-size plan, by its word on the command line."""

from roc_app.calculators.power import COMPARE, ONE_AUC
from roc_app.calculators.precision import ACCURACY, AUC_PRECISION

PLANS = {plan.key: plan for plan in (ONE_AUC, COMPARE, AUC_PRECISION, ACCURACY)}
