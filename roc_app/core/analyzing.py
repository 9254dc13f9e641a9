"""Makes an Analysis: asks what is open, then finds the rows, models and scores of a Spec."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

from roc_app.core import same_scale
from roc_app.core.analysis import Analysis, Sample
from roc_app.core.cache import Cache
from roc_app.core.cohort import Cohort, build_cohort, check_weighting, complete_rows
from roc_app.core.designs import with_design
from roc_app.core.designs.follow_up import for_further_data
from roc_app.core.designs.readers import SHOWN_MODALITY, in_modality
from roc_app.core.designs.sampling import ask_about_split
from roc_app.core.fitting import Model, ask_about_limits, check_logarithm
from roc_app.core.frequency_counts import one_row_each
from roc_app.core.holdout import split_cohort
from roc_app.core.kinds import ScoreName
from roc_app.core.marker import build_marker
from roc_app.core.models import fit_models, numeric_columns, on_shared_rows
from roc_app.core.nesting import nested_pairs
from roc_app.core.repeated_ids import ask_about_repeated_ids, find_repeated_ids, may_hide_clusters
from roc_app.core.screening import picked_or_fitted_to_picks, why_no_repeats
from roc_app.core.shape_questions import ask_about_shape, ask_about_validation_shape
from roc_app.core.spec import Holdout, RandomHoldout, Score, Spec
from roc_app.data.cells.level_names import read_named_score
from roc_app.data.scores import ScoreColumn
from roc_app.data.table import Table
from roc_app.errors import InputError, Question

MAX_SCORES = 50


def analyze(
    table: Table, spec: Spec, second_table: Table | None = None, cache: Cache | None = None
) -> Analysis:
    """`second_table` is the validation file's, where the spec names one."""
    cache = cache or Cache()
    # Only what the cohort depends on, so that other changes do not build it again.
    outcome = spec.only_outcome().with_design(
        time=spec.design.time, competing=spec.design.competing
    )
    _ask_about_rows(table, second_table, outcome, spec, cache)
    is_drawn = isinstance(spec.validation, RandomHoldout)
    if spec.weight and (spec.models or is_drawn or not spec.design.is_plain):
        # A fold, a draw, a cluster or a follow-up time is one person's, so each needs a row.
        table = cache.now(one_row_each, table, spec.weight)
        second_table = second_table and cache.now(one_row_each, second_table, spec.weight)
        outcome = replace(outcome, weight=None)
    cohort = cache.now(with_design, cache.now(build_cohort, table, outcome), spec.design)
    held_out = None
    _check_scores(table, cohort, spec)
    if spec.holdout:
        cohort, held_out = cache.now(split_cohort, cohort, spec.holdout, spec.design)
        if spec.design.cluster and isinstance(spec.validation, Holdout):
            cache.now(ask_about_split, cohort, held_out, spec.design.cluster, spec.validation)
    models = {}
    if spec.models:
        # A model is fitted to the rows that it will be judged on.
        measured = [score for score in spec.scores if not spec.is_model(score.column)]
        cohort = _Judge(spec, {}, cache).rows_for(cohort, measured)
        models = fit_models(cohort, spec, cache)
    judge = _Judge(spec, models, cache)
    development, validation = judge.sample(cohort), None
    with _in_validation_data():
        if second_table is not None:
            held_out = cache.now(build_cohort, second_table, outcome)
            held_out = cache.now(with_design, held_out, for_further_data(spec.design, held_out))
        if held_out is not None and not spec.validates_later:
            validation = judge.validation_sample(held_out, development)
    analysis = Analysis(
        spec=spec,
        table=table,
        second_table=second_table,
        development=development,
        validation=validation,
        kept_back=held_out if spec.validates_later else None,
        models=models,
        nested=nested_pairs(spec, models, cache),
        picked=_picked(cohort, spec, cache),
    )
    for option, value in spec.options.pairs:
        if isinstance(option.kind, ScoreName):
            analysis.index_of(value)
    return analysis.checked()


