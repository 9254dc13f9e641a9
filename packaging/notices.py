"""Third-party notices, from the files that are really in the bundle."""

import re
import shutil
import subprocess
import sys
import sysconfig
from importlib.metadata import Distribution, distributions
from pathlib import Path

LICENCES = Path(__file__).parent / "licences"
_LICENCE_FILE = re.compile(r"(?i)licen[cs]e|copying|notice")
# The DLLs that come with Python on Windows, by the names of their texts in LICENCES.
_DLL_LICENCES = {
    "bzip2": r"(lib)?bz2",
    "Expat": r"libexpat",
    "libffi": r"(lib)?ffi-\d+",
    "liblzma": r"liblzma",
    "OpenSSL": r"lib(crypto|ssl)-.*",
    "Visual-C++-runtime": r"(vcruntime|msvcp)140.*",
    "zlib": r"zlib1?",
}
_PREAMBLE = """ROC Workbench includes the software below.

Qt, PySide6, Shiboken and fpdf2 are used under the GNU Lesser General Public License, version 3,
whose text is at the end. They are separate files in the program's folder, and you may replace them
with other versions. The source of Qt and PySide6 is at https://code.qt.io, and fpdf2's is in that
folder. Qt's own third-party parts are listed at https://doc.qt.io/qt-6/licenses-used-in-qt.html.
"""


def third_party_notices(sources: list[str]) -> str:
    files = {Path(source).resolve() for source in sources}
    python = f"Python {sys.version.split()[0]}"
    homes = (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix))
    parts = {
        python: next(f for f in (home / "LICENSE.txt" for home in homes) if f.exists()).read_text(
            "utf-8"
        )
    }
    for package in sorted(distributions(), key=lambda package: package.name.lower()):
        package_files = {Path(str(file.locate())).resolve() for file in package.files or ()}
        if package_files & files:
            parts[f"{package.name} {package.version}"] = _licence_of(package)
            files -= package_files
    parts |= _system_packages([file for file in files if ".so" in file.name])
    if sys.platform == "win32":
        parts |= _dlls([file for file in files if file.suffix.lower() == ".dll"])
        # pyreadstat's wheel links these into its modules, and does not say so.
        parts |= {name: _text(name) for name in ("zlib", "libiconv", "LGPL-2.1")}
    parts |= {name: _text(name) for name in ("LGPL-3.0", "GPL-3.0")}
    return _PREAMBLE + "".join(
        f"\n{'=' * 79}\n{name}\n{'=' * 79}\n{text}\n" for name, text in parts.items()
    )


def _text(name: str) -> str:
    return (LICENCES / f"{name}.txt").read_text("utf-8")


def _dlls(dlls: list[Path]) -> dict[str, str]:
    """Those that belong to no package. One that is unknown stops the build."""
    found: dict[str, str] = {}
    for dll in dlls:
        stem = dll.stem.lower()
        names = [name for name, pattern in _DLL_LICENCES.items() if re.fullmatch(pattern, stem)]
        if not names and not stem.startswith("python3"):
            sys.exit(f"{dll} is in the bundle, but notices.py knows no licence for it.")
        found |= {name: _text(name) for name in names}
    return dict(sorted(found.items()))


def _licence_of(package: Distribution) -> str:
    about = package.metadata.json
    classified = [line for line in about.get("classifier", ()) if line.startswith("License")]
    stated = str(about.get("license_expression") or about.get("license") or "; ".join(classified))
    texts = [
        Path(str(file.locate())).read_text("utf-8", "replace")
        for file in package.files or ()
        if _LICENCE_FILE.search(file.name) and file.suffix not in (".py", ".pyc")
    ]
    if not stated and not texts:
        sys.exit(f"{package.name} is in the bundle, but states no licence.")
    return "\n\n".join([stated, *texts])


def _system_packages(libraries: list[Path]) -> dict[str, str]:
    """The copyright files of the Debian packages that the other libraries come from."""
    found = {}
    for library in libraries if shutil.which("dpkg-query") else ():
        owner = subprocess.run(
            ["dpkg-query", "-S", f"*/{library.name}"], capture_output=True, text=True
        )
        copyright_file = Path("/usr/share/doc", owner.stdout.partition(":")[0], "copyright")
        if owner.returncode == 0:
            text = copyright_file.read_text("utf-8", "replace") if copyright_file.exists() else ""
            found[copyright_file.parent.name] = text or "See this Debian package's copyright file."
    return dict(sorted(found.items()))
