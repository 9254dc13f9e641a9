"""What is built, and where it goes."""

import re
import sys
from pathlib import Path

from run import ROOT

NAME = "roc-workbench"
VERSION: str = re.findall(r'__version__ = "(.*)"', (ROOT / "roc_app/__init__.py").read_text())[0]
VERSION_NUMBERS = (*map(int, VERSION.split(".")), 0)
BUILD, DIST = ROOT / "build", ROOT / "dist"
FOLDER, APP = DIST / NAME, DIST / "ROC Workbench.app"
NOTICES, LICENCE = BUILD / "THIRD-PARTY-NOTICES.txt", BUILD / "LICENSE.txt"
# The highest among the tags of the locked wheels: PySide6's, numpy's and scipy's.
LOWEST_MACOS = "14.0"
MOST_DOWNLOAD_BYTES = 150 * 10**6


def check_size(package: Path) -> None:
    size = package.stat().st_size
    print(f"{package.relative_to(ROOT)}: {size / 1e6:.0f} MB")
    if size > MOST_DOWNLOAD_BYTES:
        sys.exit(f"That is past the budget of {MOST_DOWNLOAD_BYTES // 10**6} MB.")
