"""What the app remembers between runs: recent files, the theme, the terms and the layout."""

import os
from pathlib import Path

from PySide6.QtCore import QByteArray, QSettings, QStandardPaths

from roc_app.bundled import bundled
from roc_app.core.figure_styles import ReusableStyle
from roc_app.errors import InputError
from roc_app.gui.theme import THEMES
from roc_app.stats.terms import CLINICAL, TERMS, Terms

MOST_RECENT = 8


def default_home() -> Path:
    usual = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation)
    return Path(os.environ.get("ROC_APP_HOME") or usual)


def _is_path(value: object) -> bool:
    return isinstance(value, str) and "\0" not in value and Path(value).is_absolute()


class Preferences:
    """The file may be damaged, so a value that makes no sense counts as absent."""

    def __init__(self, home: Path) -> None:
        self.home = home
        self.settings = QSettings(str(home / "settings.ini"), QSettings.Format.IniFormat)

    def _value(self, key: str) -> object:
        try:
            return self.settings.value(key)
        except (RuntimeError, ValueError):
            # A type or a text that Python has no form for.
            return None

    def texts(self, key: str) -> list[str]:
        saved = self._value(key)
        # Qt gives a list of one text back as that text.
        values = saved if isinstance(saved, list) else [saved]
        return [value for value in values if isinstance(value, str)]

    def keep_texts(self, key: str, texts: list[str]) -> None:
        self.settings.setValue(key, texts)

    @property
    def recent(self) -> list[Path]:
        return [Path(name) for name in self.texts("recent") if _is_path(name)][:MOST_RECENT]

    def remember(self, path: Path) -> None:
        path = path.resolve()
        if not path.is_relative_to(bundled("resources").resolve()):
            self.settings.setValue(
                "recent", list(dict.fromkeys(map(str, (path, *self.recent))))[:MOST_RECENT]
            )
            self.folder = path.parent

    def forget_recent(self) -> None:
        self.settings.remove("recent")

    @property
    def folder(self) -> Path:
        saved = self._value("folder")
        return Path(str(saved)) if _is_path(saved) else Path.home()

    @folder.setter
    def folder(self, folder: Path) -> None:
        self.settings.setValue("folder", str(folder))

    @property
    def theme(self) -> str:
        saved = str(self._value("theme"))
        return saved if saved in THEMES else "system"

    @theme.setter
    def theme(self, theme: str) -> None:
        self.settings.setValue("theme", theme)

    @property
    def terms(self) -> Terms:
        return TERMS.get(str(self._value("terms")), CLINICAL)

    @terms.setter
    def terms(self, terms: Terms) -> None:
        self.settings.setValue("terms", terms.key)

    @property
    def figure_styles(self) -> dict[str, ReusableStyle]:
        """By their names."""
        from roc_app.storage.saved_form import from_json

        try:
            saved = str(self._value("figure_styles")).encode()
            return from_json(dict[str, ReusableStyle], saved, lambda styles: styles)
        except (InputError, ValueError):
            return {}

    def keep_styles(self, styles: dict[str, ReusableStyle]) -> None:
        from roc_app.storage.saved_form import to_json

        self.settings.setValue("figure_styles", to_json(styles).decode())

    def layout(self, name: str) -> QByteArray:
        saved = self._value(f"layout/{name}")
        return saved if isinstance(saved, QByteArray) else QByteArray()

    def keep_layout(self, name: str, layout: QByteArray) -> None:
        self.settings.setValue(f"layout/{name}", layout)
