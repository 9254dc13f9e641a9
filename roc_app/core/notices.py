"""What the user should know before trusting a result."""

from collections.abc import Callable, Iterable
from dataclasses import KW_ONLY, dataclass, field, replace

from roc_app.core.project import Project
from roc_app.core.spec import Spec
from roc_app.data.words import quoted


@dataclass(frozen=True)
class Offer:
    """A change that one click makes."""

    label: str
    change: Callable[[Project], Project] = field(compare=False)
    # What does the same on the command line.
    option: str

    @classmethod
    def of_spec(cls, label: str, change: Callable[[Spec], Spec], option: str) -> "Offer":
        """One that changes only the current analysis."""
        return cls(label, lambda project: project.with_spec(change(project.spec)), option)


@dataclass(frozen=True)
class Notice:
    text: str
    offers: tuple[Offer, ...] = ()
    # It quotes the user's cells, which a report must not hold.
    private: bool = False
    _: KW_ONLY
    # The names of the scores that it is about.
    scores: tuple[str, ...] = ()
    # Where it changes how a result must be read: a few words, which the window keeps in sight.
    warning: str = ""
    # Where other scores may get much the same: what holds for them all, and what is this one's.
    gist: str = ""
    detail: str = ""

    def of_data(self, data_name: str) -> "Notice":
        """For one that holds for only one of two sets of data."""
        opening = f"{data_name.capitalize()} data: "
        gist = opening + self.gist if self.gist else ""
        return replace(self, text=opening + self.text, gist=gist)


def said_once(notices: Iterable[Notice]) -> list[Notice]:
    """Those with the same gist become one. Warnings come first, then those with an offer."""
    alike: dict[str | Notice, list[Notice]] = {}
    for notice in notices:
        alike.setdefault(notice.gist or notice, []).append(notice)
    merged = [group[0] if len(group) == 1 else _merged(group) for group in alike.values()]
    return sorted(merged, key=lambda notice: (not notice.warning, not notice.offers))


def _merged(group: list[Notice]) -> Notice:
    scores_by_detail: dict[str, list[str]] = {}
    for notice in group:
        scores_by_detail.setdefault(notice.detail, []).extend(notice.scores)
    lines = [group[0].gist]
    for detail, scores in scores_by_detail.items():
        names = quoted(scores, len(scores))
        lines.append(f"• {names}: {detail}" if detail else f"• {names}")
    return Notice(
        "\n".join(lines),
        tuple(dict.fromkeys(offer for notice in group for offer in notice.offers)),
        any(notice.private for notice in group),
        scores=tuple(name for notice in group for name in notice.scores),
        warning=group[0].warning,
    )