def _ask_about_rows(
    table: Table, second_table: Table | None, outcome: Spec, spec: Spec, cache: Cache
) -> None:
    """Raises the first open question about what a row stands for, in either table."""
    check_weighting(table, spec)
    # The horizons are left out, so that dragging one asks nothing again.
    design = replace(spec.design, horizons=())
    roles = (replace(outcome, design=design), spec.measured, tuple(spec.columns))
    cache.now(ask_about_shape, table, *roles)
    if second_table is not None:
        check_weighting(second_table, spec)
        with _in_validation_data():
            same_scale.check_other_people(table, second_table)
            same_scale.check_names(second_table, spec.columns)
            cache.now(ask_about_validation_shape, second_table, *roles)
    if not may_hide_clusters(spec):
        return

    def ask_about_ids(asked: Table, other: Table | None) -> None:
        cohort = cache.now(build_cohort, asked, outcome)
        if found := cache.now(find_repeated_ids, cohort, spec.measured, tuple(spec.columns)):
            ask_about_repeated_ids(found, cohort, spec, other)

    ask_about_ids(table, second_table)
    if second_table is not None:
        with _in_validation_data():
            ask_about_ids(second_table, table)


def _picked(cohort: Cohort, spec: Spec, cache: Cache) -> frozenset[str]:
    """A model is among them only if its cross-validation could not repeat the pick."""
    picked = picked_or_fitted_to_picks(spec, cohort.table, cache)
    if why_no_repeats(cohort):
        return frozenset(picked)
    return frozenset(name for name in picked if not spec.is_model(name))


@contextmanager
def _in_validation_data() -> Iterator[None]:
    try:
        yield
    except Question as question:
        raise Question(f"In the validation data: {question}", question.answers) from None
    except InputError as error:
        choice = error.choice if error.choice == "beyond_limit" else "validation"
        raise InputError(f"In the validation data: {error}", choice=choice) from None


@dataclass(frozen=True)
class _Judge:
    """Judges the spec's scores on a set of people."""

    spec: Spec
    models: Mapping[str, Model]
    cache: Cache

    def sample(self, cohort: Cohort, development: Sample | None = None) -> Sample:
        cohort, design = self.rows_for(cohort, self.spec.scores), self.spec.design
        if design.modality:
            shown = self.spec.get(SHOWN_MODALITY)
            cohort = self.cache.now(in_modality, cohort, design.modality, shown)
        markers = []
        for index, score in enumerate(self.spec.scores):
            scale = development.markers[index].scale if development else None
            inputs = (cohort, self._column(cohort.table, score), score.lower, self.spec.settings)
            markers.append(self.cache.now(build_marker, *inputs, scale))
        return self.cache.now(Sample, cohort, tuple(markers))

    def rows_for(self, cohort: Cohort, scores: Sequence[Score]) -> Cohort:
        if not self.spec.complete_rows:
            return cohort
        columns = tuple(self._column(cohort.table, score) for score in scores)
        return self.cache.now(complete_rows, cohort, columns)

    def validation_sample(self, cohort: Cohort, development: Sample) -> Sample:
        sample = self.sample(cohort, development)
        for first, second in zip(development.markers, sample.markers, strict=True):
            same_scale.check_columns(first.column, second.column)
        for first_column in numeric_columns(self.models):
            second_column = self._column(cohort.table, Score(first_column.name))
            same_scale.check_columns(first_column, second_column)
            values = cohort.pick(second_column.values)
            if self.spec.modelling.beyond_limit is None:
                ask_about_limits(second_column.name, values, cohort.row_noun)
            if first_column.name in self.spec.modelling.log:
                check_logarithm(second_column.name, values, cohort.row_noun)
        return sample

    def _column(self, table: Table, score: Score) -> ScoreColumn:
        if score.column in self.models:
            cross_validate = self.spec.modelling.cross_validate
            risks = {
                name: self.cache.now(Model.as_score, model, name, table, cross_validate)
                for name, model in self.models.items()
            }
            return self.cache.now(on_shared_rows, risks.pop(score.column), tuple(risks.values()))
        return self.cache.now(_read_score, table, score.column, score.order, score.risk)


def _check_scores(table: Table, cohort: Cohort, spec: Spec) -> None:
    if len(spec.scores) > MAX_SCORES:
        raise InputError(
            f"At most {MAX_SCORES} scores can be drawn at once. The marker ranking takes any "
            "number."
        )
    columns = (table.column(s.column) for s in spec.scores if not spec.is_model(s.column))
    if any(column.name == cohort.outcome for column in columns):
        raise InputError(
            f"“{cohort.outcome}” cannot be both the outcome and a score.", choice="score"
        )
    if cohort.timing and cohort.timing.column in (
        *spec.predictors,
        *(s.column for s in spec.scores),
    ):
        raise InputError(
            f"“{cohort.timing.column}” is the follow-up time, so it cannot predict the event.",
            choice="score",
        )


def _read_score(table: Table, name: str, order: tuple[str, ...], risk: str) -> ScoreColumn:
    return replace(read_named_score(table, table.column(name), order), risk=risk)
