"""Undo and redo, over whole frozen studies."""

from collections.abc import Hashable

from roc_app.core.study import Study

MOST_STEPS = 500


class History:
    def __init__(self) -> None:
        self.past: list[Study] = []
        self.future: list[Study] = []
        self._gesture: Hashable = None

    def record(self, before: Study, gesture: Hashable = None) -> None:
        """The changes of one gesture, such as a drag, make one step."""
        if gesture is None or gesture != self._gesture:
            self.past = [*self.past[1 - MOST_STEPS :], before]
        self.future, self._gesture = [], gesture

    def undo(self, now: Study) -> Study:
        self._gesture = None
        self.future.append(now)
        return self.past.pop()

    def redo(self, now: Study) -> Study:
        self._gesture = None
        self.past.append(now)
        return self.future.pop()
