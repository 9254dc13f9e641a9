"""How names are typed in options. One that holds a separator goes between double quotes."""

import re
from typing import Any

from roc_app.core.options import Option
from roc_app.errors import InputError

QUOTED = r'\s*"(?:[^"]|"")*"\s*'


def written(name: str, separators: str) -> str:
    if any(character in name for character in separators + '"'):
        return '"' + name.replace('"', '""') + '"'
    return name


def unquoted(text: str) -> str:
    if re.fullmatch(QUOTED, text):
        return text.strip()[1:-1].replace('""', '"')
    return text.strip()


def column_and_rest(option: Option[Any], text: str, separator: str) -> tuple[str, str]:
    parts = re.fullmatch(f"({QUOTED}|[^{separator}]+){separator}(.*)", text, re.DOTALL)
    if parts is None:
        raise misspelt(option, text)
    return unquoted(parts[1]), parts[2].strip()


def misspelt(option: Option[Any], text: str) -> InputError:
    return InputError(f"{option.flag} takes {option.kind.placeholder}, not “{text}”.")
