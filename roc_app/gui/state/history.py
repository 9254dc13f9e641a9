"""Undo and redo, over whole frozen projects."""

from collections.abc import Hashable

from roc_app.core.project import Project

MOST_STEPS = 500


class History:
    def __init__(self) -> None:
        self.past: list[Project] = []
        self.future: list[Project] = []
        self._gesture: Hashable = None

    def copy(self) -> "History":
        copied = History()
        copied.past = list(self.past)
        copied.future = list(self.future)
        return copied

    def record(self, before: Project, gesture: Hashable = None) -> None:
        """The changes of one gesture, such as a drag, make one step."""
        if gesture is None or gesture != self._gesture:
            self.past = [*self.past[1 - MOST_STEPS :], before]
        self.future = []
        self._gesture = gesture

    def undo(self, now: Project) -> Project:
        self._gesture = None
        self.future.append(now)
        return self.past.pop()

    def redo(self, now: Project) -> Project:
        self._gesture = None
        self.past.append(now)
        return self.future.pop()
