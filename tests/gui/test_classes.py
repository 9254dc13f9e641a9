"""Three or more classes in the window, from a file with no options."""

from tests.features.test_classes import DATA
from tests.outputs.reading import read_word


def test_the_window_and_its_report_lead_with_the_overall_result(app, answer, tmp_path):
    DATA.drop(columns=["site", "weight"]).to_csv(tmp_path / "lesions.csv", index=False)
    app.open(tmp_path / "lesions.csv")
    app.press("Each of the 4")
    assert (app.space.charts.key, app.space.tables.key) == ("class-averages", "class-averages")
    assert app.texts(app.inspector).startswith("Telling apart 4 classes of diagnosis")
    titles = [table.title for table in app.table("class-averages").page.tables]
    assert titles[:2] == ["Overall result for diagnosis", "Confusion matrix"]

    report = answer(tmp_path / "report.docx")
    app.act("Save report")
    assert read_word(report.read_bytes())[0] == "# Telling apart 4 classes of diagnosis"

    project = answer(tmp_path / "lesions.rocproj")
    app.act("Save project")
    app.open(project)
    assert (app.space.charts.key, app.space.tables.key) == ("class-averages", "class-averages")
