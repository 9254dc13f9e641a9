"""The steps that rename columns and levels, give units, and say what a row is."""

from dataclasses import replace

import numpy as np
import pytest

import roc_app
from roc_app.cli.parser import parse
from roc_app.command.choices import open_with_choices
from roc_app.core import wording
from roc_app.core.assumptions import Assumptions
from roc_app.core.examples import EXAMPLES
from roc_app.core.figure_edits import Kind, Part
from roc_app.core.findings import Findings
from roc_app.core.guess import carry_over
from roc_app.core.spec import Fixed, Holdout
from roc_app.core.steps.editing.changes import with_step_at
from roc_app.core.steps.formulas.steps import Derive, Where
from roc_app.core.steps.naming.columns import Rename, Unit
from roc_app.core.steps.naming.levels import RenameLevels
from roc_app.core.steps.naming.row_noun import RowNoun, plural_of
from roc_app.data.levels import read_levels
from roc_app.errors import InputError
from roc_app.features import FEATURES
from roc_app.features.subgroups import GROUP
from roc_app.output.as_json import as_json
from roc_app.storage.project import open_project, save_project
from tests.support import write


def study():
    random = np.random.default_rng(4)
    lines = ["id,dx,crp,age,grade,stage,site"]
    for row in range(120):
        ill = row % 3 == 0
        rank = random.choice(3, p=(0.3, 0.3, 0.4) if ill else (0.4, 0.3, 0.3))
        cells = [f"P{row}", int(ill), round(random.normal(10 + 4 * ill, 3), 1), 20 + row % 47]
        cells += [
            ("low", "medium", "high")[rank],
            min(4, 1 + random.integers(4) + ill),
            "AB"[row % 2],
        ]
        lines.append(",".join(map(str, cells)))
    return "\n".join(lines) + "\n"


STUDY = study()
CRP = ("--outcome", "dx", "--score", "crp")


@pytest.fixture
def opened(tmp_path):
    def open_with(*words, data=STUDY):
        file = write(tmp_path, data) if isinstance(data, str) else data
        words = [str(file), "--resampling", "never", *map(str, words)]
        return open_with_choices(*parse("analyze", words))[0]

    return open_with


def shown(project):
    """As the window takes a changed project. Nothing may have to be dropped or assumed."""
    project = project.with_data_prepared()
    spec, assumed = carry_over(project.spec, project.table, project.steps)
    assert (spec, assumed) == (project.spec, Assumptions())
    return project.with_analysis(fits_data=True).prepared()


def results(project):
    return as_json(Findings.of(project, FEATURES))


def numbers(data):
    if isinstance(data, dict):
        data = list(data.values())
    if isinstance(data, list):
        return [number for item in data for number in numbers(item)]
    return [data] if isinstance(data, int | float) else []


AWKWARD = ["a=b", "x:y", "1,5", 'say "no"', '"q"', "<=5, or=6", "$x$ <b>", "-1", "é\\"]


@pytest.mark.parametrize("first", AWKWARD)
def test_any_text_outlasts_being_written_as_an_option(first):
    for second in AWKWARD:
        for step in (
            Rename(first, second),
            Unit(first, second),
            RowNoun(first, second),
            RenameLevels(first, ((first, second), ("other", first))),
        ):
            given = {option: [text] for option, text in step.as_options()}
            assert type(step).from_options(given) == step


def test_plurals():
    nouns = ["patient", "biopsy", "kidney", "foetus", "diagnosis", "pregnant woman", "patch"]
    assert list(map(plural_of, nouns)) == [
        "patients",
        "biopsies",
        "kidneys",
        "foetuses",
        "diagnoses",
        "pregnant women",
        "patches",
    ]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--rename", "crp"], "--rename takes COL=NAME"),
        (["--rename", "crp= "], "needs a name"),
        (["--rename", "crp=AGE"], "Another column is named “age”"),
        (["--rename", "cpr=CRP"], "no column “cpr”"),
        (["--unit", "crp="], "Type the unit"),
        (["--rename-level", "dx:1"], "--rename-level takes"),
        (["--rename-level", "dx:1=Ill,2=Well"], "no level “2”"),
        (["--rename-level", "dx:1=Ill,1=Well"], "two names"),
        (["--rename-level", "dx:1=*"], "Choose another name"),
    ],
)
def test_bad_input_is_named(opened, words, message):
    with pytest.raises(InputError, match=message):
        opened(*CRP, *words)


