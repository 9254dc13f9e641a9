"""Installs, uses, upgrades and uninstalls the app in a fresh prefix, as a user would."""

import json
import re
import subprocess
from pathlib import Path

from product import VERSION
from run import HERE, run
from windows_installer import FILE_LIST, FILE_LIST_ENCODING, INSTALLER

from wine.lab import LAB, PYTHON, USER, Windows, booted, check, in_debian, wait_for
from wine.screen import SCREENSHOTS, Screen
from wine.using import do_the_main_job

# Much longer than NSIS's strings, and with a variable that must stay unexpanded.
LONG_PATH = "".join(rf"%USERPROFILE%\tools\number {number};" for number in range(100))
REG_EXPAND_SZ = 2
REFUSED = 2
# Where the installer's first page has its box for PATH.
PATH_BOX = (619, 379)
_READ_VARIABLES = """import json, winreg
key = winreg.OpenKey(winreg.HKEY_CURRENT_USER, 'Environment')
print(json.dumps([winreg.EnumValue(key, n) for n in range(winreg.QueryInfoKey(key)[1])]))"""
_READ_COMMAND = r"""import json, winreg
classes = winreg.OpenKey(winreg.HKEY_CURRENT_USER, r'Software\Classes')
kind = winreg.QueryValue(classes, '.rocproj')
print(json.dumps(winreg.QueryValue(classes, kind + r'\shell\open\command')))"""


def try_installer() -> None:
    if not INSTALLER.exists():
        raise SystemExit("There is no installer yet. Run the stage build first.")
    with booted("install", fresh=True) as windows:
        trial = Trial(windows)
        try:
            trial.first_installation()
            trial.upgrades()
        except BaseException:
            trial.screen.keep("failure")
            raise
        finally:
            print(f"Screenshots are in {SCREENSHOTS}.")


