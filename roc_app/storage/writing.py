"""Writing a file so that a failure leaves the old one whole."""

import errno
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from roc_app.errors import InputError
from roc_app.storage.drafts import draft_in

_CAUSES = {
    errno.ENOSPC: "The disk is full.",
    errno.EDQUOT: "The disk is full.",
    errno.EROFS: "The folder is read-only.",
    errno.ENOENT: "The folder does not exist.",
    errno.EISDIR: "That name is a folder.",
}
_LOCKED = (
    "The file is open in another program, such as Excel, or it or its folder is read-only. "
    "Close it there, or save under another name or in another folder."
)


@contextmanager
def safely(
    path: Path, is_source: Callable[[Path], bool] | None = None, *, durable: bool = True
) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is complete, and never of a source."""
    target = path.resolve()
    try:
        exists = target.exists()
        if exists and is_source and is_source(target):
            raise InputError(
                f"“{path.name}” holds the data, so it is never overwritten. Choose another name."
            )
        if exists and not (target.is_file() and os.access(target, os.W_OK)):
            raise OSError(errno.EISDIR if target.is_dir() else errno.EACCES, "")
        with draft_in(target.parent) as draft:
            with draft.open("xb") as file:
                if exists:
                    # Some drives keep no permissions.
                    with suppress(OSError):
                        shutil.copymode(target, draft)
                yield file
                if durable:
                    file.flush()
                    os.fsync(file.fileno())
            draft.replace(target)
    except OSError as error:
        cause = _LOCKED if isinstance(error, PermissionError) else _CAUSES.get(error.errno or 0)
        raise InputError(
            f"Cannot save “{path}”. {cause or f'{error.strerror or error}.'} Nothing was changed."
        ) from None
