import shutil
from pathlib import Path

import numpy as np
import pytest

from roc_app import InputError
from roc_app.storage.project import open_project
from tests.saving.projects import rewritten
from tests.support import PAD, write, write_book

FILES = Path(__file__).parent / "files"


def main(manifest):
    return manifest["choices"]["analyses"][0]


def test_a_project_reopens_with_the_same_results_after_its_sources_are_gone(
    report, results, tmp_path
):
    first, second = (shutil.copy(PAD, tmp_path / name) for name in ("a.csv", "b.csv"))
    choices = (
        *("--outcome", "PAD", "--score", "risk", "--score", "egfr", "--lower", "egfr", "--fit"),
        *("--group", "sex", "--rule", "cost=fn:9,fp:1", "--zones", "risk=0.03,0.2", "--bands"),
        *(
            "--partial-sensitivity",
            "0.8",
            "--validate-file",
            second,
            "--missing",
            "60",
            "--seed",
            "5",
        ),
    )
    before = results(first, *choices, "--replicates", 100)
    project = report("a.rocproj", "--title", "Kept", file=first, choices=choices)
    first.unlink()
    second.unlink()
    assert results(project) == before
    study = open_project(project)
    assert (study.table.names, study.figure.title) == (["PAD", "risk", "sex", "egfr"], "Kept")
    assert results(project, "--cutoff", "risk=0.02")["markers"][0]["cutoff"]["fp"] == 3394


@pytest.mark.parametrize("kind", ["german", "workbook", "stacked"])
def test_how_the_cells_were_read_is_kept(report, results, tmp_path, kind):
    choices = ("--outcome", "y", "--score", "s")
    if kind == "german":
        path = write(
            tmp_path, "y;s;other\nja;1.234;0,5\nnein;999;1,5\nja;<5;2\nnein;weg;3\nSumme;9;7\n"
        )
        choices += ("--below", "s=weg")
    elif kind == "workbook":
        path = write_book(
            tmp_path / "a.xlsx", {"A": [["y", "s"], [1, "2,5"], [0, 1], [1, "#N/A"], [0, 3]]}
        )
    else:
        path, choices = write(tmp_path, "a,b\n1,2\n3,4\n,5\n"), ("--cases", "b", "--controls", "a")
    assert results(report("a.rocproj", file=path, choices=choices)) == results(
        path, *choices, "--replicates", 100
    )


def test_a_version_1_project_opens_whole(results):
    study, now = open_project(FILES / "version1.rocproj"), results(FILES / "version1.rocproj")
    risk, egfr, smoking, model = now["markers"]
    assert (risk["positives"], risk["negatives"], risk["excluded"], egfr["excluded"]) == (
        20,
        180,
        1,
        5,
    )
    assert (risk["cutoff"]["rule"], egfr["cutoff"]["operator"], smoking["cutoff"]["value"]) == (
        "sensitivity=0.8",
        "<=",
        "current",
    )
    assert risk["auc"]["value"] == pytest.approx(0.64152778)
    assert model["validation"]["auc"]["value"] == pytest.approx(0.74233333)
    assert (len(risk["zones"]), len(risk["groups"]), now["settings"]["prevalence"]) == (3, 2, 0.1)
    assert (study.figure.panels, study.names) == (
        ("roc", "forest"),
        (("risk", "Model"),),
    )


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda m: m.update(version=3, novelty=1), "newer version"),
        (lambda m: m.update(format="other"), "damaged"),
        (lambda m: m.update(tables=[]), "damaged"),
        (lambda m: main(m)["spec"].update(scores="risk"), "damaged"),
        (lambda m: m.update(version=0), "damaged"),
        (lambda m: m["choices"].update(current=1), "damaged"),
        (lambda m: m["choices"].update(analyses=[]), "damaged"),
        (lambda m: m["choices"].update(analyses=[main(m), main(m)]), "damaged"),
        (lambda m: m["choices"].update(steps=[{"kind": "shuffle"}]), "damaged"),
        (lambda m: m.update(keep="some"), "damaged"),
        (lambda m: main(m)["spec"].update(novelty=1), "damaged"),
        (lambda m: main(m)["spec"].update(positive="Yes"), "damaged"),
        (lambda m: main(m)["spec"]["options"].update(bands="false"), "damaged"),
        (lambda m: main(m)["spec"].update(at_specificity=float("nan")), "damaged"),
        (lambda m: main(m)["spec"]["scores"][0]["cutoff"].update(kind="value"), "damaged"),
        (lambda m: main(m)["figures"]["specs"][0].update(panels=["pie"]), "damaged"),
        (lambda m: main(m)["spec"]["settings"].update(level=7), "confidence level"),
    ],
)
def test_a_newer_or_altered_project_gets_a_message(report, change, words):
    with pytest.raises(InputError, match=words):
        open_project(rewritten(report("a.rocproj"), change))


def test_damage_never_changes_a_number(report):
    project = report("a.rocproj")
    original, intact, random = project.read_bytes(), open_project(project), np.random.default_rng(0)
    for _ in range(60):
        damaged = bytearray(original)
        damaged[random.integers(len(damaged))] ^= 0x10
        project.write_bytes(damaged)
        try:
            study = open_project(project)
        except InputError:
            continue
        assert (study.spec, study.table.columns[1].cells()) == (
            intact.spec,
            intact.table.columns[1].cells(),
        )
    project.write_bytes(original[:-100])
    with pytest.raises(InputError, match="damaged"):
        open_project(project)