class Trial:
    def __init__(self, windows: Windows) -> None:
        self.windows, self.screen = windows, Screen(windows.display)
        self.local = windows.drive / "users" / USER / "AppData/Local"
        self.folder = self.local / "Programs/ROC Workbench"
        self.settings = self.local / "roc-workbench"
        self.uninstaller = self.folder / "Uninstall ROC Workbench.exe"
        self.work = windows.drive / "My study"
        for folder in (self.work, self.folder.parent):
            folder.mkdir()
        self.files_at_start = self._files()

    def first_installation(self) -> None:
        self.windows.run(INSTALLER, "/S", "/ADDTOPATH")
        version = self.windows.output("cmd", "/c", "roc-app", "--version")
        check("a terminal finds roc-app", VERSION in version)
        check("nothing is written for the whole machine", not self._mentions_in_registry("HKLM"))
        shortcuts = [file for file in self._files() if file.name == "ROC Workbench.lnk"]
        check("the Start menu has the app", ["Start Menu" in f.parts for f in shortcuts] == [True])
        self.windows.run(self.folder / "roc-app.exe", "self-test")
        project = do_the_main_job(self.windows, self.folder, self.work)

        opened = self._open_as_registered(project)
        self.screen.turn_to(project.name)
        print("ok  the command that is registered for .rocproj opens the project")
        self._check_refusals()
        self.screen.press("ctrl+q")
        wait_for("the app to end", lambda: opened.poll() is not None)
        check("the app has logged no error", not (self.settings / "errors.log").exists())
        self._uninstall(expected=set())
        check("the user has no PATH, as before", self._path() is None)

    def upgrades(self) -> None:
        setting = ("/v", "Path", "/t", "REG_EXPAND_SZ", "/d", LONG_PATH, "/f")
        self.windows.output("reg", "add", r"HKCU\Environment", *setting)
        old_installer = LAB / "version-0.1.exe"
        recipe = HERE / "wine/version_0_1.nsi"
        run(*in_debian("makensis", "-V2", f"-DINSTALLER={old_installer}", recipe))
        self.windows.run(old_installer)
        old_files = [self.folder / "_internal/python311.dll", self.folder / "unins000.exe"]
        check("a stand-in for version 0.1 is installed", all(map(Path.exists, old_files)))
        own_files = {self.folder / "patients.csv", self.folder / "_internal/notes.txt"}
        for file in own_files:
            file.write_text("the user's own")

        self.windows.run(INSTALLER, "/S")
        check("an upgrade removes version 0.1", not any(map(Path.exists, old_files)))
        check("PATH is left alone unless the user asks", self._path() == LONG_PATH)

        self._install_by_the_pages()
        longer_path = f"{LONG_PATH};{self.windows.path(self.folder)}"
        check(
            "a tick adds the folder to a long PATH, and cuts nothing", self._path() == longer_path
        )

        stale = self._add_file_of_an_older_version()
        self.windows.run(INSTALLER, "/S")
        check("an upgrade removes the last version's files", not stale.exists())
        check("an upgrade keeps the folder on PATH, once", self._path() == longer_path)
        self._uninstall(expected=own_files | {file.parent for file in own_files})
        check("the long PATH is as it was", self._path() == LONG_PATH)

    def _open_as_registered(self, project: Path) -> subprocess.Popen[str]:
        """What a double click does on Windows. Wine ignores the user's own file types."""
        command = json.loads(self.windows.output(PYTHON / "python.exe", "-c", _READ_COMMAND))
        quoted_words = re.findall(r'"(.*?)"', command.replace("%1", self.windows.path(project)))
        return self.windows.start(*quoted_words)

    def _check_refusals(self) -> None:
        files = self._files()
        # With _?= the uninstaller stays in the foreground, and so has a status.
        uninstall = f'"{self.uninstaller.name}" /S _?=%CD%'
        script = self.work / "uninstall.cmd"
        script.write_text(f"{uninstall}\nexit %ERRORLEVEL%\n")
        statuses = [
            self.windows.start(INSTALLER, "/S").wait(),
            self.windows.start("cmd", "/c", self.windows.path(script), cwd=self.folder).wait(),
        ]
        check(
            "neither installer nor uninstaller runs while the app does", statuses == [REFUSED] * 2
        )
        check("neither of them has changed the files", self._files() == files)

    def _add_file_of_an_older_version(self) -> Path:
        stale = self.folder / "_internal/stale.dll"
        stale.touch()
        listed = (self.folder / FILE_LIST).read_text(FILE_LIST_ENCODING)
        (self.folder / FILE_LIST).write_text(f"_internal\\stale.dll\n{listed}", FILE_LIST_ENCODING)
        return stale

    def _install_by_the_pages(self) -> None:
        shortcut = next(self.windows.drive.rglob("ROC Workbench.lnk"))
        shortcut.unlink()
        installer = self.windows.start(INSTALLER)
        self.screen.turn_to("ROC Workbench Setup")
        self.screen.click(*PATH_BOX)
        self.screen.settle()
        self.screen.keep("installer-first-page")
        self.screen.press("Return")
        wait_for("the installer's last step", shortcut.exists)
        self.screen.turn_to("ROC Workbench Setup")
        self.screen.keep("installer-last-page")
        self.screen.press("Return")
        self.screen.turn_to("^ROC Workbench$")
        print("ok  the installer's last page starts the app")
        self.screen.keep("start-screen")
        self.screen.press("ctrl+q")
        wait_for("the app to end", lambda: not self._is_running("ROC Workbench.exe"))
        check("the installer ends without an error", installer.wait() == 0)

    def _uninstall(self, expected: set[Path]) -> None:
        self.windows.run(self.uninstaller, "/S")
        # The work is done by a copy, which NSIS names so.
        wait_for("the uninstaller to end", lambda: not self._is_running("Un.exe"))
        left = self._files() - self.files_at_start
        names = sorted(path.name for path in left)[:10]
        check(f"uninstalling leaves only the user's own files: {names}", left == expected)
        mentions = self._mentions_in_registry("HKCU")
        check(f"uninstalling leaves nothing in the registry: {mentions}", not mentions)

    def _files(self) -> set[Path]:
        """All of drive C:, but for the user's work, the app's settings and temporary files."""
        apart = (self.work, self.settings, self.local / "Temp")
        files = self.windows.drive.rglob("*")
        return {file for file in files if not any(map(file.is_relative_to, apart))}

    def _is_running(self, program: str) -> bool:
        return program in self.windows.output("tasklist")

    def _path(self) -> str | None:
        """The user's own. It counts as absent unless Windows would expand its variables."""
        values = json.loads(self.windows.output(PYTHON / "python.exe", "-c", _READ_VARIABLES))
        paths = (text for name, text, kind in values if (name, kind) == ("Path", REG_EXPAND_SZ))
        return next(paths, None)

    def _mentions_in_registry(self, root: str) -> list[str]:
        export = self.work / "registry.reg"
        self.windows.output("reg", "export", rf"{root}\Software", self.windows.path(export), "/y")
        return re.findall(r"(?im)^.*(?:roc.?workbench|\\\.rocproj).*$", export.read_text("utf-16"))
