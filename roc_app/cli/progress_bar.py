"""A progress bar on the terminal. A file or a pipe gets none."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from roc_app.command.streams import notify
from roc_app.progress import Progress, unwatched

WIDTH = 30
# Work that ends sooner shows no bar.
DELAY_SECONDS = 0.5


def is_on_terminal() -> bool:
    return sys.stderr is not None and sys.stderr.isatty()


@contextmanager
def progress_bar(label: str) -> Iterator[Progress]:
    """The bar is wiped when the work ends, however it ends."""
    if not is_on_terminal():
        yield unwatched
        return
    start = time.monotonic()
    shown = ""

    def show(done: float) -> None:
        nonlocal shown
        bar = f"{label} [{'#' * int(done * WIDTH):<{WIDTH}}] {done:4.0%}"
        if bar != shown and time.monotonic() - start >= DELAY_SECONDS:
            shown = bar
            notify(bar, end="\r")

    try:
        yield show
    finally:
        notify(" " * len(shown), end="\r")
