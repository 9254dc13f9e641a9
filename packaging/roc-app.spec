# PyInstaller's recipe. packaging/build.py runs it.
import pkgutil
import re
import shutil
import sys

from PyInstaller.depend.bindepend import binary_dependency_analysis
from PyInstaller.utils.hooks import collect_data_files, collect_submodules

sys.path.append(SPECPATH)
from notices import third_party_notices
from product import APP, LICENCE, LOWEST_MACOS, NAME, NOTICES, VERSION
from run import ROOT

sys.path.append(str(ROOT))
UNUSED_MODULES = [
    # GNU readline is GPL.
    "readline",
    *"tkinter setuptools pkg_resources pytest IPython curses sqlite3 pydoc_data lib2to3".split(),
    *(f"PySide6.Qt{name}" for name in "Network Qml Quick QuickWidgets Sql Test Xml DBus".split()),
    *(f"pyarrow.{name}" for name in "flight _flight substrait _substrait cuda tests".split()),
    *(f"pyqtgraph.{name}" for name in "examples opengl jupyter console flowchart canvas".split()),
    *(f"scipy.{name}" for name in "stats optimize integrate interpolate spatial ndimage".split()),
    *(f"scipy.{name}" for name in "signal fft fftpack io cluster odr datasets sparse".split()),
    *"PIL._avif PIL.AvifImagePlugin PIL._imagingtk pandas.io.formats.style".split(),
]
UNUSED_FILES = re.compile(
    r"arrow_(python_)?(flight|azure|gcs|s3)|pyarrow/_(azure|gcs|s3)fs"
    r"|pyarrow/(include|src|tests)/|\.(pxd|pyx|pxi|pyi|h|lib)$"
    r"|Qt6?(Network|Qml|Quick|Pdf|VirtualKeyboard|EglF)|/translations/|opengl32sw"
    r"|plugins/(tls|networkinformation|egldeviceintegrations|generic)/"
    # The icons are SVG.
    r"|plugins/(imageformats|iconengines)/(?!(lib)?qsvg)"
    r"|platforms/libq(vnc|linuxfb|eglfs|minimal|vkkhr)|libqgtk3|virtualkeyboard"
    # Windows 10 has its own.
    r"|ucrtbase\.dll|api-ms-win-"
    r"|mpl-data/(sample_data|images)/|make_examples|pptx/templates/.*\.emf$"
)
# chardet is compiled by mypyc, into a module with a generated name.
MYPYC = [module.name for module in pkgutil.iter_modules() if module.name.endswith("__mypyc")]
# PyInstaller sees neither what the app imports by name, nor what compiled modules import.
HIDDEN_MODULES = MYPYC + [
    module for package in ("roc_app", "pyreadstat", "chardet") for module in collect_submodules(package)
]

found = Analysis(
    [str(ROOT / "main.py")],
    datas=[(str(ROOT / name), f"roc_app/{name}") for name in ("resources", "docs")]
    + collect_data_files("chardet"),
    hiddenimports=HIDDEN_MODULES,
    excludes=UNUSED_MODULES,
    # fpdf2 is LGPL, so it stays a set of files that a user can replace. python-docx finds its
    # templates by way of its own folders.
    module_collection_mode={"fpdf": "py", "docx": "pyc"},
    hooksconfig={"matplotlib": {"backends": ["Agg", "svg", "pdf", "ps"]}},
)


def used(entries):
    return [entry for entry in entries if not UNUSED_FILES.search(entry[0].replace("\\", "/"))]


binaries, datas = used(found.binaries), used(found.datas)
if sys.platform == "linux":
    # A dropped plugin leaves behind the system libraries that only it needed, such as GTK.
    not_from_system = [entry for entry in binaries if not re.fullmatch(r"lib(?!python)[^/]*", entry[0])]
    needed = {entry[0] for entry in binary_dependency_analysis(not_from_system, [], set())}
    binaries = [entry for entry in binaries if entry[0] in needed]

sources = [entry[1] for entry in (*found.pure, *binaries, *datas) if entry[1] and entry[2] != "SYMLINK"]
NOTICES.write_text(third_party_notices(sources), "utf-8")
shutil.copy(ROOT / "LICENSE", LICENCE)
archive = PYZ(found.pure)


def program(name, console):
    marks = {}
    if sys.platform == "win32":
        from windows_installer import write_icon
        from windows_version import version_resource

        marks = {"icon": str(write_icon()), "version": version_resource(name)}
    return EXE(archive, found.scripts, exclude_binaries=True, name=name, console=console, **marks)


programs = [program("roc-app", console=True)]
if sys.platform != "linux":
    # There a program either has a console or has none. A macOS bundle takes after the last one.
    programs.append(program("ROC Workbench", console=False))
folder = COLLECT(*programs, binaries, datas, name=NAME)
if sys.platform == "darwin":
    project = {"CFBundleTypeName": "ROC Workbench project", "CFBundleTypeExtensions": ["rocproj"]}
    BUNDLE(
        folder,
        # Adding them afterwards would break the bundle's seal.
        [(text.name, str(text), "DATA") for text in (NOTICES, LICENCE)],
        name=APP.name,
        icon=str(ROOT / "resources/icon.png"),
        version=VERSION,
        bundle_identifier="app.roc-workbench",
        info_plist={
            "CFBundleExecutable": "ROC Workbench",
            "CFBundleDocumentTypes": [project | {"CFBundleTypeRole": "Editor"}],
            "LSMinimumSystemVersion": LOWEST_MACOS,
            "NSHighResolutionCapable": True,
        },
    )
