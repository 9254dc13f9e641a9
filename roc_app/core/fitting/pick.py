"""Predictors that were picked by their AUC, which each cross-validation fold picks again."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from roc_app.arrays import Bools, Floats, Ints
from roc_app.core.cache import Cache
from roc_app.core.cohort import Cohort
from roc_app.core.fitting.choices import ModelChoices, refusal
from roc_app.core.fitting.predictors import Predictor, check_logarithm
from roc_app.core.fitting.recipe import ModelRows
from roc_app.core.model_spec import ModelSpec
from roc_app.core.screening import (
    Candidates,
    counts_as_picked,
    design_columns,
    every_candidate,
    never_picked,
    read_candidates,
    why_no_repeats,
)
from roc_app.core.spec import Spec
from roc_app.data.words import count_of
from roc_app.stats.ranking import best_first

# Each fold's rows steer the other folds' picks, so their risks are far from independent. With this
# many times DeLong's variance, the cross-validated AUC's interval covers in simulations.
VARIANCE_OF_UNSTABLE_PICK = 3


@dataclass(frozen=True)
class Pick:
    candidates: Candidates
    # The model's predictors, and those of them that were picked. The rest enter in every fold.
    predictors: tuple[str, ...]
    picked: tuple[str, ...]

    @property
    def places(self) -> list[int]:
        """In the ranking, from 1."""
        return sorted(map(self.candidates.place_of, self.picked))

    def in_folds(self, fitted: Bools, folds: Ints) -> list[tuple[str, ...]]:
        """The columns that take the same places without each fold of the fitted rows."""
        # A row that the fit lacks still ranks markers, unless its cluster is held out.
        pool = self.candidates.pool
        clusters = pool.outcomes.clusters
        fold_of_cluster = np.full(clusters.max() + 1, -1)
        fold_of_cluster[clusters[fitted]] = folds
        training = fold_of_cluster[clusters] != np.arange(folds.max() + 1)[:, None]
        orders = (best_first(leads, pool.is_sparse) for leads in pool.leads(training))
        names, places = self.candidates.names, self.places
        return [tuple(names[order[place - 1]] for place in places) for order in orders]

    def rows_in_folds(
        self, everyone: ModelRows, cohort: Cohort, choices: ModelChoices, fitted: Bools, folds: Ints
    ) -> Iterator[ModelRows]:
        """The fitted rows, with each fold's pick in place of the model's."""
        for fold, names in enumerate(self.in_folds(fitted, folds)):
            columns = {
                predictor: values
                for predictor, values in everyone.columns.items()
                if predictor.column in names or predictor.column not in self.picked
            }
            for name in (name for name in names if name not in self.picked):
                cells = cohort.pick(Predictor(name).cells(cohort.table))[fitted]
                predictor = Predictor(name, log=name in choices.log, spline=name in choices.spline)
                if predictor.log:
                    check_logarithm(name, cells, cohort.row_noun)
                columns[predictor] = _filled(cells, folds != fold)
            yield ModelRows(columns, everyone.outcomes)


def variance_factor(picks_in_folds: Iterable[tuple[str, ...]]) -> int:
    """For the cross-validated AUC."""
    different_picks = set(map(frozenset, picks_in_folds))
    return VARIANCE_OF_UNSTABLE_PICK if len(different_picks) > 1 else 1


def _filled(values: Floats, training: Bools) -> Floats:
    """Every fitted row needs a risk, even where a fold's pick has no number for it."""
    known = values[training & np.isfinite(values)]
    if not len(known):
        return np.ones(len(values))
    return np.nan_to_num(values, nan=np.median(known), neginf=known.min(), posinf=known.max())


def pick_for(model: ModelSpec, spec: Spec, cohort: Cohort, cache: Cache) -> Pick | None:
    """None where nothing was picked, or where that cannot be repeated."""
    obstacle = why_no_repeats(cohort)
    if not model.predictors and (obstacle or not model.select):
        raise refusal(f"It names no predictors, and {obstacle or 'has no number to select'}.")
    is_screened = not obstacle and any(counts_as_picked(spec, name) for name in model.predictors)
    if not model.predictors or is_screened:
        # A model that selects does so among all that it is offered.
        taken = design_columns(spec) if model.select else never_picked(spec)
        candidates = cache.now(every_candidate, cohort, taken, watched=True)
    elif model.select:
        unranked = (cohort.outcome, *spec.modelling.categorical)
        numbers = tuple(dict.fromkeys(name for name in model.predictors if name not in unranked))
        candidates = cache.now(read_candidates, cohort, numbers, watched=True)
    else:
        return None
    offered = set(model.predictors or candidates.names)
    ranked = [candidates.names[index] for index in candidates.pool.order]
    eligible = [name for name in ranked if name in offered]
    if model.select and model.select > len(eligible):
        raise refusal(
            f"There is no best {model.select} of {count_of(len(eligible), 'numeric column')}. "
            "Select fewer."
        )
    picked = tuple(eligible[: model.select])
    dropped = set(eligible).difference(picked)
    predictors = tuple(name for name in model.predictors if name not in dropped) or picked
    return Pick(candidates, predictors, picked) if picked else None
