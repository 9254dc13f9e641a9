"""The options. This imports nothing slow, so that the window and --help start at once."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import Any

from roc_app import __version__
from roc_app.analysis.spec import BEYOND_LIMIT, RESAMPLING
from roc_app.data.options import DECIMAL_MARKS, SEPARATORS
from roc_app.stats.rules import RULES
from roc_app.stats.settings import AUC_INTERVALS, PROPORTION_INTERVALS

COMMANDS = {
    None: "Open the window. `roc-app analyze` prints results and `roc-app report` saves "
    "them; each has a --help of its own.",
    "analyze": "Print the results.",
    "report": "Save a figure, a table, a document or a project, by the extension of --out.",
}
# The option that mends an InputError with this `choice`.
OPTION_FOR = {
    "outcome": "--outcome COL",
    "positive": "--positive LEVEL",
    "negative": "--negative LEVEL, or --negative '*' for all the others",
    "levels": "--positive LEVEL and --negative LEVEL",
    "score": "--score COL",
    "order": "--order COL=low,medium,high",
    "data": "--data PATH to name its data file",
    "sheet": "--sheet NAME",
    "header_row": "--header-row N",
    "separator": "--separator NAME or --header-row N",
    "decimal": "--decimal point or --decimal comma",
    "encoding": "--encoding NAME",
    "missing": "--missing CODE",
    "beyond_limit": "--beyond-limit extreme or --beyond-limit omit",
    "stacked": "--cases COL and --controls COL",
}


def share(text: str) -> float:
    return float(text[:-1] + "e-2" if text.endswith("%") else text)


def share_range(text: str) -> tuple[float, ...]:
    ends = tuple(map(share, text.split(",")))
    if len(ends) > 2:
        raise ValueError(text)
    return ends


def _named(known: dict[str, str]) -> Callable[[str], str]:
    def character(text: str) -> str:
        text = known.get(text.lower(), "\t" if text == r"\t" else text)
        if text in known.values() or (
            known is SEPARATORS and len(text) == 1 and text.isascii() and text not in '"\r\n'
        ):
            return text
        raise argparse.ArgumentTypeError(f"choose from {', '.join(known)}")

    return character


class _Once(argparse.Action):
    """Refuses a second value, which argparse would let replace the first."""

    def __call__(
        self,
        parser: argparse.ArgumentParser,
        namespace: argparse.Namespace,
        values: object,
        option_string: str | None = None,
    ) -> None:
        if getattr(namespace, self.dest) not in (None, values):
            parser.error(f"{option_string} is given twice, but takes one value. Keep one of them.")
        setattr(namespace, self.dest, values)


def build_parser(command: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog=f"roc-app {command or ''}".strip(),
        usage="%(prog)s "
        + ("FILE CHOICES" if command else "[FILE] [CHOICES]")
        + " --out PATH" * (command == "report"),
        description=COMMANDS[command],
        epilog="COL is a name, or a position from 1. [COL=] aims a choice at one score. "
        "Options marked + may repeat.",
        allow_abbrev=False,
    )
    parser.register("action", None, _Once)
    parser.add_argument(
        "file",
        type=Path,
        nargs=None if command else "?",
        metavar="FILE",
        help="a data file or a saved project",
    )
    parser.add_argument("--version", action="version", version=f"ROC Workbench {__version__}")
    _add_choices(parser)
    if command == "analyze":
        output = parser.add_argument_group("output").add_argument
        output("--json", action="store_true", help="strict JSON")
        output("--rank", action="store_true", help="rank every numeric column by AUC")
        output(
            "--other-tools",
            action="store_true",
            help="add the conventions of MedCalc, SPSS and pROC",
        )
    elif command == "report":
        _add_report_options(parser)
    return parser


def _add_choices(parser: argparse.ArgumentParser) -> None:
    def group(title: str) -> Callable[..., None]:
        options = parser.add_argument_group(title)

        def add(name: str, value: str | None, text: str, **settings: Any) -> None:
            kind: dict[str, Any] = (
                {"metavar": value} if value else {"action": "store_true", "default": None}
            )
            kind |= {"action": "append", "default": []} if text.startswith("+") else {}
            options.add_argument(name, help=text, **kind | settings)

        return add

    add = group("columns")
    add("--outcome", "COL", "the column with the true class")
    add("--positive", "LEVEL", "+ a label or its code; * is every other level")
    add("--negative", "LEVEL", "+ likewise. With two levels, one of the two options is enough")
    add("--score", "COL", "+ a marker, rating or probability")
    add("--screened", None, "the scores were picked from a ranking, which reports then say")
    add("--lower", "COL", "+ for this score, lower means positive")
    add("--order", "COL=A,B,C", "+ a score made of words, lowest first")
    add("--percent", "COL", "+ this score is a risk in percent")
    add("--not-risk", "COL", "+ this score lies from 0 to 1, but is no predicted risk")
    add("--weight", "COL", "frequency counts")
    add("--group", "COL", "subgroups")
    add("--cases", "COL", "+ a column that holds the scores of cases")
    add("--controls", "COL", "+ a column that holds the scores of controls")
    add = group("reading the file")
    add("--sheet", "NAME", "the worksheet")
    add("--header-row", "N", "the row with the names, from 1; 0 for none", type=int)
    add("--separator", "NAME", ", ".join(SEPARATORS), type=_named(SEPARATORS))
    add("--decimal", "MARK", " or ".join(DECIMAL_MARKS), type=_named(DECIMAL_MARKS))
    add("--encoding", "NAME", "such as utf-8 or cp1252")
    add("--missing", "CODE", "+ a cell that means missing, such as 999")
    add("--data", "PATH", "give a project a new or updated data file", type=Path)
    add("--fresh", None, "take a project's data, but none of its choices")
    add = group("cutoff")
    rules = ", ".join(key + f"={rule.default:g}" * bool(rule.takes) for key, rule in RULES.items())
    add(
        "--rule",
        "[COL=]RULE",
        f"+ {rules}, sensitivity=0.9,confident, youden,rounded or cost=fn:10,fp:1,tp:-2",
    )
    add("--cutoff", "[COL=]X", "+ a cutoff fixed beforehand")
    add("--picked", "[COL=]X", "+ a cutoff picked by hand, which is marked exploratory")
    add("--costs", "COSTS", "the expected cost at any cutoff: 5, or fn:10,fp:1,tp:-2")
    add("--zones", "[COL=]X,Y", "+ rule-out and rule-in cutoffs, or the edges of any bands")
    add("--prevalence", "P", "predictive values and costs at this prevalence", type=share)
    add("--validate-rows", "COL=LEVEL", "hold these rows out, and apply the cutoff to them")
    add("--validate-file", "PATH", "apply the cutoff to a second file")
    add("--validate-sheet", "NAME", "that file's worksheet")
    add = group("intervals and comparisons")
    add("--level", "0.95", "the confidence level", type=share)
    add("--auc-interval", "NAME", " or ".join(AUC_INTERVALS))
    add("--proportion-interval", "NAME", " or ".join(PROPORTION_INTERVALS))
    add("--seed", "N", "of resampling and cross-validation (default 1)", type=int)
    add("--replicates", "N", "of each bootstrap (default 2000)", type=int)
    add(
        "--resampling", "WHEN", "auto (skipped for large data), always or never", choices=RESAMPLING
    )
    add("--bands", None, "confidence bands on the curves")
    for axis, other in (("specificity", "sensitivity"), ("sensitivity", "specificity")):
        add(
            f"--partial-{axis}",
            "LOW[,HIGH]",
            f"partial AUC over this range of {axis}",
            type=share_range,
        )
        add(f"--at-{axis}", "P", f"{other} at this {axis}", type=share)
    add("--reference", "COL", "compare each score with this one")
    add("--margin", "D", "the margin of non-inferiority, in AUC", type=share)
    add = group("models")
    add("--fit", None, "also combine the scores in a logistic model")
    add("--predictor", "COL", "+ a column of the model that is no score itself")
    add("--categorical", "COL", "+ a predictor whose numbers are codes")
    add(
        "--beyond-limit",
        "HOW",
        "for a predictor's <LOD and the like: omit those rows, or take the extreme measured value",
        choices=BEYOND_LIMIT,
    )
    add("--apparent", None, "judge the model without cross-validation")
    add(
        "--class",
        "LEVEL=COL",
        "+ a class with its probability, for three or more classes",
        dest="classes",
    )


def _add_report_options(parser: argparse.ArgumentParser) -> None:
    from roc_app.charts.kinds import KINDS
    from roc_app.report.export import EXTENSIONS, TABLES
    from roc_app.report.figure_spec import PRESETS

    add = parser.add_argument_group("output").add_argument
    add("--out", type=Path, required=True, metavar="PATH", help=" ".join(EXTENSIONS))
    add(
        "--table",
        action="append",
        default=[],
        choices=TABLES,
        help="+ default: all but ranking in xlsx, roc in CSV",
    )
    add(
        "--panel",
        action="append",
        default=[],
        choices=KINDS,
        metavar="NAME",
        help=f"+ {', '.join(KINDS)}. With it, a .pdf is a figure and not a report",
    )
    add(
        "--columns",
        choices=("all", "used"),
        help="what a project keeps; default: those in use, and any that it holds already",
    )
    add("--size", choices=PRESETS, help="a journal's column, two columns, or a slide")
    add("--width", type=float, metavar="MM", dest="width_mm")
    add("--height", type=float, metavar="MM", dest="height_mm")
    add("--dpi", type=int)
    add("--font-size", type=float, metavar="POINTS")
    add("--title", metavar="TEXT")
    add(
        "--name",
        action="append",
        default=[],
        metavar="OLD=NEW",
        help="+ another name for a score, the outcome or a class",
    )
    for name, text in (
        ("--grey", "greyscale"),
        ("--axis-percent", "axes in percent"),
        ("--axis-rates", "true and false positive rate, recall and precision as axis names"),
        ("--axis-log", "a logarithmic axis for the score"),
        ("--label-cutoffs", "label points along the curve"),
        ("--no-cutoff-marks", "leave the cutoff off the figure"),
        ("--development", "draw the development data, not the validation data"),
        ("--no-caption", "leave the text under the figure off"),
    ):
        add(name, action="store_true", help=text)