def test_naming_copies_no_cells(opened):
    project = opened(
        *CRP, "--rename=crp=CRP", "--unit=CRP=mg/L", "--rename-level=dx:1=Ill", "--row-is=eye"
    )
    for before, after in zip(project.data.as_read.columns, project.table.columns, strict=True):
        assert after.texts is before.texts
        assert after.numbers is before.numbers


EVERYTHING = (
    *CRP,
    *("--score", "grade", "--order", "grade=low,medium,high", "--score", "stage"),
    *("--cutoff", "crp=12", "--cutoff", "grade=medium", "--cutoff", "stage=3"),
    *("--zones", "grade=medium,high", "--reference", "crp", "--group", "site"),
    *("--predictor", "age", "--predictor", "grade", "--predictor", "stage"),
    *("--validate-rows", "site=B"),
)
NAMES = (
    Rename("dx", "Diagnosis"),
    RenameLevels("Diagnosis", (("1", "Sepsis"), ("0", "Other"))),
    RenameLevels("grade", (("low", "Z"), ("medium", "Y"), ("high", "X"))),
    Rename("grade", "Grade"),
    RenameLevels("stage", (("3", "III"), ("4", "IV"))),
    RenameLevels("site", (("A", "B"), ("B", "A"))),
    Rename("site", "Centre"),
    Rename("crp", "CRP"),
    Unit("CRP", "mg/L"),
    RowNoun("eye", "eyes"),
)


def test_analyses_follow_names_there_and_back(opened):
    plain = opened(*EVERYTHING).with_analysis(selected="grade").with_duplicate()
    plain = replace(plain, names=(("crp", "C-reactive protein"), ("1", "Yes")))
    named = shown(plain.with_steps(NAMES))
    spec = named.spec
    assert (spec.outcome, spec.positive, spec.negative) == ("Diagnosis", ("Sepsis",), ("Other",))
    crp, grade, stage, _ = spec.scores
    assert (crp.column, crp.cutoff, stage.cutoff) == ("CRP", Fixed("12"), Fixed("3"))
    assert (grade.order, grade.cutoff, grade.zones) == (("Z", "Y", "X"), Fixed("Y"), ("Y", "X"))
    assert (spec.get(GROUP), spec.validation) == ("Centre", Holdout("Centre", "A"))
    assert named.names == (("CRP", "C-reactive protein"), ("Sepsis", "Yes"))
    assert named.analyses[0].spec == spec
    assert named.active == 1
    assert numbers(results(named)) == numbers(results(plain))
    assert shown(named.with_steps([])).has_same_choices(plain)


def test_each_step_can_be_removed_alone(opened):
    plain = opened(*EVERYTHING)
    named = shown(plain.with_steps(NAMES))
    for step in NAMES:
        fewer = shown(named.with_steps([other for other in NAMES if other != step]))
        assert numbers(results(fewer)) == numbers(results(plain))


def test_later_steps_follow_an_edited_name(opened):
    first = [Rename("age", "Age"), RenameLevels("site", (("A", "North"),))]
    later = [Where('Age > 25 and site = "North"'), Derive("x", "crp / Age"), Unit("Age", "years")]
    project = shown(opened(*CRP).with_steps([*first, *later]))
    edited = [Rename("age", "Years"), RenameLevels("site", (("A", "N"),))]
    changed = shown(project.with_steps([*edited, *later]))
    assert changed.steps[2:] == (
        Where('Years > 25 and site = "N"'),
        Derive("x", "crp / Years"),
        Unit("Years", "years"),
    )
    assert numbers(results(shown(project.with_steps(later)))) == numbers(results(project))


def test_a_derived_score_keeps_its_label_and_its_figure_under_a_new_name(opened):
    project = opened("--derive=x=crp / age", *CRP, "--score=x")
    figure = replace(project.figure, score="x").edited(Part(Kind.SERIES, "SCORE", "x"), width=3)
    project = replace(project.with_figure(figure), names=(("x", "CRP for age"),))
    changed = shown(with_step_at(project, 0, Derive("ratio", "crp / age")))
    assert changed.names == (("ratio", "CRP for age"),)
    assert changed.figure.score == "ratio"
    assert changed.figure.edit_of(Part(Kind.SERIES, "SCORE", "ratio")).width == 3


