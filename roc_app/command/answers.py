"""The options that answer a question, or mend an error."""

import re

from roc_app.command.choices import OPTIONS
from roc_app.command.copying import as_line, as_words
from roc_app.core.kinds import Switch
from roc_app.errors import Answer, InputError, Question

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
    "range": "--range CELLS",
    "header_row": "--header-row N",
    "separator": "--separator NAME or --header-row N",
    "decimal": "--decimal point or --decimal comma",
    "encoding": "--encoding NAME",
    "missing": "--missing CODE",
    "beyond_limit": "--beyond-limit extreme or --beyond-limit omit",
    "on": "--on COL, or --on COL=COL where two files name it differently",
    "stacked": "--cases COL and --controls COL",
}


def with_answers(error: InputError, *, as_keywords: bool = False) -> str:
    """With `as_keywords`, `--header-row N` is written `header_row=N`."""
    if isinstance(error, Question):
        typed = _as_keywords if as_keywords else _as_flags
        lines = (f"  {answer.label}: {typed(answer)}" for answer in error.answers)
        return "\n".join([str(error), *lines])
    if (answer := _OPTION_FOR.get(error.choice or "")) is None:
        return str(error)
    if as_keywords:
        answer = re.sub(r"--([a-z-]+) ", lambda flag: flag[1].replace("-", "_") + "=", answer)
    return f"{error} Use {answer}."


def _as_flags(answer: Answer) -> str:
    return as_line(as_words((OPTIONS[name], text) for name, text in answer.options))


def _as_keywords(answer: Answer) -> str:
    keywords = []
    for name, texts in answer.texts().items():
        if isinstance(OPTIONS[name].kind, Switch):
            keywords.append(f"{name}=True")
        else:
            keywords.append(f"{name}={texts[0] if len(texts) == 1 else texts!r}")
    return ", ".join(keywords)
