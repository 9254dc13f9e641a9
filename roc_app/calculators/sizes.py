"""What the plans share: their common inputs, whole numbers of people, and the curve against n."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from roc_app.calculators.calculator import Values, Worked
from roc_app.calculators.fields import Between, Count, Field
from roc_app.core.charts.description import (
    Axis,
    Chart,
    Dots,
    Layer,
    LegendEntry,
    Line,
    Note,
    Role,
    Series,
    SeriesDash,
)
from roc_app.core.feature import Data
from roc_app.core.formats import Format, short_percent
from roc_app.core.kinds import OneOf
from roc_app.core.references import Reference
from roc_app.core.round_steps import round_step
from roc_app.core.tables import Cells, ResultTable, count, number
from roc_app.errors import InputError
from roc_app.stats.counts import as_typed
from roc_app.stats.sample_size import MOST_PEOPLE
from roc_app.stats.terms import CLINICAL

# A class needs two members to have a variance.
LEAST_IN_CLASS = 2
SMALL_CLASS = 15
CURVE_POINTS = 80

AUC_RANGE = Between(
    "A", low=0.5, if_low="0.5 is chance. If lower scores mean positive, give 1 minus the AUC."
)
AUC = Field(
    "auc", AUC_RANGE, "the AUC that you expect", label="AUC", required=True, examples=("0.75",)
)
RATIO = Field(
    "ratio",
    Between("K", low=0.0001, high=100_000),
    "negatives for each positive",
    label="Negatives per positive",
    default="1",
)
DROPOUT = Field(
    "dropout",
    Between("P", includes_low=True),
    "the proportion of those enrolled who will give no result",
    label="Drop-out",
    default="0",
)


@dataclass(frozen=True)
class Method:
    name: str
    # Follows "The calculation uses".
    wording: str
    references: tuple[Reference, ...]


def method_field(methods: Mapping[str, Method]) -> Field:
    """The first is the default."""
    return Field(
        "method",
        OneOf.words(*methods),
        "the formula",
        label="Method",
        default=next(iter(methods)),
        choices={key: method.name for key, method in methods.items()},
    )


def total_field(target: Field) -> Field:
    wanted = CLINICAL.say(target.label).lower()
    return Field(
        "total",
        Count(),
        f"a given number of people with a result, for which to find the {wanted}",
        label="Or a given total",
        excludes=(target.name,),
    )


@dataclass(frozen=True)
class Size:
    """The classes of one group. An unpaired comparison has two such groups."""

    positives: int
    negatives: int
    groups: int = 1

    @classmethod
    def of_total(cls, total: int, share_positive: Fraction, groups: int = 1) -> "Size":
        """The smaller class is rounded up."""
        if total > MOST_PEOPLE:
            raise InputError(f"The total can be at most {MOST_PEOPLE:,}.", choice="total")
        if total % groups:
            raise InputError("Two equal groups need an even total.", choice="total")
        least = groups * least_total(share_positive)
        if total < least:
            message = f"Each class needs {LEAST_IN_CLASS} people, which takes a total of {least:,}."
            raise InputError(message, choice="total")
        in_group = total // groups
        rounded = math.ceil if share_positive <= 0.5 else math.floor
        positives = rounded(in_group * share_positive)
        return cls(positives, in_group - positives, groups)

    @property
    def total(self) -> int:
        return self.groups * (self.positives + self.negatives)

    def to_enrol(self, dropout: float) -> int:
        return self.groups * math.ceil((self.positives + self.negatives) / (1 - as_typed(dropout)))

    def __str__(self) -> str:
        classes = f"{self.positives:,} positives and {self.negatives:,} negatives"
        each = " in each of two groups" if self.groups > 1 else ""
        return f"{self.total:,} people ({classes}{each})"


def share_positive(ratio: float) -> Fraction:
    return 1 / (1 + as_typed(ratio))


def least_total(share_positive: Fraction) -> int:
    """That leaves enough in each class, once the smaller is rounded up."""
    smaller_share = min(share_positive, 1 - share_positive)
    return max(2 * LEAST_IN_CLASS, (LEAST_IN_CLASS - 1) // smaller_share + 1)


def within_reach(size: int | None, advice: str, field: Field) -> int:
    if size is None or size > MOST_PEOPLE:
        message = f"That would take more than {MOST_PEOPLE:,} people. {advice}"
        raise InputError(message, choice=field.name)
    return size


@dataclass(frozen=True, kw_only=True)
class Outcome:
    """What a larger study improves: the power, or the half-width of an interval."""

    key: str
    name: str
    form: Format
    reached: float
    # Each gives the outcome at a total. Where there are several, they are named.
    curves: Mapping[str, Callable[[float], float]]
    rises: bool


def planned(
    title: str,
    values: Values,
    size: Size,
    outcome: Outcome,
    method: Method,
    sentences: Sequence[str],
) -> Worked:
    """`sentences` say what the sample gives. Those on the method and on drop-out follow them."""
    dropout = values[DROPOUT.name]
    enrol = size.to_enrol(dropout)
    classes = {"positives": size.positives, "negatives": size.negatives}
    everyone = {name: size.groups * people for name, people in classes.items()}
    cells: Cells = {name.capitalize(): count(people) for name, people in everyone.items()}
    cells["Total"] = count(size.total)
    cited = ", ".join(str(place + 1) for place in range(len(method.references)))
    paragraph = [*sentences, f"The calculation uses {method.wording} [{cited}]."]
    headline = f"{size}: {outcome.name.lower()} {outcome.form(outcome.reached)}."
    if dropout:
        cells["To enrol"] = count(enrol)
        headline += f" Enrol {enrol:,}."
        paragraph.append(
            f"To allow for {short_percent(dropout)} drop-out, {enrol:,} people will be enrolled."
        )
    cells[outcome.name] = number(outcome.reached, outcome.form)
    data: Data = {**everyone, "total": size.total, "enrol": enrol, outcome.key: outcome.reached}
    if size.groups > 1:
        data["per_group"] = classes
    notices = []
    if min(classes.values()) < SMALL_CLASS:
        notices.append(
            f"With under {SMALL_CLASS} people in a class the formula is rough, and the study may "
            "well fall short of it. Plan for more."
        )
    return Worked(
        title=title,
        headline=headline,
        tables=[ResultTable.of_columns("Sample size", [(method.name, cells)])],
        paragraph=" ".join(paragraph),
        references=method.references,
        chart=_chart(size, outcome),
        caption=sentences[0],
        data=data | {"inputs": values},
        notices=notices,
    )


def _axis(label: str, highest: float, tick_format: str) -> Axis:
    """From zero, with up to five round steps."""
    places = np.arange(0, 1.001 * highest, round_step(highest, 5)).tolist()
    return Axis(label, 0, highest, tuple((place, tick_format.format(place)) for place in places))


def _chart(size: Size, outcome: Outcome) -> Chart:
    total, reached = size.total, outcome.reached
    fewest = max(total / 20, total * LEAST_IN_CLASS / min(size.positives, size.negatives))
    totals = np.geomspace(fewest, 2 * total, CURVE_POINTS)
    layers: list[Layer] = [Line([0, total, total], [reached, reached, 0], "muted", 1, width=1)]
    for position, (name, curve) in enumerate(outcome.curves.items()):
        label = LegendEntry(name) if len(outcome.curves) > 1 else None
        heights = [curve(people) for people in totals.tolist()]
        ink = Series(Role.MEASURE, position, name)
        layers.append(Line(totals, heights, ink, SeriesDash(), width=2, label=label))
    text = f"n = {total:,}: {outcome.form(reached)}"
    layers += [
        Dots([total], [reached], "text", size=8),
        Note(total, reached, text, side=(1, -1 if outcome.rises else 1), strong=True),
    ]
    return Chart(
        x=_axis("People with a result", 2 * total, "{:,.0f}"),
        y=_axis(outcome.name, 1 if outcome.rises else 3 * reached, "{:g}"),
        layers=layers,
    )
