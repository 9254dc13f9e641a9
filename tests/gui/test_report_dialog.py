from PySide6.QtWidgets import QCheckBox

from roc_app.gui.dialogs import files
from roc_app.gui.widgets import Choice
from tests.outputs.reading import word_prose


def boxes(app):
    return {box.text(): box for box in app.dialog.findChildren(QCheckBox)}


def test_the_dialog_chooses_the_format_and_sections_that_the_project_keeps(
    pad, monkeypatch, tmp_path
):
    monkeypatch.setattr(files, "ask_save", lambda _p, _t, offered, _k: tmp_path / offered.name)
    pad.act("Save report")
    assert list(boxes(pad)) == [tab.title for tab in pad.space.outline.tabs[1:-1]]
    assert not any(box.isChecked() for box in boxes(pad).values())
    pad.click(boxes(pad)["Areas under the curve"])
    pad.choose(pad.dialog.findChild(Choice), ".docx")
    pad.press("Save", pad.dialog)
    (report,) = tmp_path.glob("*.docx")
    assert "Areas under the curve" in word_prose(report)
    assert "Other tools" not in word_prose(report)

    pad.save_project()
    pad.open(next(tmp_path.glob("*.rocproj")))
    pad.act("Save report")
    assert [text for text, box in boxes(pad).items() if box.isChecked()] == [
        "Areas under the curve"
    ]
    pad.press("Tick all", pad.dialog)
    pad.press("Save", pad.dialog)
    assert pad.state.project.analysis.report_sections == ("all",)
    assert "Other tools" in word_prose(report)