def test_the_modality_on_show_follows_its_level(opened):
    (example,) = [one for one in EXAMPLES if one.spec.design.reader]
    roles = ["--outcome=cancer", "--score=rating", "--reader=reader", "--cluster=case"]
    roles += ["--modality=reading", "--shown-modality=Aided"]
    project = opened("--rename-level=reading:AI-aided=Aided", *roles, data=example.path)
    assert Findings.of(project.with_steps([]), FEATURES).analysis.cohort.modality == "AI-aided"


def test_rows_that_are_called_readings_make_no_reader_study(opened):
    cohort = Findings.of(opened(*CRP, "--row-is=reading"), FEATURES).analysis.cohort
    assert wording.class_names(cohort).positives == "positive readings"


def test_a_new_column_with_an_old_name_is_another_column(opened):
    project = opened("--rename=crp=raw", "--derive=crp=log(raw)", *CRP)
    changed = shown(project.with_steps([Rename("crp", "CRP level"), project.steps[1]]))
    assert changed.spec == project.spec
    assert numbers(results(changed)) == numbers(results(project))


def test_the_model_gives_way_to_a_column_of_its_name(opened):
    project = opened(*CRP, "--predictor=age", "--predictor=crp")
    changed = shown(project.with_steps([Rename("crp", "Logistic model")]))
    assert numbers(results(changed)) == numbers(results(project))


def test_stacked_groups_follow_their_columns(opened):
    project = opened("--cases=a", "--controls=b", data="a,b\n3,1\n5,4\n6,2\n")
    named = shown(project.with_steps([Rename("a", "Ill"), *project.steps]))
    assert named.spec.positive == ("Ill",)
    assert shown(named.with_steps(named.steps[1:])).has_same_choices(project)


def test_levels_with_one_name_are_merged_and_parted_again(opened):
    project = opened(
        "--outcome=grade", "--positive=medium", "--positive=high", "--negative=low", "--score=crp"
    )
    merged = shown(project.with_steps([RenameLevels("grade", (("medium", "high"),))]))
    assert read_levels(merged.table, merged.table.column("grade")).names == ["high", "low"]
    assert merged.spec.positive == ("high",)
    assert results(merged)["markers"] == results(project)["markers"]
    assert set(shown(merged.with_steps([])).spec.positive) == {"medium", "high"}


def test_a_filter_on_a_merged_level_keeps_its_rows_when_they_are_parted(opened):
    project = opened("--rename-level=grade:low=Mild,medium=Mild", '--where=grade != "Mild"', *CRP)
    parted = project.with_steps(project.steps[1:]).with_data_prepared()
    assert parted.table.row_numbers.tolist() == project.table.row_numbers.tolist()


def test_a_renamed_code_stays_a_number(opened):
    words = ("--outcome=dx", "--score=stage", "--rename-level=stage:3=III")
    for cutoff in ("3", "III"):
        analysis = Findings.of(opened(*words, "--cutoff", cutoff), FEATURES).analysis
        condition = wording.condition(analysis.markers[0], analysis.cutoffs[0].value)
        assert condition == "stage ≥ 3 (III)"


def test_merged_codes_need_an_order(opened):
    words = ("--outcome=dx", "--score=stage", "--rename-level=stage:1=Early,2=Early")
    with pytest.raises(InputError, match="Put its levels in order"):
        results(opened(*words))
    merged = results(opened(*words, "--order=stage=Early,3,4"))
    by_formula = results(opened("--outcome=dx", "--derive=s=max(stage,2)", "--score=s"))
    assert merged["markers"][0]["auc"] == by_formula["markers"][0]["auc"]


def test_a_unit_that_is_typed_with_a_cutoff_outlasts_the_step(opened):
    for unit, typed in (("%", "12%"), ("10^9/L", "12 10^9/L")):
        project = opened(*CRP, f"--unit=crp={unit}", "--cutoff", typed)
        assert results(project)["markers"][0]["cutoff"]["value"] == 12
        assert results(shown(project.with_steps([])))["markers"][0]["cutoff"]["value"] == 12


