"""Light and dark."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication

from roc_app.bundled import bundled
from roc_app.core.charts.palette import DARK, LIGHT, Palette
from roc_app.gui.control_style import CONTROLS

ICONS = bundled("resources") / "icons"
# Of every control's corners, in pixels.
RADIUS = 5
THEMES = {"system": "Follow the system", "light": "Light", "dark": "Dark"}
_SURFACES = {
    LIGHT: {
        "text": LIGHT.text,
        "muted": "#5c6775",
        "accent": "#006cab",
        "ticked": "#006cab",
        "paper": LIGHT.paper,
        "window": "#f4f6f8",
        "button": "#ffffff",
        "hover": "#e6eaef",
        "line": "#dbe0e6",
        "edge": "#c3cbd4",
        "box": "#838e9b",
        "stripe": "#f7f9fb",
        "note": "#fff6e0",
        "caution": "#d99a00",
        "problem": "#fde9e7",
        "tint": "#e3f0f8",
        "left_out": "#eceff2",
    },
    DARK: {
        "text": DARK.text,
        "muted": "#a5afbc",
        "accent": "#5fb9ec",
        "ticked": "#1a7fc0",
        "paper": DARK.paper,
        "window": "#252a32",
        "button": "#323944",
        "hover": "#353d48",
        "line": "#3b434e",
        "edge": "#505a68",
        "box": "#76808e",
        "stripe": "#21262d",
        "note": "#463b1e",
        "caution": "#c79a2e",
        "problem": "#542a29",
        "tint": "#213b4d",
        "left_out": "#2d333c",
    },
}
_STYLE = """
QToolBar {{ border: 0; border-bottom: 1px solid {line}; padding: 2px 6px 4px;
    background: {window}; }}
QToolBar QToolButton {{ padding: 2px 0; }}
#export {{ padding-right: 10px; }}
#export::menu-indicator {{ image: url("{icons}/chevron-down.svg"); width: 12px; height: 12px;
    subcontrol-position: right center; right: 4px; }}
#pages {{ background: {hover}; border: 2px solid {hover}; border-radius: 7px; }}
#page {{ padding: 0 14px; font-weight: bold; }}
#page:hover {{ color: {accent}; }}
#page:checked {{ background: {accent}; color: {paper}; }}
#page:checked:focus {{ border-color: {text}; }}
#page:disabled {{ font-weight: normal; }}
#segment {{ border: 1px solid transparent; background: transparent; padding: 4px 9px;
    color: {muted}; }}
#segment:hover, #segment:focus {{ border-color: {box}; }}
#segment:checked {{ background: {tint}; color: {accent}; border-color: {accent}; }}
#tools {{ background: {window}; border-bottom: 1px solid {line}; }}
#footer {{ border-top: 1px solid {line}; }}
#side {{ background: {window}; border-left: 1px solid {line}; }}
#contents {{ background: {paper}; border: 0; border-left: 1px solid {line}; padding: 20px 0 0 8px;
    outline: 0; }}
#contents::item {{ padding: 4px 8px; border: 1px solid transparent; border-radius: {radius}; }}
#contents::item:hover:enabled {{ background: {hover}; }}
#contents::item:selected {{ background: {tint}; color: {accent}; }}
#contents::item:focus {{ border-color: {accent}; }}
#heading:focus {{ color: {accent}; }}
#printed {{ border: 0; border-radius: 0; background: transparent; }}
#parts::item {{ padding: 2px 0; }}
#parts::item:selected {{ background: {tint}; color: {text}; }}
#data {{ gridline-color: {left_out}; }}
#data::item {{ padding: 0 5px; }}
#data::item:selected {{ background: {accent}; color: {paper}; }}
#data QHeaderView::section, #data QTableCornerButton::section {{ background: {window};
    color: {muted}; border: 0; border-right: 1px solid {line}; padding-right: 4px; }}
#data QTableCornerButton::section {{ border-bottom: 1px solid {line}; }}
#asking {{ background: {note}; border-bottom: 1px solid {line}; }}
#failing {{ background: {problem}; border-bottom: 1px solid {line}; }}
#answer {{ background: {paper}; color: {accent}; border: 1px solid {accent}; padding: 4px 12px; }}
#answer:hover, #answer:focus {{ background: {accent}; color: {paper}; }}
#aside {{ border: 0; color: {accent}; padding: 4px 6px; background: transparent; }}
#aside:hover, #aside:focus {{ text-decoration: underline; }}
#more {{ border: 0; padding: 2px 5px; color: {accent}; font-weight: bold; }}
#more:hover, #more:focus {{ background: {tint}; }}
#readout {{ background: {button}; border: 1px solid {edge}; border-radius: {radius};
    padding: 4px; }}
