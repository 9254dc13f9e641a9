"""The options that answer a question, or mend an error: as they are typed, and applied."""

import re
from dataclasses import replace
from keyword import iskeyword

from roc_app.command import columns, per_score, reading, steps
from roc_app.command.choices import OPTIONS, with_roles_and_settings
from roc_app.command.copying import as_line, as_words
from roc_app.command.given import Given
from roc_app.core.kinds import Switch
from roc_app.core.project import Project
from roc_app.core.spec import Spec
from roc_app.data.options import ReadOptions
from roc_app.errors import Answer, InputError, Question
from roc_app.progress import Progress, unwatched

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
    "time_from_dates": '--derive "days=END-START" --time days',
    "horizon": "--horizon T",
    "stacked": "--cases COL and --controls COL",
    "overwrite": "another name, or --overwrite",
}


def with_answers(error: InputError, *, as_keywords: bool = False) -> str:
    """With `as_keywords`, `--header-row N` is written `header_row=N`."""
    if isinstance(error, Question):
        typed = _as_keywords if as_keywords else _as_flags
        lines = (f"  {answer.label}: {typed(answer)}" for answer in error.answers)
        # The answers are only the likeliest columns or levels.
        is_open_ended = error.choice in ("outcome", "score", "positive", "negative", "horizon")
        first = _with_option(error, as_keywords) if is_open_ended else str(error)
        return "\n".join([first, *lines])
    return _with_option(error, as_keywords)


def _with_option(error: InputError, as_keywords: bool) -> str:
    if (option := _OPTION_FOR.get(error.choice or "")) is None:
        return str(error)
    if as_keywords:
        option = re.sub(r"--(?P<name>[a-z-]+)(?P<gap> ?)", _as_keyword, option)
    return f"{error} Use {option}."


def _as_keyword(flag: re.Match[str]) -> str:
    """Only a switch has no value after it."""
    return flag["name"].replace("-", "_") + ("=" if flag["gap"] else "=True")


def _as_flags(answer: Answer) -> str:
    return as_line(as_words((OPTIONS[name], text) for name, text in answer.options))


def _as_keywords(answer: Answer) -> str:
    keywords = []
    for name, texts in answer.texts().items():
        keyword = f"{name}_" if iskeyword(name) else name
        if isinstance(OPTIONS[name].kind, Switch):
            keywords.append(f"{keyword}=True")
        else:
            keywords.append(f"{keyword}={texts[0] if len(texts) == 1 else texts!r}")
    return ", ".join(keywords)


def answered(project: Project, answer: Answer, progress: Progress = unwatched) -> Project:
    """Its steps come after those there. What it leaves open is asked when the project is judged."""
    given = _given(answer)
    project = replace(project, reading=reading_answered(project.reading, answer))
    if added := steps.steps_in(given):
        project = project.with_steps([*project.steps, *added])
    if all(option in (*reading.OPTIONS, *steps.OPTIONS) for option in given):
        return project
    # The other options name columns, which the new steps may make.
    project = project.with_data_prepared(progress)
    table = project.table
    spec = project.spec.with_columns(lambda name: name if table.find(name) else None)
    spec = with_roles_and_settings(_making_room(spec, given), given, table)
    return project.with_spec(per_score.apply(spec, given, table))


def reading_answered(options: ReadOptions, answer: Answer) -> ReadOptions:
    """Texts of an option that repeats, such as missing codes, are added to those there."""
    given = dict(_given(answer))
    for option in reading.OPTIONS:
        if option in given and option.repeats:
            earlier = [text for used, text in reading.uses(options) if used is option]
            given[option] = list(dict.fromkeys([*earlier, *given[option]]))
    return reading.apply(options, given)


def _given(answer: Answer) -> Given:
    return {OPTIONS[name]: texts for name, texts in answer.texts().items()}


def _making_room(spec: Spec, given: Given) -> Spec:
    """A column that is given a role is no score any more, even if it was guessed as one."""
    for option in (columns.OUTCOME, columns.WEIGHT):
        for name in given.get(option, ()):
            spec = spec.without(name)
    return spec