def test_the_cells_give_the_unit_unless_the_user_does(opened):
    data = "dx,crp\n1,9 mg/L\n1,12 mg/L\n0,3 mg/L\n0,10 mg/L\n"
    assert results(opened(*CRP, data=data))["markers"][0]["unit"] == "mg/L"
    other = results(opened(*CRP, "--unit=crp=µg/mL", data=data))
    assert other["markers"][0]["unit"] == "µg/mL"
    assert any("its cells say mg/L" in notice for notice in other["notices"])


def test_a_new_name_hides_nothing_that_the_old_one_told(opened):
    data = "dx,risk_pct\n" + "".join(f"{row % 2},{row * 3 + 1}\n" for row in range(30))
    project = opened("--outcome=dx", "--score=risk_pct", "--rename=risk_pct=GRACE", data=data)
    assert Findings.of(project, FEATURES).analysis.markers[0].risk_maximum == 100


def test_records_of_earlier_steps_take_the_new_names(opened):
    project = opened(
        *('--where=age > 25 and site = "A"', "--derive=x=crp/age", "--rename=age=Age"),
        *("--rename-level=site:A=North", "--rename=x=Ratio", "--rename=site=Centre", *CRP),
    )
    by_hand = opened(
        *("--rename=age=Age", "--rename-level=site:A=North", "--rename=site=Centre"),
        *('--where=Age > 25 and Centre = "North"', "--derive=Ratio=crp/Age", *CRP),
    )
    assert project.table.description == by_hand.table.description
    assert project.table.applied == by_hand.table.applied
    assert results(project) == results(by_hand)


def test_further_files_may_have_the_old_names(opened, tmp_path):
    more = tmp_path / "more.csv"
    more.write_text("id,dx,crp\nQ1,1,20\nQ2,0,4\n")
    labs = tmp_path / "labs.csv"
    labs.write_text("id,pct\n" + "".join(f"P{row},{row % 7}\n" for row in range(120)))
    project = opened(
        *("--rename=crp=C-reactive", "--rename=id=Code", "--append", more),
        *("--join", labs, "--on=Code", *CRP, "--score=pct"),
    )
    markers = results(project)["markers"]
    assert [marker["positives"] for marker in markers] == [41, 40]
    save_project(project, tmp_path / "saved.rocproj")
    more.unlink()
    labs.unlink()
    assert results(open_project(tmp_path / "saved.rocproj").prepared())["markers"] == markers


def test_a_saved_project_keeps_its_names(opened, tmp_path):
    project = shown(opened(*EVERYTHING).with_steps(NAMES))
    save_project(project, tmp_path / "saved.rocproj")
    assert results(opened(data=tmp_path / "saved.rocproj")) == results(project)


def test_python_takes_dictionaries(tmp_path):
    data = roc_app.analyze(
        write(tmp_path, STUDY),
        rename={"crp": "CRP"},
        rename_level={"dx": {1: "Ill, severely", 0: "Well"}},
        unit={"CRP": "mg/L"},
        row_is=("nucleus", "nuclei"),
        outcome="dx",
        score="CRP",
    )
    assert data.to_dict()["outcome"]["positive"] == "Ill, severely"
    assert data.to_dict()["markers"][0]["unit"] == "mg/L"
    assert "Of 1,000 nuclei tested" in str(data.summary())


def test_an_answer_about_a_column_outlasts_its_name(opened):
    project = opened("--rename=stage=T", "--missing=T=4", "--outcome=dx", "--score=T")
    assert results(project)["markers"][0]["excluded"] > 0
    for steps in ([], [Rename("stage", "TNM")]):
        assert numbers(results(shown(project.with_steps(steps)))) == numbers(results(project))


def test_what_was_assumed_is_still_stated_in_the_new_names(opened):
    project = shown(opened(*CRP).with_steps(NAMES))
    assumed = Assumptions(outcomes=("dx",), positives=(("dx", "1"),))
    sentence = assumed.holding_in(project.spec, project.table).sentence
    assert sentence == "Assumed: “Diagnosis” is the outcome; “Sepsis” is positive."
