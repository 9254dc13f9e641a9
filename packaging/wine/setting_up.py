"""Fills the lab: a Debian with Wine and NSIS, and Python and the locked wheels for Windows."""

import re
import shutil
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

from packaging.requirements import Requirement
from run import FONTS, HERE, run

from wine.lab import DEBIAN, LAB, PYTHON, SYSTEM_DLLS, WHEELS, X_SOCKETS, in_debian

PYTHON_VERSION = "3.12"
# Qt needs Wine 10, which this release is the first to have.
DEBIAN_RELEASE = "trixie"
DEBIAN_PACKAGES = (
    # The installer is a 32-bit program.
    *("nsis", "wine", "wine64", "wine32:i386", "fonts-wine", FONTS),
    *("libxcursor1", "libxfixes3", "libxi6", "libxrandr2", "libxrender1"),
)
ICU_VERSION = 78


def set_up() -> None:
    if not shutil.which("micromamba"):
        sys.exit("Install micromamba first. It fetches Windows' Python from conda-forge.")
    LAB.mkdir(parents=True, exist_ok=True)
    # X servers refuse a folder that is not open to all and sticky.
    run("mkdir", "--parents", "--mode=1777", X_SOCKETS)
    for folder, fill in ((DEBIAN, _install_wine), (PYTHON, _install_python)):
        finished = folder / "set-up-finished"
        if not finished.exists():
            shutil.rmtree(folder, ignore_errors=True)
            fill()
            finished.touch()
    _download_wheels()
    _supply_missing_dlls()


def _install_wine() -> None:
    run("debootstrap", "--variant=minbase", DEBIAN_RELEASE, DEBIAN)
    # They may name the proxy through which apt reaches Debian.
    settings = Path("etc/apt/apt.conf.d")
    for file in ("/" / settings).glob("*"):
        if not (DEBIAN / settings / file.name).exists():
            shutil.copy(file, DEBIAN / settings)
    apt = (
        "DEBIAN_FRONTEND=noninteractive",
        "apt-get",
        "-qq",
        "-oDpkg::Options::=--force-unsafe-io",
    )
    for command in (
        ("dpkg", "--add-architecture", "i386"),
        (*apt, "update"),
        (*apt, "install", "--no-install-recommends", *DEBIAN_PACKAGES),
    ):
        run(*in_debian(*command), cwd=LAB)


def _from_conda_forge(folder: Path, *wanted: str) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    where = ("--root-prefix", LAB / "micromamba", "--prefix", folder, "--platform", "win-64")
    run("micromamba", "create", "--yes", *where, "--channel", "conda-forge", *wanted)


def _install_python() -> None:
    """Laid out as python.org's is, with its libraries beside the modules that load them."""
    _from_conda_forge(PYTHON, f"python={PYTHON_VERSION}")
    # micromamba adds Linux's `lib`, which Wine would take for `Lib`.
    shutil.rmtree(PYTHON / "lib", ignore_errors=True)
    # PyInstaller would take it for Anaconda.
    shutil.rmtree(PYTHON / "conda-meta")
    shutil.copy(PYTHON / "LICENSE_PYTHON.txt", PYTHON / "LICENSE.txt")
    for name in ("ffi*", "libbz2", "libcrypto*", "libexpat", "liblzma", "libssl*", "zlib"):
        for library in (PYTHON / "Library/bin").glob(f"{name}.dll"):
            shutil.copy(library, PYTHON / "DLLs")


def _download_wheels() -> None:
    # pip would judge the lock files' conditions by this system.
    windows = {"sys_platform": "win32", "python_full_version": f"{PYTHON_VERSION}.0"}
    locked = [
        Requirement(line)
        for lock in ("requirements-dev.txt", "requirements-build.txt")
        for line in (HERE / lock).read_text().splitlines()
    ]
    wanted = {
        f"{package.name}{package.specifier}"
        for package in locked
        if package.marker is None or package.marker.evaluate(windows)
    }
    shutil.rmtree(WHEELS, ignore_errors=True)
    download = (
        *(sys.executable, "-m", "pip", "download", "--quiet", "--disable-pip-version-check"),
        *("--platform=win_amd64", f"--python-version={PYTHON_VERSION}", "--only-binary=:all:"),
        f"--dest={WHEELS}",
    )
    run(*download, "--no-deps", *sorted(wanted))
    # They install the checkout itself.
    run(*download, "hatchling", "editables")


def _supply_missing_dlls() -> None:
    """Two parts of Windows that Wine lacks. They go into each prefix, never into the installer."""
    icu = LAB / "icu"
    _from_conda_forge(icu, "--no-deps", f"icu={ICU_VERSION}")
    SYSTEM_DLLS.mkdir(exist_ok=True)
    shutil.copy(PYTHON / "ucrtbase.dll", SYSTEM_DLLS)
    for part in ("uc", "dt"):
        shutil.copy(icu / f"Library/bin/icu{part}{ICU_VERSION}.dll", SYSTEM_DLLS)
    # Windows' ICU has no version in its names, so a DLL forwards each one that Qt imports.
    with ZipFile(next(WHEELS.glob("pyside6_essentials-*.whl"))) as wheel:
        qt_core = wheel.extract("PySide6/Qt6Core.dll", icu)
    headers = subprocess.check_output(["objdump", "--private-headers", qt_core], text=True)
    forwards = [
        f"{name} = icuuc{ICU_VERSION}.{name}_{ICU_VERSION}\n"
        for name in re.findall(r"(?i)\bucnv_\w+", headers)
    ]
    exports = icu / "icuuc.def"
    exports.write_text("LIBRARY icuuc.dll\nEXPORTS\n" + "".join(forwards))
    run("ld", "-m", "i386pep", "--shared", "--entry=0", "-o", SYSTEM_DLLS / "icuuc.dll", exports)
