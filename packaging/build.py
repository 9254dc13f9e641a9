"""Builds this system's packages into dist/, and runs their self-test. `run.py build` calls it."""

import os
import platform
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from product import APP, BUILD, DIST, FOLDER, LICENCE, NAME, NOTICES, VERSION, check_size
from run import FONTS, HERE, ROOT, run
from windows_installer import ICON, installed_compiler, make_installer


def freeze() -> None:
    for folder in (BUILD, DIST):
        shutil.rmtree(folder, ignore_errors=True)
    folders = ("--distpath", DIST, "--workpath", BUILD)
    run(sys.executable, "-m", "PyInstaller", "--log-level", "WARN", *folders, HERE / "roc-app.spec")
    for text in (NOTICES, LICENCE):
        shutil.copy(text, FOLDER)


def self_test(program: Path) -> None:
    """Away from the checkout, with no Python to find and, on Linux, no network."""
    with tempfile.TemporaryDirectory() as folder:
        if sys.platform != "linux":
            kept = {
                k: v for k, v in os.environ.items() if not k.startswith(("PYTHON", "PATH", "QT_"))
            }
            subprocess.run([program, "self-test"], cwd=folder, env=kept, check=True)
            return
        offline = ["unshare", "--net"]
        if os.geteuid() != 0:
            offline.append("--map-root-user")
        if subprocess.call([*offline, "true"], stderr=subprocess.DEVNULL):
            print(
                "This system allows no network namespace, so the self-test runs with the network."
            )
            offline = []
        variables = f'DISPLAY="$DISPLAY" XAUTHORITY="$XAUTHORITY" HOME="{folder}" PATH=/nowhere'
        bare = f'exec env -i {variables} "$0" self-test'
        run(
            *offline,
            "xvfb-run",
            "-a",
            "-s",
            "-screen 0 1366x768x24",
            "sh",
            "-c",
            bare,
            program,
            cwd=Path(folder),
        )


def linux_packages() -> list[Path]:
    archive = DIST / f"{NAME}-{VERSION}-linux-{platform.machine()}.tar.xz"
    run("tar", "--owner=0", "--group=0", "-I", "xz -T0 -2", "-cf", archive, "-C", DIST, NAME)
    if not shutil.which("dpkg-deb"):
        return [archive]
    root = BUILD / "deb"
    shutil.copytree(FOLDER, root / "opt" / NAME, symlinks=True)
    for source, target in (
        (HERE / f"linux/{NAME}.desktop", f"applications/{NAME}.desktop"),
        (HERE / f"linux/{NAME}.xml", f"mime/packages/{NAME}.xml"),
        (ROOT / "resources/icon.svg", f"icons/hicolor/scalable/apps/{NAME}.svg"),
        (ROOT / "resources/icon.png", f"icons/hicolor/256x256/apps/{NAME}.png"),
        (ROOT / "LICENSE", f"doc/{NAME}/copyright"),
    ):
        (root / "usr/share" / target).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(source, root / "usr/share" / target)
    for folder in ("usr/bin", "DEBIAN"):
        (root / folder).mkdir()
    (root / "usr/bin/roc-app").symlink_to(f"/opt/{NAME}/roc-app")
    architecture = subprocess.check_output(["dpkg", "--print-architecture"], text=True).strip()
    size = sum(file.lstat().st_size for file in root.rglob("*")) // 1024
    control = (HERE / "linux/control").read_text()
    values = {"version": VERSION, "architecture": architecture, "size": size, "fonts": FONTS}
    (root / "DEBIAN/control").write_text(control.format(libc=platform.libc_ver()[1], **values))
    package = DIST / f"{NAME}_{VERSION}_{architecture}.deb"
    run("dpkg-deb", "--root-owner-group", "-Zxz", "-z2", "--build", root, package)
    return [archive, package]


def windows_packages() -> list[Path]:
    return [make_installer(FOLDER, ICON, [installed_compiler()])]


def macos_packages() -> list[Path]:
    image, disk = DIST / f"{NAME}-{VERSION}-{platform.machine()}.dmg", BUILD / "disk"
    shutil.copytree(APP, disk / APP.name, symlinks=True)
    (disk / "Applications").symlink_to("/Applications")
    run(
        "hdiutil",
        "create",
        "-volname",
        "ROC Workbench",
        "-format",
        "ULMO",
        "-srcfolder",
        disk,
        image,
    )
    return [image]


def main() -> None:
    if sys.argv[1:] not in ([], ["--unpacked"]):
        sys.exit("The only option is --unpacked, which stops before the packages are made.")
    freeze()
    programs = {"darwin": APP / "Contents/MacOS/roc-app", "win32": FOLDER / "roc-app.exe"}
    self_test(programs.get(sys.platform, FOLDER / "roc-app"))
    if "--unpacked" not in sys.argv:
        builders = {"darwin": macos_packages, "win32": windows_packages}
        for package in builders.get(sys.platform, linux_packages)():
            check_size(package)


if __name__ == "__main__":
    main()