#corner {{ background: {button}; border: 1px solid {line}; padding: 0; }}
#corner:hover {{ border-color: {accent}; }}
#note {{ background: {note}; border-radius: {radius}; }}
#notice {{ background: {paper}; border-radius: {radius}; }}
#notices {{ border: 1px solid transparent; background: {hover}; padding: 3px 8px;
    text-align: left; }}
#notices[warns="true"] {{ background: {note}; border-color: {caution}; font-weight: bold; }}
#notices:hover, #notices:focus {{ border-color: {accent}; }}
#popup {{ background: {window}; border: 1px solid {box}; }}
#ticks {{ background: {paper}; border: 1px solid {edge}; border-radius: {radius}; }}
#rule {{ background: {box}; }}
#figures::item {{ padding: 0 6px; }}
#figures::item:selected {{ background: {tint}; color: {text}; }}
#figures::item:selected:active:focus {{ color: {accent}; }}
#figures QHeaderView::section {{ background: {paper}; color: {muted}; border: 0;
    border-bottom: 1px solid {edge}; padding: 3px 9px; }}
#figures QHeaderView::section:hover {{ color: {accent}; }}
#problem {{ background: {problem}; border-radius: {radius}; }}
#question {{ background: {tint}; border-radius: {radius}; }}
#link {{ border: 0; color: {accent}; padding: 1px 0; text-align: left; background: transparent; }}
#link:hover, #link:focus {{ text-decoration: underline; }}
#section {{ border: 0; padding: 1px 0; font-weight: bold; background: transparent; }}
#section:hover, #section:focus {{ color: {accent}; }}
#link:disabled {{ color: {muted}; }}
#cell, #card {{ background: {paper}; border: 1px solid {line}; padding: 4px; }}
#cell {{ padding: 3px 5px; font-weight: bold; }}
#cell[right="true"] {{ background: {tint}; }}
#sheet {{ background: {paper}; border: 1px solid {line}; border-radius: 6px; }}
#leading {{ background: {window}; border-radius: 5px; }}
#cell:hover, #cell:focus, #card:hover, #card:focus {{ border-color: {accent}; }}
#entry {{ border: 2px solid transparent; background: transparent; padding: 3px 0;
    text-align: left; }}
#entry:hover {{ background: {hover}; }}
#entry:focus {{ border-color: {accent}; }}
#card:focus {{ border-width: 2px; }}
#topics {{ border: 0; background: {window}; outline: 0; }}
#topics::item {{ padding: 3px 4px; border-radius: {radius}; }}
#topics::item:selected {{ background: {hover}; color: {text}; }}
#topics::item:selected:focus {{ background: {accent}; color: {paper}; }}
#group {{ border: 1px solid {line}; border-radius: {radius}; }}
#listing::item {{ padding: 3px 2px; }}
#listing::item:selected {{ background: {tint}; color: {text}; }}
#drop {{ border: 1px dashed {box}; border-radius: 10px; background: {paper}; }}
#primary {{ background: {accent}; color: {paper}; border: 2px solid {accent}; padding: 3px 16px;
    font-weight: bold; }}
#primary:focus {{ border-color: {text}; }}
#primary:disabled {{ background: {hover}; border-color: {hover}; color: {muted}; }}
"""


def colours() -> Palette:
    return DARK if QApplication.palette().window().color().lightness() < 128 else LIGHT


def surface(name: str) -> str:
    return _SURFACES[colours()][name]


def apply_theme(app: QApplication, theme: str) -> None:
    system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    ink = DARK if theme == "dark" or (theme == "system" and system_is_dark) else LIGHT
    surfaces = _SURFACES[ink]
    role = QPalette.ColorRole
    palette = QPalette(QColor(surfaces["button"]), QColor(surfaces["window"]))
    for roles, colour in (
        ((role.WindowText, role.Text, role.ButtonText, role.ToolTipText), ink.text),
        ((role.Base, role.ToolTipBase, role.HighlightedText), ink.paper),
        ((role.Highlight, role.Link, role.Accent), surfaces["accent"]),
        ((role.PlaceholderText,), surfaces["muted"]),
        ((role.AlternateBase,), surfaces["stripe"]),
    ):
        for part in roles:
            palette.setColor(part, QColor(colour))
    for part in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, part, QColor(surfaces["muted"]))
    app.setStyle("Fusion")
    app.setPalette(palette)
    sheet = CONTROLS + _STYLE
    app.setStyleSheet(sheet.format(icons=ICONS.as_posix(), radius=f"{RADIUS}px", **surfaces))
