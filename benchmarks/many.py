"""Many scores, subgroups, rows to save and text columns, each against its plain case."""

import json
from collections.abc import Callable
from pathlib import Path

from benchmarks import pages
from benchmarks.measuring import COLUMNS, heading, seconds, under, within
from benchmarks.studies import command, saved, score_options, study
from benchmarks.window import probe

FRAME_MS = 1000 / 60
OUTCOME = ("--outcome", "outcome", "--positive", "1")


def run(folder: Path) -> None:
    heading("Many scores", COLUMNS)
    _stalls(folder)
    _drags(folder)
    _scores(folder)
    _workbook(folder)
    _free_text(folder)


def _stalls(folder: Path) -> None:
    for name, scores, subgroups in (("50 scores", 50, 0), ("10 scores in 40 subgroups", 10, 40)):
        stalls = pages.stalls(folder, 500 if not subgroups else 5000, scores, subgroups)
        step, longest = max(stalls.items(), key=lambda item: item[1])
        under(f"longest stall of {len(stalls)} steps, {name} ({step})", 1000 * longest, 100, "ms")
    pages.print_design_stalls(folder)


def _drags(folder: Path) -> None:
    steps = json.loads(probe(folder, "drag", folder)())
    for name in ("6 scores", "40 subgroups"):
        under(f"a drag step, {name}", 1000 * steps[name], FRAME_MS, "ms")
    name, slowest = max(steps.items(), key=lambda item: item[1])
    under(f"the slowest drag step of {len(steps)} set-ups ({name})", 1000 * slowest, FRAME_MS, "ms")


def _analyze(path: Path, scores: int, *more: str) -> Callable[[], str]:
    return command("analyze", path, *OUTCOME, *score_options(scores), *more)


def _scores(folder: Path) -> None:
    path = saved(study(5000, 48), folder / "scores.csv")
    one, twelve, many = seconds(*(_analyze(path, scores) for scores in (1, 12, 48)), rounds=3)
    within("analyze, 12 scores of 5,000 rows", twelve, "one score", one, 6)
    within("analyze, 48 scores of 5,000 rows", many, "12 scores", twelve, 4)
    path = saved(study(40_000, 12), folder / "scores.csv")
    one, twelve = seconds(_analyze(path, 1), _analyze(path, 12), rounds=3)
    within("analyze, 12 scores of 40,000 rows", twelve, "one score", one, 8)


def _workbook(folder: Path) -> None:
    """Without the bootstrap, which would add the same to both."""
    path, plain = saved(study(200_000), folder / "rows.csv"), ("--resampling", "never")
    save = command("report", path, *OUTCOME, *score_options(1), *plain, "--out", folder / "a.xlsx")
    saving, analyzing = seconds(save, _analyze(path, 1, *plain), rounds=3)
    within("saving a workbook of 200,000 rows", saving, "its analysis", analyzing, 8)


def _free_text(folder: Path) -> None:
    frame = study(10**6, scores=5, notes=3)
    files = (
        saved(frame, folder / "notes.csv"),
        saved(frame.filter(regex="^(?!note)"), folder / "bare.csv"),
    )
    ranks = (command("analyze", path, *OUTCOME, "--rank") for path in files)
    with_notes, without = seconds(*ranks, rounds=3)
    within("--rank beside three free-text columns, 1M rows", with_notes, "without", without, 1.5)
