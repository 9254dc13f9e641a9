"""Figures, reports, tables and projects. Each time includes the analysis, without resampling."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks.growth.case import Case
from benchmarks.measuring import Job
from benchmarks.studies import saved, score_names, study
from roc_app.api.study import Study, analyze

# What is varied: its usual size, and the study's shape at any size.
_SHAPES: dict[str, tuple[int, Callable[[int], dict[str, int]]]] = {
    "rows": (20_000, lambda size: {"rows": size}),
    "scores": (5, lambda size: {"rows": 500, "scores": size}),
    "subgroups": (4, lambda size: {"rows": 4000, "subgroups": size}),
    "columns": (20, lambda size: {"rows": 2000, "scores": size}),
    "text columns": (2, lambda size: {"rows": 10_000, "notes": size}),
}
_CHARTS = ("roc", "pr", "distribution", "dots", "metrics", "gains", "lift", "stability", "flow")


def _analysis(varied: str, size: int, folder: Path) -> Callable[[], Study]:
    _, shape = _SHAPES[varied]
    return partial(
        analyze,
        saved(study(**shape(size)), folder / "data.csv"),
        outcome="outcome",
        score=score_names(size if varied == "scores" else 1),
        group="site" if varied == "subgroups" else None,
        resampling="never",
    )


def _case(job: str, varied: str, work: Callable[[Study, Path], object]) -> Case:
    def prepare(size: int, folder: Path) -> Job:
        analysis = _analysis(varied, size, folder)
        return lambda: work(analysis(), folder)

    return Case(job, varied, _SHAPES[varied][0], prepare)


def _saving(extension: str, **options: str | list[str]) -> Callable[[Study, Path], Path]:
    return lambda found, folder: found.save(folder / f"out.{extension}", score=None, **options)


def _project_and_back(found: Study, folder: Path) -> Study:
    return analyze(found.save(folder / "out.rocproj", columns="all", overwrite=True))


_JOBS: tuple[tuple[str, Callable[[Study, Path], object], tuple[str, ...]], ...] = (
    ("save a workbook", _saving("xlsx"), ("rows", "scores", "columns", "text columns")),
    ("save the ROC table as CSV", _saving("csv"), ("rows",)),
    ("save your rows as CSV", _saving("csv", table="rows"), ("text columns",)),
    ("save a PNG of nine panels", _saving("png", panel=list(_CHARTS)), ("rows",)),
    ("save an EPS", _saving("eps"), ("scores",)),
    ("save a slide", _saving("pptx"), ("scores",)),
    ("save the short PDF report", _saving("pdf"), ("scores", "subgroups")),
    ("save the full Word report", _saving("docx", section="all"), ("scores", "subgroups")),
    ("print the results", lambda found, _: found.summary(), ("scores",)),
    ("save and open a project", _project_and_back, ("rows", "columns")),
)
CASES = tuple(_case(job, varied, work) for job, work, sizes in _JOBS for varied in sizes)
