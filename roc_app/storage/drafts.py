"""Hidden names for what is half written, and the removal of what a killed program left there."""

import os
import re
import sys
import uuid
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_DRAFT_NAME = re.compile(r"\.roc-(?P<computer>[0-9a-f]{8})-(?P<process>[0-9]{1,9})-\w+\.part")


@contextmanager
def draft_in(folder: Path) -> Iterator[Path]:
    """An unused name for a file, which is removed afterwards."""
    _remove_abandoned(folder)
    draft = folder / f".roc-{_this_computer()}-{os.getpid()}-{uuid.uuid4().hex[:8]}.part"
    try:
        yield draft
    finally:
        _remove(draft)


def _this_computer() -> str:
    if sys.platform == "win32":
        name = os.environ.get("COMPUTERNAME", "")
    else:
        name = os.uname().nodename
    # Windows and the Linux inside it share a name, but number their processes separately.
    identity = f"{name} {sys.platform}"
    return f"{zlib.crc32(os.fsencode(identity)):08x}"


def _remove_abandoned(folder: Path) -> None:
    # A folder that cannot be listed may still take a file.
    with suppress(OSError):
        for path in folder.glob(".roc-*.part"):
            if _is_abandoned(path):
                _remove(path)


def _is_abandoned(path: Path) -> bool:
    import psutil

    name = _DRAFT_NAME.fullmatch(path.name)
    # On a shared drive, only the computer that began a draft can tell whether its writer is gone.
    if name is None or name["computer"] != _this_computer():
        return False
    return not psutil.pid_exists(int(name["process"]))


def _remove(draft: Path) -> None:
    with suppress(OSError):
        draft.unlink()
