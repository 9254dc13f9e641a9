"""The options that give columns their roles: outcome, scores and validation."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from roc_app.command import models
from roc_app.command.given import FieldOption, Given, Use, split_after_column, uses_of, with_given
from roc_app.command.per_score import score_position
from roc_app.core.kinds import ColumnName, Kind, Share, Switch, Whole
from roc_app.core.options import Option
from roc_app.core.spec import Holdout, RandomHoldout, Score, SecondFile, Spec
from roc_app.data.options import ReadOptions
from roc_app.data.table import Table
from roc_app.errors import InputError

OUTCOME = FieldOption("outcome", ColumnName(), "the column with the true diagnosis or class")
POSITIVE = FieldOption(
    "positive",
    Kind("LEVEL"),
    "the outcome's level that counts as positive, such as Yes or 1 (* is every other level)",
    repeats=True,
)
NEGATIVE = FieldOption(
    "negative",
    Kind("LEVEL"),
    "the level that counts as negative. With two levels, either option is enough",
    repeats=True,
)
SCORE = Option[str](
    "score", ColumnName(), "a column to judge: a marker, a rating or a predicted risk", repeats=True
)
WEIGHT = FieldOption(
    "weight", ColumnName(), "a column that says how many people each row counts for"
)
COMPLETE_ROWS = FieldOption("complete_rows", Switch(), "use only the rows that have every score")
_LEVELS = (OUTCOME, POSITIVE, NEGATIVE)
OPTIONS = (*_LEVELS, SCORE, WEIGHT, COMPLETE_ROWS)

VALIDATE_ROWS = Option[str](
    "validate_rows", Kind("COL=LEVEL"), "validate on the rows with this level, such as site=B"
)
VALIDATE_FILE = Option[str](
    "validate_file", Kind("PATH"), "validate on the people in a second file"
)
VALIDATE_SHEET = Option[str]("validate_sheet", Kind("NAME"), "the worksheet of the validation file")
VALIDATE_SHARE = Option[float](
    "validate_share",
    Share(),
    "validate on this proportion of the rows, drawn at random, such as 0.3",
)
VALIDATE_SEED = Option[int](
    "validate_seed", Whole(), "the seed of the random draw (default: that of --seed)"
)
VALIDATE_LATER = Option[bool](
    "validate_later",
    Switch(),
    "show no result from the held-out rows yet, while you choose a cutoff",
)
VALIDATION_OPTIONS = (
    VALIDATE_ROWS,
    VALIDATE_SHARE,
    VALIDATE_SEED,
    VALIDATE_LATER,
    VALIDATE_FILE,
    VALIDATE_SHEET,
)


def apply_outcome_and_scores(spec: Spec, given: Given, table: Table) -> Spec:
    if any(option in given for option in _LEVELS):
        # A project's levels would not go with these.
        spec = replace(spec, positive=(), negative=())
    spec = with_given(spec, (*_LEVELS, WEIGHT, COMPLETE_ROWS), given)
    if SCORE in given:
        spec = replace(spec, scores=tuple(_score(name, spec, table) for name in given[SCORE]))
    return spec


def _score(name: str, spec: Spec, table: Table) -> Score:
    """One that a project has keeps its choices."""
    index = score_position(name, spec, table)
    return Score(name) if index is None else spec.scores[index]


def apply_validation(spec: Spec, given: Given, table: Table) -> Spec:
    spec = _with_validation_data(spec, given, table)
    if VALIDATE_LATER not in given:
        return spec
    if spec.holdout is None:
        raise InputError(
            f"{VALIDATE_LATER.flag} needs {VALIDATE_ROWS.flag} or {VALIDATE_SHARE.flag}."
        )
    return spec.with_lock(not VALIDATE_LATER.read(given[VALIDATE_LATER], None))


def _with_validation_data(spec: Spec, given: Given, table: Table) -> Spec:
    if VALIDATE_ROWS in given and VALIDATE_FILE in given:
        raise InputError("Validate on rows or on a file, not on both.")
    if VALIDATE_SHEET in given and VALIDATE_FILE not in given:
        raise InputError(
            f"{VALIDATE_SHEET.flag} needs {VALIDATE_FILE.flag}, even for the data’s own workbook."
        )
    if VALIDATE_SHARE in given or VALIDATE_SEED in given:
        return replace(spec, validation=_random_holdout(spec, given))
    if VALIDATE_ROWS in given:
        column, level = split_after_column(VALIDATE_ROWS, given[VALIDATE_ROWS][0], table)
        return replace(spec, validation=Holdout(column, level))
    if VALIDATE_FILE in given:
        path = Path(given[VALIDATE_FILE][0]).resolve()
        sheet = given[VALIDATE_SHEET][0] if VALIDATE_SHEET in given else None
        return replace(spec, validation=SecondFile(str(path), ReadOptions(sheet=sheet)))
    return spec


def _random_holdout(spec: Spec, given: Given) -> RandomHoldout:
    """What is not given stays as a project has it."""
    if VALIDATE_ROWS in given or VALIDATE_FILE in given:
        raise InputError("Validate on a random part or on given data, not on both.")
    holdout = spec.validation if isinstance(spec.validation, RandomHoldout) else None
    if VALIDATE_SHARE in given:
        share = VALIDATE_SHARE.read(given[VALIDATE_SHARE], None)
        holdout = RandomHoldout(share, holdout.seed if holdout else spec.settings.seed)
    if holdout is None:
        raise InputError(f"{VALIDATE_SEED.flag} needs {VALIDATE_SHARE.flag}.")
    if VALIDATE_SEED in given:
        holdout = replace(holdout, seed=VALIDATE_SEED.read(given[VALIDATE_SEED], None))
    return holdout


def uses(spec: Spec, implied: Spec) -> Iterator[Use]:
    """`implied` has the roles that the steps give by themselves."""
    if any(uses_of(_LEVELS, spec, implied)):
        yield from uses_of(_LEVELS, spec, Spec())
    scores = spec.score_columns
    if scores != [model.name for model in spec.models]:
        yield from ((SCORE, name) for name in scores)
    yield from models.uses(spec)
    yield from uses_of((WEIGHT, COMPLETE_ROWS), spec, Spec())
    if isinstance(spec.validation, Holdout):
        yield VALIDATE_ROWS, f"{spec.validation.column}={spec.validation.level}"
    elif isinstance(spec.validation, RandomHoldout):
        yield VALIDATE_SHARE, VALIDATE_SHARE.kind.write(spec.validation.share)
        yield VALIDATE_SEED, str(spec.validation.seed)
    elif isinstance(spec.validation, SecondFile):
        yield VALIDATE_FILE, spec.validation.path
        if sheet := spec.validation.reading.sheet:
            yield VALIDATE_SHEET, sheet
    if spec.validates_later:
        yield VALIDATE_LATER, ""
