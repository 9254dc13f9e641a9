"""A calculator's error for the command line or Python, where no field stands beside it."""

from roc_app.errors import InputError, Question


def with_options(error: InputError, *, as_keywords: bool = False) -> str:
    def option(name: str) -> str:
        return name if as_keywords else "--" + name.replace("_", "-")

    if not isinstance(error, Question):
        return f"{option(error.choice)}: {error}" if error.choice else str(error)
    sign, gap = ("=", ", ") if as_keywords else (" ", " ")
    lines = [str(error)]
    for answer in error.answers:
        typed = gap.join(option(name) + sign + text for name, text in answer.options)
        lines.append(f"  {answer.label}: {typed}")
    return "\n".join(lines)
