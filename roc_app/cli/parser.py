"""The command line's words, sorted by option."""

import argparse
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from roc_app.bundled import bundled
from roc_app.cli import VERSION_LINE
from roc_app.cli.help import Example, examples_listing, listing, new_parser, paragraph
from roc_app.command import saving, steps
from roc_app.command.given import Given
from roc_app.command.groups import ESSENTIALS, GROUPS
from roc_app.core.kinds import Kind, Switch
from roc_app.core.options import Option
from roc_app.output.export import EXTENSIONS
from roc_app.stats.terms import CLINICAL

JSON = Option[bool]("json", Switch(), "print the results as JSON, for a program to read")
OUT = Option[str](
    "out",
    Kind("PATH"),
    f"the file to save. Its ending says what it is: {' '.join(EXTENSIONS)}",
)
Groups = Mapping[str, Sequence[Option[Any]]]


@dataclass(frozen=True)
class Command:
    usage: str
    about: str
    examples: tuple[Example, ...]
    output_groups: Groups = field(default_factory=dict)


_PAD = "pad_synthetic.csv --outcome PAD"
# None is the window.
COMMANDS = {
    None: Command(
        "[FILE] [OPTIONS]",
        "Find how well a marker or a risk score tells two groups apart, and which cutoff to use. "
        "With no command, roc-app opens the window.",
        (
            Example("Open a file in the window", "pad_synthetic.csv"),
            Example("Open it with the outcome and the score chosen", f"{_PAD} --score age"),
            Example("Print the results, with no window", f"analyze {_PAD} --score risk"),
            Example("Save a report for Word", f"report {_PAD} --score risk --out report.docx"),
        ),
    ),
    "analyze": Command(
        "FILE [OPTIONS]",
        "Print each score's AUC, its cutoff and its accuracy there, with confidence intervals. "
        "Most analyses need only --outcome and --score, which are guessed if the file leaves no "
        "doubt.",
        (
            Example("Judge one score", f"analyze {_PAD} --positive Yes --score risk"),
            Example("Compare two scores", f"analyze {_PAD} --score risk --score age"),
            Example("Choose a cutoff to rule out", f"analyze {_PAD} --score risk --rule npv=0.98"),
            Example("Rank every numeric column by its AUC", f"analyze {_PAD} --rank"),
        ),
        {"output": (JSON,)},
    ),
    "report": Command(
        "FILE [OPTIONS] --out PATH",
        "Save the results as a report (.docx, .pdf), a figure (such as .png), tables (.xlsx, .csv) "
        "or a project (.rocproj). It takes the same choices as `roc-app analyze`.",
        (
            Example("A report for Word", f"report {_PAD} --score risk --out report.docx"),
            Example("A figure", f"report {_PAD} --score risk --out roc.png"),
            Example("A project", f"report {_PAD} --score risk --out pad.rocproj"),
            Example("One chart from that project", "report pad.rocproj --panel roc --out roc.pdf"),
        ),
        {"what to save": (OUT, *saving.CONTENT_OPTIONS), "the figure": saving.FIGURE_OPTIONS},
    ),
}
_COMMAND_LIST = (
    "analyze     print the results for a file",
    "report      save a report, a figure, tables or a project",
    "plan        work out the sample size for a study",
    "table       give every measure of a 2x2 table, from its four counts",
    "self-test   check that this copy reads, draws and writes every format",
)
_MORE_HELP = (
    "For a command's options, add --help: `roc-app analyze --help`. The window takes the options "
    "below, and all that `analyze` takes but --json. Press F1 in it for the manual."
)
_NOTATION = (
    "COL is a column's name, or its position counted from 1. Put a name with spaces in quotes. "
    "Where an option shows [COL=], you can aim it at one score, as in --cutoff risk=0.07; "
    "otherwise it holds for every score."
)


class _InOrder(argparse.Action):
    """Appends the text, and notes which option's turn it was."""

    def __call__(self, _parser: object, parsed: argparse.Namespace, text: Any, *_: object) -> None:
        for name, item in ((self.dest, text or ""), (steps.ORDER.name, self.dest)):
            setattr(parsed, name, [*(getattr(parsed, name, None) or ()), item])


def _groups(command: str | None) -> Groups:
    # A key keeps the place where it first stands, so the essentials lead.
    return {ESSENTIALS: (), **COMMANDS[command].output_groups, **GROUPS}


def _opening(command: str | None) -> list[str]:
    about = paragraph(COMMANDS[command].about)
    examples = examples_listing(COMMANDS[command].examples)
    folder = listing("to try them, copy the files in", [str(bundled("resources") / "examples")])
    if command is None:
        return [about, listing("commands", _COMMAND_LIST), examples, folder, paragraph(_MORE_HELP)]
    return [about, examples, folder, paragraph(_NOTATION)]


def build_parser(command: str | None) -> argparse.ArgumentParser:
    parser = new_parser(command, COMMANDS[command].usage, *_opening(command))
    parser.add_argument(
        "file",
        type=Path,
        nargs=None if command else "?",
        metavar="FILE",
        help="a data file or a saved project",
    )
    parser.add_argument("--version", action="version", version=VERSION_LINE)
    for title, options in _groups(command).items():
        # The window's help is a newcomer's first, and stays short.
        add_group(parser, title, options, listed=command is not None or title == ESSENTIALS)
    return parser


def _help_of(option: Option[Any]) -> str:
    text = CLINICAL.say(option.help).replace("%", "%%")
    return f"{text}; may be repeated" if option.repeats else text


def add_group(
    parser: argparse.ArgumentParser,
    title: str,
    options: Sequence[Option[Any]],
    *,
    listed: bool = True,
) -> None:
    group = parser.add_argument_group(title)
    for option in options:
        text = _help_of(option) if listed else argparse.SUPPRESS
        if option.name in steps.STEP_OPTIONS:
            values = 0 if isinstance(option.kind, Switch) else None
            placeholder = option.kind.placeholder
            group.add_argument(
                option.flag, action=_InOrder, nargs=values, metavar=placeholder, help=text
            )
        elif isinstance(option.kind, Switch):
            group.add_argument(option.flag, action="append_const", const="", help=text)
        else:
            group.add_argument(
                option.flag,
                action="append",
                metavar=option.kind.placeholder,
                required=option is OUT,
                help=text,
            )


def parse(command: str | None, words: Sequence[str]) -> tuple[Path | None, Given]:
    """The file, and the options."""
    parser = build_parser(command)
    parsed = parser.parse_args(words)
    options = [steps.ORDER, *(option for group in _groups(command).values() for option in group)]
    return parsed.file, given_in(parser, parsed, options)


def given_in(
    parser: argparse.ArgumentParser, parsed: argparse.Namespace, options: Sequence[Option[Any]]
) -> Given:
    given = {option: texts for option in options if (texts := vars(parsed).get(option.name))}
    for option, texts in given.items():
        if not option.repeats and len(set(texts)) > 1:
            parser.error(f"{option.flag} is given twice, but takes one value. Keep one of them.")
    return given
