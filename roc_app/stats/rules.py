"""The rules that choose a cutoff. Each is one entry over the shared counts."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, Literal

import numpy as np

from roc_app.errors import InputError
from roc_app.stats import shares
from roc_app.stats.budget import Budget
from roc_app.stats.costs import Costs, parse_costs
from roc_app.stats.counts import Counts, as_typed, parse_number
from roc_app.stats.terms import Phrase, Term

# A numerator and a denominator, so that whole numbers compare exactly.
Ratio = tuple[Any, Any]
NO_COSTS = "The rule “cost” needs costs. Write it like “cost=5”, or give --costs fn:10,fp:1."
BAD_BUDGET = (
    "A budget is a proportion, such as top=0.1 or top=10%, or a whole number, such as top=500."
)


@dataclass(frozen=True, kw_only=True)
class Rule:
    key: str
    # Its answer to "What matters most?"
    wish: Phrase
    # Completes "chosen as the cutoff with ...". {} is the rule's number.
    wording: Phrase
    # What the rule makes as large as it can, from the counts and the rule's number.
    merit: Callable[[Counts, Fraction], Ratio]
    # The kind of number that the user gives, if any.
    takes: Literal["target", "costs", "budget", "beta"] | None = None
    default: float = 1
    # For a target: the measure that must reach it. Its key is the rule's key.
    reached: shares.Share | None = None
    follows_prevalence: bool = False
    # Whether the best cutoff can lie within a run of negatives.
    needs_every_row: bool = False


def _most_specific(c: Counts, _target: Fraction) -> Ratio:
    # Specificity, scaled so that one more true negative outweighs all the true positives,
    # which then only break ties.
    return c.tn * (c.positives + 1) + c.tp, c.negatives * (c.positives + 1)


def _most_sensitive(c: Counts, _target: Fraction) -> Ratio:
    return c.tp * (c.negatives + 1) + c.tn, c.positives * (c.negatives + 1)


def _f_beta(c: Counts, beta: Fraction) -> Ratio:
    of_recall, of_precision = (beta**2).as_integer_ratio()
    return (of_recall + of_precision) * c.tp, of_recall * c.positives + of_precision * (c.tp + c.fp)


def _signed_square_of_mcc(c: Counts, _unused: Fraction) -> Ratio:
    agreement = c.tp * c.tn - c.fp * c.fn
    margins = (c.tp + c.fp) * (c.tn + c.fn) * c.positives * c.negatives
    # An empty margin leaves no agreement either, and any denominator then gives 0.
    return agreement * abs(agreement), np.where(margins == 0, 1, margins)


def _negative_cost(c: Counts, miss_cost: Fraction) -> Ratio:
    of_miss, of_false_positive = miss_cost.as_integer_ratio()
    return -(c.fn * of_miss + c.fp * of_false_positive), c.total * of_false_positive


def _at_target(raised: Term, reached: Term) -> str:
    return f"the highest {raised} at {reached.with_article} of at least {{}}"


_ALL = (
    Rule(
        key="youden",
        wish=lambda terms: terms.either(
            clinical="Sensitivity + specificity (Youden)", machine_learning="TPR − FPR (Youden)"
        ),
        wording="the highest Youden’s J",
        merit=lambda c, _: (c.tp * c.negatives - c.fp * c.positives, c.positives * c.negatives),
    ),
    Rule(
        key="sensitivity",
        wish=lambda terms: terms.either(
            clinical="Missing few cases (rule out)", machine_learning="High recall"
        ),
        wording=lambda terms: _at_target(terms.specificity, terms.sensitivity),
        merit=_most_specific,
        takes="target",
        default=0.9,
        reached=shares.sensitivity,
    ),
    Rule(
        key="specificity",
        wish=lambda terms: terms.either(
            clinical="Few false positives (rule in)", machine_learning="Few false positives"
        ),
        wording=lambda terms: _at_target(terms.sensitivity, terms.specificity),
        merit=_most_sensitive,
        takes="target",
        default=0.9,
        reached=shares.specificity,
    ),
    Rule(
        key="ppv",
        wish=lambda terms: f"Trusting a positive ({terms.ppv})",
        wording=lambda terms: _at_target(terms.sensitivity, terms.ppv),
        merit=_most_sensitive,
        takes="target",
        default=0.8,
        reached=shares.ppv,
        follows_prevalence=True,
    ),
    Rule(
        key="npv",
        wish=lambda terms: f"Trusting a negative ({terms.npv.short})",
        wording=lambda terms: _at_target(terms.specificity, terms.npv),
        merit=_most_specific,
        takes="target",
        default=0.95,
        reached=shares.npv,
        follows_prevalence=True,
    ),
    Rule(
        key="cost",
        wish="The lowest cost of errors",
        wording="the lowest expected cost, where a miss costs as much as {} false positives",
        merit=_negative_cost,
        takes="costs",
        default=5,
        follows_prevalence=True,
    ),
    Rule(
        key="top",
        wish="Only as many as can be reviewed",
        wording="a review budget, as the laxest cutoff that is positive for at most {}",
        merit=lambda c, _: shares.flagged(c),
        takes="budget",
        default=0.1,
        follows_prevalence=True,
        needs_every_row=True,
    ),
    Rule(
        key="closest",
        wish="Closest to the top-left corner",
        wording="the least distance to the ROC plot’s top-left corner",
        merit=lambda c, _: (
            -((c.fn * c.negatives) ** 2 + (c.fp * c.positives) ** 2),
            (c.positives * c.negatives) ** 2,
        ),
    ),
    Rule(
        key="equal",
        wish=lambda terms: f"{terms.sensitivity.capital} equal to {terms.specificity}",
        wording=lambda terms: f"{terms.sensitivity} closest to {terms.specificity}",
        merit=lambda c, _: (
            -abs(c.tp * c.negatives - c.tn * c.positives),
            c.positives * c.negatives,
        ),
        needs_every_row=True,
    ),
    Rule(
        key="fbeta",
        wish="The best F-score",
        wording="the highest F-score (beta = {})",
        merit=_f_beta,
        takes="beta",
        follows_prevalence=True,
    ),
    Rule(
        key="mcc",
        wish="The best MCC",
        wording="the highest Matthews correlation coefficient",
        merit=_signed_square_of_mcc,
        follows_prevalence=True,
        # Below the diagonal, MCC can rise along a run of negatives.
        needs_every_row=True,
    ),
    Rule(
        key="accuracy",
        wish="The best accuracy",
        wording="the highest accuracy",
        merit=lambda c, _: shares.accuracy(c),
        follows_prevalence=True,
    ),
)
RULES = {rule.key: rule for rule in _ALL}


@dataclass(frozen=True)
class Goal:
    """A rule with the user's numbers. `str(goal)` is the text that `parse_goal` reads."""

    key: str = "youden"
    number: float = 1
    # A target must be met by the lower end of the measure's interval.
    confident: bool = False
    # The number of a budget is of people, and not a share of them.
    is_count: bool = False
    # What the cost rule weighs. In an analysis, None stands for the analysis's costs.
    costs: Costs | None = None
    # Take the roundest number that is nearly as good as the best cutoff.
    rounded: bool = False

    def __post_init__(self) -> None:
        if self.key not in RULES:
            raise InputError(f"There is no rule “{self.key}”. The rules are {', '.join(RULES)}.")
        if self.rule.takes == "target" and not 0 < self.number <= 1:
            raise InputError("A target lies above 0 and at most 1. For 90%, give 0.9.")
        if self.rule.takes == "budget":
            is_usable = self.number % 1 == 0 if self.is_count else self.number <= 1
            if not (is_usable and self.number > 0):
                raise InputError(BAD_BUDGET)
        if not 1e-9 <= self.number <= 1e9:
            raise InputError(f"The number for the rule “{self.key}” must be above zero.")
        if self.confident and self.rule.takes != "target":
            raise InputError("Only a target, such as sensitivity=0.9, can be met with confidence.")

    @property
    def rule(self) -> Rule:
        return RULES[self.key]

    @property
    def budget(self) -> Budget | None:
        return Budget(self.exact_number, self.is_count) if self.rule.takes == "budget" else None

    def with_budget_turned(self, everyone: float) -> "Goal":
        """The same budget as a share in place of a count, or the other way round."""
        if self.is_count:
            share = min(float(f"{self.number / everyone:.3g}"), 1)
            return replace(self, number=share, is_count=False)
        return replace(self, number=max(round(self.number * everyone), 1), is_count=True)

    @property
    def lacks_costs(self) -> bool:
        return self.rule.takes == "costs" and self.costs is None

    @property
    def exact_number(self) -> Fraction:
        if self.lacks_costs:
            raise InputError(NO_COSTS)
        return self.costs.ratio if self.costs else as_typed(self.number)

    def __str__(self) -> str:
        text = self.key
        if self.costs:
            text += f"={self.costs}"
        elif self.budget == Budget(Fraction(1)):
            # A bare 1 is a count.
            text += "=100%"
        elif self.rule.takes and not self.lacks_costs:
            text += f"={self.number:.15g}"
        if self.confident:
            text += ",confident"
        if self.rounded:
            text += ",rounded"
        return text


def parse_goal(text: str) -> Goal:
    """Read `youden`, `ppv=0.8,confident`, `top=10%`, `cost=5` or `cost=fn:10,fp:1,tp:-2`."""
    if text.lower().endswith(",rounded"):
        return replace(parse_goal(text[: -len(",rounded")]), rounded=True)
    key, _, argument = text.lower().replace(" ", "").partition("=")
    rule = Goal(key).rule
    if not argument and rule.takes in (None, "costs"):
        return Goal(key)
    if not (argument and rule.takes):
        form = f"{key}={rule.default:g}" if rule.takes else key
        raise InputError(f"Write this rule like “{form}”.")
    confident = argument.endswith(",confident")
    argument = argument.removesuffix(",confident")
    try:
        if rule.takes == "costs":
            return Goal(key, confident=confident, costs=parse_costs(argument))
        number = parse_number(argument)
    except InputError:
        raise
    except ValueError:
        raise InputError(f"The rule “{text}” holds something that is not a number.") from None
    # top=1 is one person, and top=1.0 or top=100% is everyone.
    is_count = argument == "1" or (number > 1 and not argument.endswith("%"))
    return Goal(key, number, confident, is_count=rule.takes == "budget" and is_count)
