"""What a row is: a patient, a lesion, a loan."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from roc_app.core.kinds import Kind
from roc_app.core.options import Option
from roc_app.core.spec import SecondFile
from roc_app.core.steps.naming.syntax import column_and_rest, unquoted, written
from roc_app.core.steps.step import Step
from roc_app.data.table import Table
from roc_app.data.words import Noun
from roc_app.errors import InputError

ROW_IS = Option[str](
    "row_is",
    Kind("ONE[,MANY]"),
    "what the text calls a row, such as patient, or foetus,foetuses with its plural",
)
_IRREGULAR = {
    "person": "people",
    "child": "children",
    "woman": "women",
    "man": "men",
    "tooth": "teeth",
    "foot": "feet",
    "mouse": "mice",
    "calf": "calves",
    "sheep": "sheep",
    "fish": "fish",
    "serum": "sera",
    "vertebra": "vertebrae",
}


def plural_of(noun: str) -> str:
    """The usual English plural."""
    start, space, word = noun.rpartition(" ")
    if word in _IRREGULAR:
        return start + space + _IRREGULAR[word]
    if word.endswith("sis"):
        return noun.removesuffix("is") + "es"
    if word.endswith(("s", "x", "z", "ch", "sh")):
        return noun + "es"
    if word.endswith("y") and not word.endswith(("ay", "ey", "oy", "uy")):
        return noun.removesuffix("y") + "ies"
    return noun + "s"


@dataclass(frozen=True)
class RowNoun(Step):
    one: str
    many: str

    kind = "row_noun"
    options = (ROW_IS,)

    def __post_init__(self) -> None:
        if not self.one.strip() or not self.many.strip():
            raise InputError("Say what a row is, such as “patient”, and several, “patients”.")

    @classmethod
    def from_options(cls, given: Mapping[Option[Any], Sequence[str]]) -> Self:
        one, many = column_and_rest(ROW_IS, given[ROW_IS][0] + ",", ",")
        return cls(one, unquoted(many.removesuffix(",")) or plural_of(one))

    def as_options(self) -> Iterator[tuple[Option[Any], str]]:
        nouns = [self.one] if self.many == plural_of(self.one) else [self.one, self.many]
        yield ROW_IS, ",".join(written(noun, ",") for noun in nouns)

    @property
    def needs(self) -> tuple[str, ...]:
        return ()

    @property
    def sentence(self) -> str:
        return f"The study counts {self.many}"

    @property
    def record(self) -> str:
        return ""

    def apply(self, table: Table, files: Mapping[SecondFile, Table]) -> Table:
        return replace(table, row_noun=Noun(self.one, self.many))
