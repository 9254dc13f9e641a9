"""Where a project's data file is, said without naming any folder outside the project's own.

Such a name may be the user's, so it is stored as a star: "../*/study.csv". The checksum tells
which of the files that fit is the right one.
"""

import glob
import os
from pathlib import Path, PureWindowsPath

ANY_FOLDER = "*"
# More would make opening a project search much of the disk.
MOST_HIDDEN_FOLDERS = 2


def stored_path(file: Path, project: Path) -> str:
    """Both are absolute. Of a file that is far from the project, only the name is stored."""
    if file.anchor != project.anchor:
        return file.name
    folders = Path(os.path.relpath(file.parent, project.parent)).parts
    home = Path.home().resolve()
    passes_home = file.is_relative_to(home) and not project.is_relative_to(home)
    if os.pardir in folders or passes_home:
        folders = tuple(name if name == os.pardir else ANY_FOLDER for name in folders)
    if folders.count(ANY_FOLDER) > MOST_HIDDEN_FOLDERS:
        return file.name
    return "/".join((*folders, file.name))


def expected_path(stored: str | None, project: Path) -> Path | None:
    """The reverse. A project may come from anyone, so it cannot name a drive or a server."""
    if not stored or "\0" in stored or PureWindowsPath(stored).anchor:
        return None
    if Path(stored).parts.count(ANY_FOLDER) > MOST_HIDDEN_FOLDERS:
        return None
    return Path(os.path.normpath(project.parent / stored))


def files_at(expected: Path) -> list[Path]:
    pattern = Path(*(part if part == ANY_FOLDER else glob.escape(part) for part in expected.parts))
    # Unlike Path's, these two pass over a folder that may not be entered.
    found = filter(os.path.isfile, glob.glob(str(pattern)))  # noqa: PTH207
    return sorted(map(Path, found))
