"""The folder that holds Wine, and how programs run in it."""

import os
import shutil
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path, PureWindowsPath
from typing import TypeVar

from run import ROOT

LAB = Path(os.environ.get("ROC_WINE_LAB", ROOT / ".wine-lab")).resolve()
DEBIAN, PYTHON, WHEELS = LAB / "debian", LAB / "python", LAB / "wheels"
SYSTEM_DLLS = LAB / "system-dlls"
USER = "Zoë Test"
X_SOCKETS = Path("/tmp/.X11-unix")
# Its arguments are the new root, three folders to share, and a command. The mounts end with it.
_ENTER = """set -e
root=$1
for folder in /proc /sys /dev "$2" "$3" "$4"; do
    mkdir -p "$root$folder"
    mount --rbind "$folder" "$root$folder"
done
shift 4
exec chroot "$root" env --chdir="$PWD" "$@"
"""
_DLL_OVERRIDES = (
    # Wine would offer to download .NET and a browser, and wait for a click after a crash.
    "mscoree,mshtml,winedbg.exe,winemenubuilder.exe=d",
    # Wine's own C runtime lacks functions that numpy calls.
    "ucrtbase=n,b",
)
_PING = ("wineserver", "--kill=0")
PATIENCE_SECONDS = 300

Found = TypeVar("Found")


def check(claim: str, holds: bool) -> None:
    if not holds:
        raise SystemExit(f"FAILED  {claim}")
    print(f"ok  {claim}", flush=True)


def wait_for(what: str, look: Callable[[], Found | None]) -> Found:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := look()):
        if time.monotonic() > deadline:
            raise SystemExit(f"FAILED  gave up waiting for {what}")
        time.sleep(1)
    return found


def in_debian(*command: str | Path) -> list[str]:
    """The command line that runs `command` in the lab's own Debian."""
    enter = ("unshare", "--mount", "sh", "-c", _ENTER, "sh", DEBIAN, ROOT, LAB, X_SOCKETS)
    return [str(word) for word in (*enter, *command)]


class Windows:
    """One Wine prefix: a drive C:, a registry and the programs that run there."""

    def __init__(self, name: str, display: str) -> None:
        self.display = display
        self.prefix = LAB / "prefixes" / name
        self.drive = self.prefix / "drive_c"
        self.variables = {
            "PATH": "/usr/sbin:/usr/bin:/sbin:/bin",
            "HOME": "/root",
            "LANG": "C.UTF-8",
            "DISPLAY": display,
            # Many users' folders have a space or an accent in their names.
            "USER": USER,
            "WINEPREFIX": str(self.prefix),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": ";".join(_DLL_OVERRIDES),
        }

    def path(self, path: Path) -> str:
        """As programs there know it."""
        if path.is_relative_to(self.drive):
            return str(PureWindowsPath("C:/", path.relative_to(self.drive)))
        return str(PureWindowsPath("Z:", path))

    def start(
        self, *command: str | Path, cwd: Path = LAB, errors_to: int = subprocess.STDOUT
    ) -> subprocess.Popen[str]:
        # Python under Wine cannot use a redirected file as a standard stream, but can use a pipe.
        return subprocess.Popen(
            in_debian("wine", *command),
            cwd=cwd,
            env=self.variables,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=errors_to,
            encoding="utf-8",
            errors="replace",
        )

    def output(self, *command: str | Path) -> str:
        """Ends the task if the command fails."""
        program = self.start(*command, errors_to=subprocess.PIPE)
        output, errors = program.communicate(timeout=PATIENCE_SECONDS)
        if program.returncode:
            raise SystemExit(
                f"{output}{errors}{command[0]} ended with status {program.returncode}."
            )
        return output

    def run(self, *command: str | Path, cwd: Path = LAB) -> None:
        """Shows the output as it comes, and ends the task if the command fails."""
        with self.start(*command, cwd=cwd) as program:
            for line in program.stdout or ():
                print(line, end="", flush=True)
        if program.returncode:
            raise SystemExit(f"{command[0]} ended with status {program.returncode}.")

    def start_quietly(self, *command: str | Path) -> subprocess.Popen[bytes]:
        """For commands that leave Wine's services running, which would hold a pipe open."""
        return subprocess.Popen(
            in_debian(*command),
            cwd=LAB,
            env=self.variables,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )


@contextmanager
def _virtual_display() -> Iterator[str]:
    command = ("Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", "1366x768x24")
    # It complains of each display that is taken, on its way to a free one.
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as server:
        try:
            assert server.stdout
            yield f":{server.stdout.readline().strip()}"
        finally:
            server.terminate()


@contextmanager
def booted(name: str, *, fresh: bool = False) -> Iterator[Windows]:
    with _virtual_display() as display:
        windows = Windows(name, display)
        if fresh and windows.prefix.exists():
            shutil.rmtree(windows.prefix)
        windows.prefix.mkdir(parents=True, exist_ok=True)
        # Debian's Wine names the server's folder at its first call. Two at once would disagree.
        windows.start_quietly(*_PING).wait()
        # As a daemon it would be scheduled apart, and on a busy machine each of a program's many
        # calls to it would wait for its turn.
        server = windows.start_quietly("wineserver", "--foreground", "--persistent")
        try:
            wait_for("Wine's server", lambda: windows.start_quietly(*_PING).wait() == 0)
            windows.start_quietly("wine", "wineboot").wait()
            shutil.copytree(SYSTEM_DLLS, windows.drive / "windows/system32", dirs_exist_ok=True)
            # Given a colour profile, Qt calls a function that Wine lacks, and finds no screen.
            for profile in (windows.drive / "windows").rglob("*.icm"):
                profile.unlink()
            yield windows
        finally:
            # It ends the prefix's programs too.
            windows.start_quietly("wineserver", "--kill").wait()
            server.terminate()
            server.wait()
