"""The named figures of one analysis."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Self

from roc_app.core.figure_edits import Edit, Kind
from roc_app.core.figure_spec import FigureSpec
from roc_app.core.given_names import free_name, is_taken_by_another, position_of
from roc_app.data.words import quoted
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

    @property
    def score_names(self) -> dict[str, str]:
        """Those that the user typed in any figure, by the scores' columns."""
        edits = reversed(self._series_edits)
        return {edit.part.name: edit.text for edit in edits if edit.part.is_score and edit.text}

    def with_shared_series(self, spec: FigureSpec) -> FigureSpec:
        """Each series looks as the user made it in another figure, unless `spec` says otherwise."""
        for edit in self._series_edits:
            so_far = spec.edit_of(edit.part)
            spec = spec.edited(
                edit.part,
                text=so_far.text or edit.text,
                colour=so_far.colour or edit.colour,
                dash=so_far.dash or edit.dash,
            )
        return spec

    @property
    def _series_edits(self) -> list[Edit]:
        """Those of the current figure first."""
        edits = (edit for spec in (self.current, *self.specs) for edit in spec.edits)
        return [edit for edit in edits if edit.part.kind is Kind.SERIES]

    def with_current(self, spec: FigureSpec) -> Self:
        specs = list(self.specs)
        specs[self.position] = spec
        return replace(self, specs=tuple(specs))

    def switched_to(self, name: str) -> Self:
        position = position_of(name, self.names)
        if position is None:
            known = quoted(self.names)
            raise InputError(f"There is no figure “{name}”. This analysis has {known}.")
        return replace(self, position=position)

    def showing(self, panels: tuple[str, ...], score: str) -> Self:
        """Turned to a figure of this score's charts. None that was worked on is changed for it."""
        for spec in (self.current, *self.specs):
            if spec.panels == panels and spec.score in ("", score):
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
        if is_taken_by_another(name, self.names, self.position):
            raise InputError(f"Another figure is named “{name}”.")
        return self.with_current(replace(self.current, name=name))

    def without_current(self) -> Self:
        if len(self.specs) == 1:
            raise InputError("An analysis needs one figure.")
        others = self.specs[: self.position] + self.specs[self.position + 1 :]
        return replace(self, specs=others, position=max(self.position - 1, 0))

    def of_selected_score(self) -> Self:
        return replace(self, specs=tuple(replace(spec, score="") for spec in self.specs))

    def following(self, new_name: Callable[[str], str]) -> Self:
        """A score's edits stay with it when its column is renamed."""

        def followed(spec: FigureSpec) -> FigureSpec:
            edits = (replace(edit, part=edit.part.following(new_name)) for edit in spec.edits)
            return replace(spec, score=new_name(spec.score), edits=tuple(edits))

        return replace(self, specs=tuple(map(followed, self.specs)))

    def _adding(self, spec: FigureSpec) -> Self:
        name = free_name("Figure", len(self.specs) + 1, self.names)
        specs = (*self.specs, replace(spec, name=name))
        return replace(self, specs=specs, position=len(self.specs))
