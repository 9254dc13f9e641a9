"""Nested models: the coverage of each cross-validated change, and the size of the tests.

The true change is that between the two fitted models in new people. A test "covers" where it does
not reject a true null hypothesis.
"""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from benchmarks.coverage.table import Simulation, Tally
from roc_app.arrays import Bools, Floats
from roc_app.stats.added_value import Changes, Risks, changes
from roc_app.stats.cross_validation import stratified_folds
from roc_app.stats.design import Clustered, Design, Independent
from roc_app.stats.design.units import Units
from roc_app.stats.estimate import Estimate
from roc_app.stats.firth import FirthRegression
from roc_app.stats.logistic import expit
from roc_app.stats.nesting import added_terms_test, likelihood_ratio_test, peak_of
from roc_app.stats.paired import Paired
from roc_app.stats.regression import Outcomes, Regression
from roc_app.stats.settings import Settings

BASE_TERMS = 2
THRESHOLD = 0.25
NEW_PEOPLE = 10_000


@dataclass(frozen=True)
class Study:
    rows: int
    added: int
    # The log odds ratio of the first added term. The others are noise.
    effect: float = 0
    clusters: int = 0

    def __str__(self) -> str:
        clusters = f" in {self.clusters} clusters" if self.clusters else ""
        return f"{self.rows} rows{clusters}, {self.added} added, effect {self.effect:g}"

    def draw(self, random: np.random.Generator, rows: int) -> tuple[Floats, Bools]:
        """About a quarter are positive."""
        terms = random.normal(size=(rows, BASE_TERMS + self.added))
        shared: Floats = np.zeros(rows)
        if self.clusters:
            of_cluster = random.normal(size=(self.clusters, terms.shape[1] + 1))
            of_row = of_cluster[np.arange(rows) % self.clusters]
            terms, shared = (terms + of_row[:, 1:]) / np.sqrt(2), of_row[:, 0]
        log_odds = -1.4 + 0.7 * terms[:, :BASE_TERMS].sum(axis=1) + shared
        positive = random.random(rows) < expit(log_odds + self.effect * terms[:, BASE_TERMS])
        return np.column_stack([np.ones(rows), terms]), positive

    def design(self) -> Design:
        if not self.clusters:
            return Independent()
        return Clustered(Units.of(self.rows, np.arange(self.rows) % self.clusters))


def _risks(matrix: Floats, outcomes: Outcomes, of_others: Floats) -> Floats:
    """The small and the large model's risks for other rows."""
    fits = (Regression(matrix[:, :end], outcomes).fit for end in (BASE_TERMS + 1, None))
    return np.array([expit(of_others[:, : len(f.coefficients)] @ f.coefficients) for f in fits])


def _paired(risks: Floats, positive: Bools) -> Paired:
    return Paired(positive, list(risks), [False, False], Independent(), Settings())


def _named(found: Changes) -> dict[str, Estimate]:
    assert found.category_nri
    return {
        "Nested models: change in AUC": found.auc,
        "Nested models: IDI": found.idi.whole,
        "Nested models: continuous NRI": found.continuous_nri.whole,
        "Nested models: NRI by category": found.category_nri.whole,
        "Nested models: change in net benefit": found.net_benefit[THRESHOLD],
    }


def coverage(study: Study, random: np.random.Generator, samples: int) -> dict[str, Tally]:
    new_matrix, new_positive = study.draw(random, NEW_PEOPLE)
    estimates: dict[str, list[Estimate]] = defaultdict(list)
    truths: dict[str, list[Estimate]] = defaultdict(list)
    for _ in range(samples):
        matrix, positive = study.draw(random, study.rows)
        outcomes = Outcomes(positive, Independent())
        held_out, folds = np.empty((2, study.rows)), stratified_folds(outcomes, seed=1)
        for fold in np.unique(folds):
            rest = np.flatnonzero(folds != fold)
            held_out[:, folds == fold] = _risks(
                matrix[rest], outcomes.take(rest), matrix[folds == fold]
            )
        apparent = _paired(_risks(matrix, outcomes, matrix), positive)
        risks = Risks(_paired(held_out, positive), apparent, study.added)
        true = Risks(_paired(_risks(matrix, outcomes, new_matrix), new_positive))
        for found, of in ((estimates, risks), (truths, true)):
            for name, change in _named(changes(of, of, (0.15, 0.35), (THRESHOLD,))).items():
                found[name].append(change)
    return {
        name: Tally.of(found, [truth.value for truth in truths[name]])
        for name, found in estimates.items()
    }


def size(study: Study, random: np.random.Generator, samples: int) -> dict[str, Tally]:
    kinds = {"likelihood-ratio": Regression, "penalized likelihood-ratio": FirthRegression}
    if study.clusters:
        kinds = {"design-based Wald": Regression}
    accepted = defaultdict(list)
    for _ in range(samples):
        matrix, positive = study.draw(random, study.rows)
        terms, outcomes = list(matrix.T[1:]), Outcomes(positive, study.design())
        for name, kind in kinds.items():
            if name == "likelihood-ratio":
                peaks = peak_of(terms[:BASE_TERMS], outcomes), peak_of(terms, outcomes)
                p = likelihood_ratio_test(*peaks).p
            else:
                p = added_terms_test(terms[:BASE_TERMS], terms, outcomes, kind).p
            accepted[name].append(p is None or p >= 0.05)
    return {
        f"Nested models: {name} test": Tally(float(np.mean(found)))
        for name, found in accepted.items()
    }


SIZES = ((100, 1), (100, 3), (400, 1), (400, 5))
SIMULATIONS = [
    Simulation(
        coverage,
        100,
        400,
        [*(Study(*size, effect) for size in SIZES for effect in (0, 0.3)), Study(100, 1, 1)],
    ),
    Simulation(
        size,
        500,
        2000,
        [
            *(Study(rows, added) for rows, added in SIZES),
            *(Study(400, added, clusters=count) for added in (1, 3) for count in (20, 100)),
        ],
    ),
]
