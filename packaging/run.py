"""Sets up what a checkout needs, then runs it. It uses nothing but Python's standard library.

python3 packaging/run.py app [ARGUMENTS]    the app; takes the arguments of `roc-app`
python3 packaging/run.py test [ARGUMENTS]   the tests; takes the arguments of pytest
python3 packaging/run.py versions END       the tests, with the `lowest` or `newest` libraries
python3 packaging/run.py lint               ruff, mypy and import-linter
python3 packaging/run.py benchmark [PARTS]  the app beside its peers
python3 packaging/run.py build              the packages for this system, into dist/
python3 packaging/run.py windows [STAGE]    on Linux: the Windows installer, tried under Wine
"""

from __future__ import annotations

import ctypes
import hashlib
import importlib.util
import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
# Each library that Qt loads on Linux, with the Debian package that holds it.
QT_LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libxkbcommon.so.0": "libxkbcommon0",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libX11.so.6": "libx11-6",
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
}
FONTS = "fonts-dejavu-core"
# The further commands that a task needs on Linux, each with its Debian package.
PROGRAMS = {
    "build": {"objdump": "binutils", "Xvfb": "xvfb", "xauth": "xauth"},
    "windows": {
        "debootstrap": "debootstrap",
        "git": "git",
        "objdump": "binutils",
        "xdotool": "xdotool",
        "Xvfb": "xvfb",
    },
}
# Many laptops lack it, and it makes sorting much faster. The benchmark's figures must hold there.
WITHOUT_AVX512 = {
    "NPY_DISABLE_CPU_FEATURES": "X86_V4 AVX512_ICL AVX512_SPR",
    "ARROW_USER_SIMD_LEVEL": "avx2",
    "OPENBLAS_CORETYPE": "Haswell",
}
ON_EVERY_CORE = ("--numprocesses=auto", "--dist=worksteal")


def run(*command: str | Path, cwd: Path | None = None) -> None:
    if status := subprocess.call([str(word) for word in command], cwd=cwd):
        sys.exit(status)


def succeeds(*command: str | Path) -> bool:
    """What it prints is shown only if it fails."""
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    if done.returncode:
        sys.stderr.buffer.write(done.stdout)
        sys.stderr.flush()
    return done.returncode == 0


def quietly(*command: str | Path) -> None:
    if not succeeds(*command):
        sys.exit(1)


def python_in(folder: Path) -> Path:
    return folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def pip_install(python: Path, *arguments: str | Path) -> None:
    quietly(python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", *arguments)


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def install_system_packages(needs_qt: bool, programs: dict[str, str]) -> None:
    """On Linux. `programs` gives the Debian package of each further command that is needed."""
    missing = [package for command, package in programs.items() if not shutil.which(command)]
    if needs_qt:
        missing += [package for library, package in QT_LIBRARIES.items() if not _loads(library)]
        if not any(Path("/usr/share/fonts").rglob("*.[ot]tf")):
            missing.append(FONTS)
    if not importlib.util.find_spec("ensurepip"):
        missing.append(f"python3.{sys.version_info.minor}-venv")
    if not missing:
        return
    sudo = [] if os.geteuid() == 0 else ["sudo", "-n"]
    apt = [*sudo, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
    install = ["install", "-y", "--no-install-recommends", *missing]
    if shutil.which("apt-get") and shutil.which(apt[0]):
        print(f"Installing {' '.join(missing)}", file=sys.stderr)
        # One broken source fails the update, while the others may hold all that is needed.
        succeeds(*apt, "update")
        if succeeds(*apt, *install):
            return
    sys.exit(
        "Install these system packages first (Debian's names): sudo apt-get install "
        f"{' '.join(missing)}"
    )


def environment(name: str, lock: str, *, editable: bool = True) -> Path:
    """The Python of a virtual environment that holds the locked packages."""
    folder = ROOT / name
    python = python_in(folder)
    inputs = (HERE / lock).read_bytes() + (ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)
    stamp = folder / f"installed-{hashlib.sha256(inputs).hexdigest()[:16]}"
    if not (stamp.exists() and python.exists()):
        print(f"Setting up {name}. This takes a minute or two, once.", file=sys.stderr)
        quietly(sys.executable, "-m", "venv", folder)
        pip_install(python, "--no-deps", "-r", HERE / lock)
        if editable:
            pip_install(python, "--no-deps", "-e", ROOT)
        # Uncompiled, the app starts slowly where Python may not write bytecode itself.
        run(python, "-m", "compileall", "-q", ROOT / "roc_app")
        stamp.touch()
    return python


def main() -> None:
    task, *arguments = sys.argv[1:] or [""]
    if task not in ("app", "test", "versions", "lint", "benchmark", "build", "windows"):
        sys.exit(__doc__)
    if sys.platform == "linux":
        headless = task == "lint" or (task == "app" and arguments[:1] in (["analyze"], ["report"]))
        install_system_packages(not headless, PROGRAMS.get(task, {}))
    if task == "app":
        run(environment(".venv", "requirements.txt"), ROOT / "main.py", *arguments)
    elif task == "versions":
        run(sys.executable, HERE / "versions.py", *arguments)
    elif task == "benchmark":
        python = environment(".venv-benchmark", "requirements-benchmark.txt")
        if platform.machine().lower() in ("x86_64", "amd64"):
            os.environ.update(WITHOUT_AVX512 | os.environ)
        run(python, "-m", "benchmarks", *arguments, cwd=ROOT)
    elif task == "build":
        shutil.rmtree(ROOT / ".venv-build", ignore_errors=True)
        python = environment(".venv-build", "requirements-build.txt", editable=False)
        run(python, HERE / "build.py", *arguments)
    elif task == "windows":
        run(environment(".venv", "requirements-dev.txt"), "-m", "wine", *arguments, cwd=HERE)
    else:
        python = environment(".venv", "requirements-dev.txt")
        if task == "test":
            run(python, "-m", "pytest", *ON_EVERY_CORE, *arguments, cwd=ROOT)
        else:
            for tool in ("ruff check", "ruff format --check", "mypy"):
                run(python, "-m", *tool.split(), cwd=ROOT)
            run(python.with_name("lint-imports"), cwd=ROOT)


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("ROC Workbench needs Python 3.11 or later.")
    main()
