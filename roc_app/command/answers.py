"""The options that answer a question, or mend an error."""

import re

from roc_app.errors import InputError

# The option that mends an InputError with this `choice`.
_OPTION_FOR = {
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


def with_answers(error: InputError, *, as_keywords: bool = False) -> str:
    """With `as_keywords`, `--header-row N` is written `header_row=N`."""
    if (answer := _OPTION_FOR.get(error.choice or "")) is None:
        return str(error)
    if as_keywords:
        answer = re.sub(r"--([a-z-]+) ", lambda flag: flag[1].replace("-", "_") + "=", answer)
    return f"{error} Use {answer}."
