"""Packs the Windows programs into an installer. It works on Linux too."""

import os
import shutil
import struct
import sys
from collections.abc import Sequence
from pathlib import Path, PureWindowsPath

from PIL import IcoImagePlugin, Image
from product import BUILD, DIST, NAME, VERSION, VERSION_NUMBERS
from run import HERE, ROOT, run

ICON, INSTALLER = BUILD / "icon.ico", DIST / f"{NAME}-{VERSION}-setup.exe"
FILE_LIST, FILE_LIST_ENCODING = "installed-files.txt", "utf-16-le"
# Windows' VS_FIXEDFILEINFO begins with this. Four bytes on come the version's numbers.
_VERSION_SIGNATURE = struct.pack("<I", 0xFEEF04BD)


def write_icon() -> Path:
    Image.open(ROOT / "resources/icon.png").save(ICON)
    return ICON


def installed_compiler() -> str:
    usual = Path(os.environ.get("PROGRAMFILES(X86)", ""), "NSIS")
    compiler = shutil.which("makensis") or shutil.which("makensis", path=usual)
    return compiler or sys.exit("For an installer, install NSIS 3 and build again.")


def make_installer(folder: Path, icon: Path, compiler: Sequence[str]) -> Path:
    _list_files(folder)
    DIST.mkdir(exist_ok=True)
    values = {"VERSION": VERSION, "FOLDER": folder, "ICON": icon, "INSTALLER": INSTALLER}
    definitions = [f"-D{name}={value}" for name, value in values.items()]
    run(*compiler, "-V2", "-WX", *definitions, HERE / "windows/installer.nsi")
    for program in (*folder.glob("*.exe"), INSTALLER):
        _check_icon_and_version(program, icon)
    return INSTALLER


def _list_files(folder: Path) -> None:
    """What an upgrade or the uninstaller may delete. Each folder comes after its contents."""
    (folder / FILE_LIST).unlink(missing_ok=True)
    paths = [PureWindowsPath(path.relative_to(folder)) for path in folder.rglob("*")]
    lines = [f"{path}\n" for path in sorted(paths, reverse=True)]
    (folder / FILE_LIST).write_text("".join(lines), FILE_LIST_ENCODING)


def _check_icon_and_version(program: Path, icon: Path) -> None:
    content = program.read_bytes()
    with icon.open("rb") as file:
        largest = IcoImagePlugin.IcoFile(file).entry[0]
    if icon.read_bytes()[largest.offset : largest.offset + largest.size] not in content:
        sys.exit(f"{program.name} lacks the app's icon.")
    major, minor, patch, build = VERSION_NUMBERS
    numbers = struct.pack("<4H", minor, major, build, patch)
    if not any(rest.startswith(numbers, 4) for rest in content.split(_VERSION_SIGNATURE)[1:]):
        sys.exit(f"{program.name} lacks the version {VERSION}.")
    print(f"{program.name} has the icon, and the version {VERSION}.")
