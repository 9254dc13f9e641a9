"""Standard output and standard error, either of which may be a full disk or a closed pipe."""

import errno
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TextIO

from roc_app.errors import InputError


class ReaderLeft(Exception):
    """The pipe's other end was closed, as `head` does. That needs no message."""


@contextmanager
def printing() -> Iterator[None]:
    """Around whatever prints, so that a failure shows here and not as Python exits."""
    try:
        try:
            yield
        finally:
            if sys.stdout is not None:
                sys.stdout.flush()
    except OSError as error:
        _abandon(sys.stdout)
        # Windows reports a closed pipe as an invalid argument.
        if error.errno in (errno.EPIPE, errno.EINVAL):
            raise ReaderLeft from None
        raise InputError(f"Cannot write the output: {error.strerror or error}.") from None


def show(text: str) -> None:
    if sys.stdout is None:
        raise InputError("Cannot write the output: it is closed.")
    with printing():
        print(text)


def notify(text: str, end: str = "\n") -> None:
    """A notice that cannot be written does not stop the work."""
    from roc_app.output.page_style import clean

    if text and sys.stderr is not None:
        try:
            print(clean(text), end=end, file=sys.stderr, flush=True)
        except OSError:
            _abandon(sys.stderr)


def _abandon(stream: TextIO) -> None:
    """Python would try what is left in the buffer again on its way out, and complain."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
