"""Remarks on a table's rows, as the marks and footnotes of a journal."""

from collections.abc import Sequence

MARKS = "*†‡§¶"


class MarkedName(str):
    """A row's name as it is printed. A table of plain numbers takes its parts."""

    name: str
    remarks: Sequence[str]


class Footnotes:
    """A remark that holds for only some rows gets a mark, which follows their names."""

    def __init__(self, remarks_by_row: Sequence[Sequence[str]], usual: Sequence[str] = ()) -> None:
        """The `usual` remarks get no mark either."""
        remarks = dict.fromkeys(remark for of_row in remarks_by_row for remark in of_row if remark)
        of_all = (remark for remark in remarks if all(remark in row for row in remarks_by_row))
        plain = dict.fromkeys(filter(None, (*usual, *of_all)))
        of_some = (remark for remark in remarks if remark not in plain)
        self._mark_of = {remark: _mark(count) for count, remark in enumerate(of_some)}
        self.notes = [*plain, *(f"{mark} {remark}" for remark, mark in self._mark_of.items())]

    def marked(self, name: str, remarks: Sequence[str]) -> MarkedName:
        marks = (mark for remark, mark in self._mark_of.items() if remark in remarks)
        marked = MarkedName(" ".join([name, *marks]))
        marked.name = name
        marked.remarks = remarks
        return marked


def _mark(count: int) -> str:
    """As journals do, it doubles the marks once they run out."""
    rounds, position = divmod(count, len(MARKS))
    return MARKS[position] * (rounds + 1)
