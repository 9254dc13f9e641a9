"""Tab goes in reading order. Qt's own is the order of making, and much here is made on demand."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget


def move_focus(window: QWidget, *, forwards: bool) -> bool:
    """Whether there was anywhere to go. This is a window's `focusNextPrevChild`."""
    stops = _stops_in(window) if forwards else _stops_in(window)[::-1]
    current = window.focusWidget()
    after = stops.index(current) + 1 if current in stops else 0
    for stop in stops[after:] + stops[:after]:
        if stop.isEnabled() and stop.focusPolicy() & Qt.FocusPolicy.TabFocus:
            # Qt's style draws some focus marks only once this is set.
            window.setAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange)
            reason = Qt.FocusReason
            stop.setFocus(reason.TabFocusReason if forwards else reason.BacktabFocusReason)
            return True
    return False


def _stops_in(widget: QWidget) -> list[QWidget]:
    """Each part is gone through whole before the next."""
    stops_by_part = {
        part: stops
        for part in widget.children()
        if isinstance(part, QWidget) and part.isVisible() and not part.isWindow()
        if (stops := _stops_in(part))
    }
    is_stop = widget.focusPolicy() != Qt.FocusPolicy.NoFocus and widget.focusProxy() is None
    inner = [stop for part in _as_read(list(stops_by_part)) for stop in stops_by_part[part]]
    return [widget, *inner] if is_stop else inner


def _as_read(parts: list[QWidget]) -> list[QWidget]:
    """Line by line, and each line from the left. Parts that overlap in height share a line."""
    lines: list[list[QWidget]] = []
    for part in sorted(parts, key=QWidget.y):
        if lines and any(part.y() < other.geometry().bottom() for other in lines[-1]):
            lines[-1].append(part)
        else:
            lines.append([part])
    return [part for line in lines for part in sorted(line, key=QWidget.x)]
