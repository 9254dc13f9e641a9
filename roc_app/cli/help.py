"""How --help is laid out: what the command does and its examples first, and then the options."""

import argparse
import shutil
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass

WIDTH = 80
_INDENT = "  "


@dataclass(frozen=True)
class Example:
    purpose: str
    # What follows `roc-app`. It fits one line, since shells differ in how a line is continued.
    words: str


class _Formatter(argparse.RawDescriptionHelpFormatter):
    def __init__(self, prog: str) -> None:
        super().__init__(prog, width=_width())

    def _split_lines(self, text: str, width: int) -> list[str]:
        return [line for paragraph in text.splitlines() for line in _wrapped(paragraph, width)]


def _width() -> int:
    return min(WIDTH, shutil.get_terminal_size().columns) - 1


def _wrapped(text: str, width: int) -> list[str]:
    # A flag or a chart's name that is broken at its hyphen cannot be copied.
    return textwrap.wrap(text, width, break_on_hyphens=False, break_long_words=False)


def paragraph(text: str) -> str:
    return "\n".join(_wrapped(text, _width()))


def listing(title: str, lines: Sequence[str]) -> str:
    return "\n".join([f"{title}:", *(_INDENT + line for line in lines)])


def examples_listing(examples: Sequence[Example]) -> str:
    pairs = ((f"# {example.purpose}", f"roc-app {example.words}") for example in examples)
    return listing("examples", [line for pair in pairs for line in pair])


def new_parser(command: str | None, usage: str, *opening: str) -> argparse.ArgumentParser:
    """Each part of `opening` is printed as it is, with an empty line after it."""
    return argparse.ArgumentParser(
        prog=f"roc-app {command or ''}".strip(),
        usage=f"%(prog)s {usage}",
        description="\n\n".join(opening),
        formatter_class=_Formatter,
        allow_abbrev=False,
    )
