"""Three or more classes in the window, from a file with no options."""

from tests.features.test_classes import COLUMNS, DATA
from tests.outputs.reading import read_word


def test_the_window_and_its_report_lead_with_the_overall_result(app, answer, tmp_path):
    DATA.drop(columns=["site", "weight"]).to_csv(tmp_path / "lesions.csv", index=False)
    app.open(tmp_path / "lesions.csv")
    app.press("Each of the 4")
    assert (app.space.charts.key, app.space.outline.tabs[1].key) == (
        "class-averages",
        "class-averages",
    )
    assert app.texts(app.inspector).startswith("Telling apart 4 classes of diagnosis")
    titles = [table.title for table in app.table("class-averages").tables]
    assert titles[:2] == ["Overall result for diagnosis", "Confusion matrix"]

    report = answer(tmp_path / "report.docx")
    app.act("Save report")
    app.press("Save", app.dialog)
    assert read_word(report.read_bytes())[0] == "# Telling apart 4 classes of diagnosis"

    project = answer(tmp_path / "lesions.rocproj")
    app.act("Save project")
    app.open(project)
    assert (app.space.charts.key, app.space.outline.tabs[1].key) == (
        "class-averages",
        "class-averages",
    )


def test_logits_get_their_matrix_once_the_user_says_that_they_share_a_scale(app, tmp_path):
    logits = DATA[COLUMNS].add(DATA.weight, axis=0).assign(diagnosis=DATA.diagnosis)
    logits.to_csv(tmp_path / "logits.csv", index=False)
    app.open(tmp_path / "logits.csv")
    app.press("Each of the 4")

    def has_matrix():
        return "Confusion matrix" in app.printed("class-averages").splitlines()

    assert not has_matrix()
    app.press("They share a scale", app.open_notices())
    assert has_matrix()
    app.act("Three or more classes")
    app.press("They are not probabilities", app.dialog)
    app.press("Draw the curves", app.dialog)
    assert not has_matrix()
