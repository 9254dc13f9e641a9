"""The commands that need no window."""

import json
from argparse import Namespace
from collections.abc import Iterable
from dataclasses import replace

from roc_app.analysis import comparison_sheets, contents, sheets, wording
from roc_app.analysis.analysis import analyze
from roc_app.analysis.as_json import as_json, ranking_json
from roc_app.analysis.cohort import build_cohort
from roc_app.analysis.findings import Findings
from roc_app.analysis.notices import notices
from roc_app.analysis.screening import screen_table
from roc_app.analysis.sheets import Sheet
from roc_app.command.choices import figure_choices, open_study
from roc_app.command.output import notify, show
from roc_app.errors import InputError
from roc_app.report.export import check_extension, export, uses_every_column
from roc_app.report.page_style import clean
from roc_app.report.plain_text import aligned
from roc_app.report.project import is_project
from roc_app.report.reconnecting import reconnect, why_apart
from roc_app.report.study import Study


def run_analyze(args: Namespace) -> None:
    study = _open(args)
    if args.rank:
        study = _with_every_column(study)
    findings = None if args.rank and not study.spec.scores else _analyze(study)
    screening = None
    if args.rank:
        screening = findings.screening() if findings else screen_table(study.table, study.spec)
    if args.json:
        data = (as_json(findings) if findings else {}) | (
            {"ranking": ranking_json(screening)} if screening else {}
        )
        show(json.dumps(data, indent=2, allow_nan=False))
        return
    cohort = findings.analysis.cohort if findings else build_cohort(study.table, study.spec)
    classes = f"Positive: {wording.positive_class(cohort)}; negative: {cohort.negative_name}."
    show(clean(f"{study.table.name}. {classes}\n"))
    if findings:
        _print(contents.all_sheets(findings))
        for index in range(len(study.spec.scores) if args.other_tools else 0):
            _print(sheets.other_tools(findings, index))
    _print(comparison_sheets.ranking(screening) if screening else [])


def run_report(args: Namespace) -> None:
    check_extension(args.out)
    if args.columns and not is_project(args.out):
        raise InputError("--columns says what a project keeps, but --out names no project.")
    study = _open(args)
    if args.columns:
        study = replace(study, project=study.project.keeping(args.columns))
    if uses_every_column(study, args.out, args.table):
        study = _with_every_column(study)
    study = replace(study, figure=figure_choices(args, study))
    export(study, _analyze(study), args.out, as_figure=bool(args.panel), tables=args.table)
    saved = f"Saved {args.out}."
    notify(f"{saved} {study.project.contents}" if is_project(args.out) else saved)


def _open(args: Namespace) -> Study:
    study, assumed = open_study(args)
    notify(assumed)
    return study


def _with_every_column(study: Study) -> Study:
    if all(table.has_all_columns for table in study.tables):
        return study
    study = reconnect(study)
    for table in study.tables:
        notify(why_apart(table))
    return study


def _analyze(study: Study) -> Findings:
    findings = Findings(analyze(study.table, study.spec, study.second_table))
    markers = findings.analysis.markers
    for notice in notices(findings.analysis):
        options = " or ".join(offer.option for offer in notice.offers)
        notify(f"{notice.text} Use {options}." if options else notice.text)
    for marker in (marker for marker in markers if marker.excluded):
        notify(f"Left out for “{marker.name}”: {' | '.join(wording.accounting(marker))}")
    if any(map(findings.holds_back, markers)):
        notify(
            "The data are large, so nothing was resampled. For bootstrap intervals, add "
            "--resampling always."
        )
    return findings


def _print(tables: Iterable[Sheet]) -> None:
    for sheet in tables:
        show(aligned(sheet))
