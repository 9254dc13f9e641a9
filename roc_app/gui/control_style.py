"""The one flat style of Qt's own controls. The theme fills in the names in braces.

Qt sizes each kind of control in its own way, so the paddings differ to make the heights the same.
The focus ring is a border of two pixels, which takes one pixel from the padding.
"""

CONTROLS = """
QPushButton, QComboBox, QLineEdit, QAbstractSpinBox {{ border: 1px solid {edge};
    border-radius: {radius}; background: {paper}; color: {text};
    placeholder-text-color: {muted}; }}
QPushButton {{ background: {button}; padding: 4px 12px; icon-size: 14px; }}
QComboBox {{ padding: 3px 4px 3px 7px; combobox-popup: 0; qproperty-iconSize: 14px 14px; }}
QLineEdit {{ padding: 3px 5px; }}
QAbstractSpinBox {{ padding: 1px 5px 2px; }}
QPushButton:hover, QComboBox:hover, QLineEdit:hover, QAbstractSpinBox:hover {{
    border-color: {box}; }}
QPushButton:pressed, QPushButton:checked {{ background: {tint}; }}
QPushButton:focus, QComboBox:focus, QLineEdit:focus, QAbstractSpinBox:focus {{
    border: 2px solid {accent}; outline: 0; }}
QPushButton:focus {{ padding: 3px 11px; }}
QComboBox:focus {{ padding: 2px 3px 2px 6px; }}
QLineEdit:focus {{ padding: 2px 4px; }}
QAbstractSpinBox:focus {{ padding: 0 4px 1px; }}
QPushButton:disabled, QComboBox:disabled, QLineEdit:disabled, QAbstractSpinBox:disabled {{
    background: {window}; border-color: {line}; color: {muted}; }}
QPushButton::menu-indicator {{ image: url("{icons}/chevron-down.svg"); width: 12px; height: 12px;
    subcontrol-position: right center; right: 4px; }}
QDialogButtonBox {{ dialogbuttonbox-buttons-have-icons: 0; }}
QDialogButtonBox QPushButton {{ min-width: 48px; }}
QMessageBox {{ messagebox-question-icon: url("{icons}/question.svg");
    messagebox-warning-icon: url("{icons}/notice.svg"); icon-size: 32px; }}
QMessageBox QPushButton:default {{ background: {accent}; color: {paper}; border-color: {accent}; }}
QMessageBox QPushButton:default:focus {{ border-color: {text}; }}
QFileDialog {{ backward-icon: url("{icons}/chevron-left.svg");
    forward-icon: url("{icons}/chevron-right.svg");
    filedialog-parent-directory-icon: url("{icons}/chevron-up.svg"); }}
QLineEdit {{ lineedit-clear-button-icon: url("{icons}/close.svg"); }}

QComboBox > QLineEdit, QComboBox > QLineEdit:focus {{ border: 0; padding: 0;
    background: transparent; }}
QComboBox::drop-down {{ subcontrol-origin: border; width: 20px; border: 0; }}
QComboBox::down-arrow {{ image: url("{icons}/chevron-down.svg"); width: 12px; height: 12px; }}
QComboBox QAbstractItemView {{ border: 1px solid {edge}; background: {paper}; outline: 0; }}
QComboBox QAbstractItemView::item {{ padding: 3px 4px; }}
QComboBox QAbstractItemView::item:selected {{ background: {tint}; color: {text}; }}
QAbstractSpinBox::up-button, QAbstractSpinBox::down-button {{ subcontrol-origin: border;
    width: 18px; border: 0; }}
QAbstractSpinBox::up-arrow {{ image: url("{icons}/chevron-up.svg"); width: 10px; height: 10px;
    top: 2px; }}
QAbstractSpinBox::down-arrow {{ image: url("{icons}/chevron-down.svg"); width: 10px; height: 10px;
    bottom: 2px; }}

QToolButton {{ border: 2px solid transparent; border-radius: {radius}; padding: 1px;
    background: transparent; color: {text}; }}
QToolButton:hover {{ background: {hover}; }}
QToolButton:pressed, QToolButton:checked {{ background: {tint}; color: {accent}; }}
QToolButton:focus {{ border-color: {accent}; }}
QToolButton:disabled {{ color: {muted}; }}
QToolButton::menu-indicator {{ image: none; }}

QCheckBox, QRadioButton {{ spacing: 6px; outline: 0; }}
QCheckBox::indicator, QRadioButton::indicator, QAbstractItemView::indicator {{ width: 12px;
    height: 12px; border: 1px solid {box}; border-radius: 3px; background: {paper}; }}
QRadioButton::indicator {{ border-radius: 7px; }}
QCheckBox::indicator:hover, QRadioButton::indicator:hover {{ border-color: {accent}; }}
QCheckBox::indicator:checked, QAbstractItemView::indicator:checked {{ border-color: {ticked};
    background: {ticked}; image: url("{icons}/box-ticked.svg"); }}
QCheckBox::indicator:indeterminate, QAbstractItemView::indicator:indeterminate {{
    border-color: {ticked}; background: {ticked}; image: url("{icons}/box-partly.svg"); }}
QRadioButton::indicator:checked {{ border-color: {ticked}; background: {ticked};
    image: url("{icons}/radio-chosen.svg"); }}
QCheckBox::indicator:focus, QRadioButton::indicator:focus {{ width: 10px; height: 10px;
    border: 2px solid {accent}; }}
QCheckBox::indicator:checked:focus, QRadioButton::indicator:checked:focus {{
    border-color: {text}; }}
QCheckBox::indicator:disabled, QRadioButton::indicator:disabled {{ border-color: {edge};
    background: {window}; }}
QCheckBox::indicator:checked:disabled, QRadioButton::indicator:checked:disabled {{
    border-color: {box}; background: {box}; }}

QSlider:horizontal {{ height: 18px; }}
QSlider::groove:horizontal {{ height: 4px; border-radius: 2px; background: {edge}; }}
QSlider::sub-page:horizontal {{ border-radius: 2px; background: {accent}; }}
QSlider::sub-page:horizontal:disabled {{ background: {box}; }}
QSlider::handle:horizontal {{ width: 12px; margin: -6px 0; border: 2px solid {box};
    border-radius: 8px; background: {paper}; }}
QSlider::handle:horizontal:hover, QSlider::handle:horizontal:focus {{ border-color: {accent}; }}
QProgressBar {{ border: 0; border-radius: 2px; background: {line}; }}
QProgressBar::chunk {{ border-radius: 2px; background: {accent}; }}

QScrollBar {{ background: transparent; }}
QScrollBar:vertical {{ width: 12px; }}
QScrollBar:horizontal {{ height: 12px; }}
QScrollBar::handle {{ margin: 3px; border-radius: 3px; background: {edge}; }}
QScrollBar::handle:vertical {{ min-height: 28px; }}
QScrollBar::handle:horizontal {{ min-width: 28px; }}
QScrollBar::handle:hover, QScrollBar::handle:pressed {{ background: {box}; }}
QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; border: 0; }}
QScrollBar::add-page, QScrollBar::sub-page {{ background: none; }}
QAbstractScrollArea::corner {{ border: 0; }}

QTabWidget::pane {{ border: 0; border-top: 1px solid {line}; }}
QTabBar {{ outline: 0; }}
QTabBar::tab {{ padding: 5px 9px; border: 0; border-bottom: 2px solid transparent;
    color: {muted}; }}
QTabBar::tab:hover {{ color: {text}; }}
QTabBar::tab:selected {{ color: {text}; border-bottom-color: {accent}; }}
QTabBar::tab:focus {{ background: {tint}; }}
QTabBar QToolButton {{ background: {window}; border-radius: 0; }}
QAbstractItemView {{ outline: 1px solid {accent}; }}
QHeaderView {{ background: {window}; }}
QHeaderView::section, QTableCornerButton::section {{ background: {window}; color: {muted};
    border: 0; border-bottom: 1px solid {line}; padding: 3px 4px; }}
QHeaderView::section:vertical {{ border: 0; padding: 0 4px; }}
QHeaderView::up-arrow, QHeaderView::down-arrow {{ width: 10px; height: 10px;
    subcontrol-position: right center; }}
QHeaderView::up-arrow {{ image: url("{icons}/chevron-up.svg"); }}
QHeaderView::down-arrow {{ image: url("{icons}/chevron-down.svg"); }}
QSplitter::handle {{ background: {line}; }}

QMenuBar {{ background: {window}; border: 0; }}
QMenuBar::item {{ padding: 4px 8px; border-radius: {radius}; background: transparent; }}
QMenuBar::item:selected {{ background: {hover}; color: {text}; }}
QMenu {{ background: {button}; border: 1px solid {edge}; padding: 4px; }}
QMenu::item {{ padding: 4px 20px 4px 8px; border-radius: {radius}; color: {text}; }}
QMenu::item:selected {{ background: {tint}; }}
QMenu::item:disabled {{ color: {muted}; }}
QMenu::icon, QMenu::indicator {{ left: 6px; }}
QMenu::indicator {{ width: 14px; height: 14px; }}
QMenu::indicator:checked {{ image: url("{icons}/check.svg"); }}
QMenu::right-arrow {{ image: url("{icons}/chevron-right.svg"); width: 12px; height: 12px;
    right: 4px; }}
QMenu::separator {{ height: 1px; margin: 4px 8px; background: {line}; }}
QToolTip {{ background: {button}; color: {text}; border: 1px solid {edge}; padding: 1px; }}
QStatusBar {{ border-top: 1px solid {line}; color: {muted}; }}
QStatusBar::item {{ border: 0; }}
"""
