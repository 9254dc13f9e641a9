"""The version that Windows shows in a program's properties. It can be imported only there."""

from product import VERSION, VERSION_NUMBERS
from PyInstaller.utils.win32 import versioninfo

# Windows' numbers for US English and for UTF-16.
_LANGUAGE, _CODE_PAGE = 0x0409, 0x04B0


def version_resource(program: str) -> object:
    texts = {
        "ProductName": "ROC Workbench",
        "ProductVersion": VERSION,
        # Task Manager and "Open with" show this as the program's name.
        "FileDescription": "ROC Workbench",
        "FileVersion": VERSION,
        "OriginalFilename": f"{program}.exe",
        "LegalCopyright": "MIT License",
    }
    table = versioninfo.StringTable(
        f"{_LANGUAGE:04X}{_CODE_PAGE:04X}",
        [versioninfo.StringStruct(name, text) for name, text in texts.items()],
    )
    translation = versioninfo.VarStruct("Translation", [_LANGUAGE, _CODE_PAGE])
    return versioninfo.VSVersionInfo(
        versioninfo.FixedFileInfo(filevers=VERSION_NUMBERS, prodvers=VERSION_NUMBERS),
        [versioninfo.StringFileInfo([table]), versioninfo.VarFileInfo([translation])],
    )
