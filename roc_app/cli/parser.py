"""The command line's words, sorted by option."""

import argparse
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from roc_app.cli import VERSION_LINE
from roc_app.command import saving, steps
from roc_app.command.choices import GROUPS
from roc_app.command.given import Given
from roc_app.core.kinds import Kind, Switch
from roc_app.core.options import Option
from roc_app.output.export import EXTENSIONS
from roc_app.stats.terms import CLINICAL

JSON = Option[bool]("json", Switch(), "strict JSON")
OUT = Option[str]("out", Kind("PATH"), " ".join(EXTENSIONS))


@dataclass(frozen=True)
class Command:
    usage: str
    description: str
    output_options: tuple[Option[Any], ...] = ()


# None is the window.
COMMANDS = {
    None: Command(
        "[FILE] [CHOICES]",
        "Open the window. `roc-app analyze` prints results and `roc-app report` saves them. "
        "`roc-app plan` gives a sample size and `roc-app table` the measures of a 2x2 table. Each "
        "has a --help of its own.",
    ),
    "analyze": Command("FILE CHOICES", "Print the results.", (JSON,)),
    "report": Command(
        "FILE CHOICES --out PATH",
        "Save a figure, a table, a document or a project, by the extension of --out.",
        (OUT, *saving.OPTIONS),
    ),
}


class _InOrder(argparse.Action):
    """Appends the text, and notes which option's turn it was."""

    def __call__(self, _parser: object, parsed: argparse.Namespace, text: Any, *_: object) -> None:
        for name, item in ((self.dest, text or ""), (steps.ORDER.name, self.dest)):
            setattr(parsed, name, [*(getattr(parsed, name, None) or ()), item])


def _groups(command: str | None) -> dict[str, Sequence[Option[Any]]]:
    return {**GROUPS, "output": COMMANDS[command].output_options}


def build_parser(command: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog=f"roc-app {command or ''}".strip(),
        usage=f"%(prog)s {COMMANDS[command].usage}",
        description=COMMANDS[command].description,
        epilog="COL is a name, or a position from 1. [COL=] aims a choice at one score. "
        "Options marked + may repeat.",
        allow_abbrev=False,
    )
    parser.add_argument(
        "file",
        type=Path,
        nargs=None if command else "?",
        metavar="FILE",
        help="a data file or a saved project",
    )
    parser.add_argument("--version", action="version", version=VERSION_LINE)
    add_options(parser, _groups(command))
    return parser


def add_options(
    parser: argparse.ArgumentParser, groups: Mapping[str, Sequence[Option[Any]]]
) -> None:
    for title, options in groups.items():
        group = parser.add_argument_group(title)
        for option in options:
            text = ("+ " if option.repeats else "") + CLINICAL.say(option.help).replace("%", "%%")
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
