"""The named figures of one analysis."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Self

from roc_app.core.figure_edits import Edit
from roc_app.core.figure_spec import FigureSpec
from roc_app.data.words import fold, quoted
from roc_app.errors import InputError


@dataclass(frozen=True)
class FigureSet:
    specs: tuple[FigureSpec, ...] = (FigureSpec(),)
    # The position of the one that is shown and exported.
    position: int = field(default=0, compare=False)

    @property
    def current(self) -> FigureSpec:
        return self.specs[self.position]

    @property
    def names(self) -> list[str]:
        return [spec.name for spec in self.specs]

    def with_current(self, spec: FigureSpec) -> Self:
        specs = list(self.specs)
        specs[self.position] = spec
        return replace(self, specs=tuple(specs))

    def switched_to(self, name: str) -> Self:
        if not self._is_taken(name):
            known = quoted(self.names)
            raise InputError(f"There is no figure “{name}”. This analysis has {known}.")
        return replace(self, position=list(map(fold, self.names)).index(fold(name)))

    def showing(self, panels: tuple[str, ...]) -> Self:
        """Turned to a figure of these charts. No figure that was worked on is changed for it."""
        for spec in (self.current, *self.specs):
            if spec.panels == panels:
                return self.switched_to(spec.name)
        if self.specs == (FigureSpec(look=self.current.look),):
            return self.with_current(replace(self.current, panels=panels))
        return self.with_new(panels)

    def with_new(self, panels: tuple[str, ...]) -> Self:
        return self._adding(FigureSpec(panels=panels, look=self.current.look))

    def with_duplicate(self) -> Self:
        return self._adding(self.current)

    def renamed(self, text: str) -> Self:
        name = " ".join(text.split())
        if not name:
            raise InputError("A figure needs a name.")
        if fold(name) != fold(self.current.name) and self._is_taken(name):
            raise InputError(f"Another figure is named “{name}”.")
        return self.with_current(replace(self.current, name=name))

    def without_current(self) -> Self:
        if len(self.specs) == 1:
            raise InputError("An analysis needs one figure.")
        others = self.specs[: self.position] + self.specs[self.position + 1 :]
        return replace(self, specs=others, position=max(self.position - 1, 0))

    def following(self, new_name: Callable[[str], str]) -> Self:
        """A score's edits stay with it when its column is renamed."""

        def followed(edit: Edit) -> Edit:
            if edit.part.is_score:
                return replace(edit, part=replace(edit.part, name=new_name(edit.part.name)))
            return edit

        specs = (replace(spec, edits=tuple(map(followed, spec.edits))) for spec in self.specs)
        return replace(self, specs=tuple(specs))

    def _adding(self, spec: FigureSpec) -> Self:
        names = (f"Figure {number}" for number in count(len(self.specs) + 1))
        free = next(name for name in names if not self._is_taken(name))
        specs = (*self.specs, replace(spec, name=free))
        return replace(self, specs=specs, position=len(self.specs))

    def _is_taken(self, name: str) -> bool:
        return fold(name) in map(fold, self.names)
