"""Models, subgroups, classes, ranking and calibration under the study designs."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr

from benchmarks.measuring import heading, line, ms, seconds
from roc_app.arrays import Bools, Floats, Ints
from roc_app.core.fitting import ModelChoices
from roc_app.core.fitting.predictors import Predictor
from roc_app.core.fitting.recipe import ModelRows, cross_validate, learn
from roc_app.core.model_spec import ModelSpec
from roc_app.core.spec import Spec
from roc_app.stats.calibration import Calibration, calibrate
from roc_app.stats.cross_validation import stratified_folds
from roc_app.stats.curve import build_curve
from roc_app.stats.design import Clustered, Design, Independent, SamplingWeights
from roc_app.stats.design.censoring import Censoring
from roc_app.stats.design.follow_up import CENSORED, EVENT, FollowUp
from roc_app.stats.design.units import Units
from roc_app.stats.estimate import Estimate
from roc_app.stats.evaluation import evaluate_clean
from roc_app.stats.logistic import expit
from roc_app.stats.mcnemar import compare_at_cutoffs
from roc_app.stats.multiclass import multiclass_auc, sort_each
from roc_app.stats.paired import Paired
from roc_app.stats.ranking import rank_markers
from roc_app.stats.regression import Outcomes, Regression
from roc_app.stats.settings import Settings
from roc_app.stats.unpaired import compare_unpaired, heterogeneity, within_one_sample

SETTINGS = Settings()
SAMPLES = 500
ROWS_PER_CLUSTER = 6
# The share of each variable's variance that a cluster's rows have in common.
LIKENESS = 0.4


class Study(NamedTuple):
    """Synthetic rows whose true log odds are x − 0.4, whatever the design."""

    x: Floats
    positive: Bools
    design: Design
    # Draws another standard normal variable, as alike within clusters as x is.
    noise: Callable[[], Floats]

    @property
    def risk(self) -> Floats:
        return expit(self.x - 0.4)


def clustered(clusters: int, random: np.random.Generator) -> Study:
    return _in_clusters(np.arange(clusters).repeat(ROWS_PER_CLUSTER), LIKENESS, random)


def uneven(clusters: int, random: np.random.Generator) -> Study:
    """A few clusters hold most of the rows, which are much alike."""
    return _in_clusters(np.arange(clusters).repeat(random.geometric(1 / 8, clusters)), 0.7, random)


def _in_clusters(of_row: Ints, likeness: float, random: np.random.Generator) -> Study:
    def noise() -> Floats:
        shared = random.normal(size=of_row[-1] + 1)[of_row]
        apart = random.normal(size=len(of_row))
        return np.asarray(likeness**0.5 * shared + (1 - likeness) ** 0.5 * apart)

    x = noise()
    design = Clustered(Units.of(len(x), of_row))
    return Study(x, ndtr(noise()) < expit(x - 0.4), design, noise)


def surveyed(clusters: int, random: np.random.Generator) -> Study:
    study = clustered(clusters, random)
    of_row = np.arange(clusters).repeat(ROWS_PER_CLUSTER)
    units = Units.of(len(of_row), of_row, of_row % 3)
    return study._replace(design=SamplingWeights(np.exp(0.5 * study.noise()), units))


def followed(rows: int, random: np.random.Generator) -> Study:
    """About a quarter are censored before the horizon."""
    x = random.normal(size=rows)
    event_times = random.exponential(-1 / np.log1p(-expit(x - 0.4)))
    censored_at = random.exponential(2.5, rows)
    endings = np.where(event_times <= censored_at, EVENT, CENSORED)
    design = Censoring(FollowUp(np.minimum(event_times, censored_at), endings), horizon=1)
    return Study(x, design.positive, design, lambda: random.normal(size=rows))


DESIGNS = {
    "15 clusters": partial(clustered, 15),
    "40 clusters": partial(clustered, 40),
    "20 uneven clusters": partial(uneven, 20),
    "survey, 24 clusters": partial(surveyed, 24),
    "follow-up, 150 rows": partial(followed, 150),
}


def _regression(study: Study) -> Regression:
    matrix = np.column_stack([np.ones(len(study.x)), study.x, study.noise()])
    return Regression(matrix, Outcomes(study.positive, study.design))


def _classes(study: Study) -> dict[str, Estimate]:
    classes = np.digitize(study.x + study.noise(), [-0.6, 0.6])
    of_classes = sort_each([-study.x, -np.abs(study.x), study.x])
    areas = multiclass_auc(classes, of_classes, study.design, SETTINGS)
    return {"macro AUC": areas.macro, "Hand and Till's AUC": areas.hand_till}


def _calibration(study: Study) -> Calibration:
    return calibrate(build_curve(study.positive, study.risk, study.design), 1, SETTINGS)


def _estimates(study: Study, calibration: Calibration) -> dict[str, Estimate]:
    scores = [study.x + study.noise(), study.x + study.noise()]
    paired = Paired(study.positive, scores, [False, False], study.design, SETTINGS)
    found = {
        "a model's coefficient": _regression(study).estimates(np.eye(3), SETTINGS)[1],
        "calibration intercept": calibration.intercept,
        "calibration slope": calibration.slope,
        "observed / expected": calibration.observed_expected,
        "Brier score": calibration.brier,
        "scaled Brier score": calibration.scaled_brier,
        "difference of sensitivities": compare_at_cutoffs(paired, 0, 1, (0, 0.5)).sensitivity,
    }
    # Follow-up time has no classes.
    return found if study.design.counted is not None else found | _classes(study)


def _subgroup_tests(study: Study) -> dict[str, float | None]:
    """Every cluster has rows in each of three subgroups."""
    group = np.arange(len(study.x)) % 3
    rows: list[Ints] = [np.flatnonzero(group == index) for index in range(3)]
    results = [
        evaluate_clean(study.positive[r], study.x[r], study.design.take(r), False, SETTINGS)
        for r in rows
    ]
    dependence = within_one_sample(results, rows, study.positive, study.design)
    return {
        "test of two subgroups": compare_unpaired(results, dependence)[0].p,
        "test of three subgroups": heterogeneity(results, dependence).p,
    }


def _hits(study: Study, truths: dict[str, float]) -> dict[str, float]:
    """Whether each interval covers, and each test of a true hypothesis does not reject it."""
    calibration = _calibration(study)
    hits = {
        name: float(estimate.low <= truths[name] <= estimate.high)
        for name, estimate in _estimates(study, calibration).items()
        if estimate.low is not None and estimate.high is not None
    }
    for name, seen in (("smooth curve", calibration.smooth), ("groups", calibration.groups)):
        if seen is not None:
            covers = (seen.low <= seen.risk) & (seen.risk <= seen.high)
            hits[f"calibration's {name}"] = float(covers.mean())
    tests = _subgroup_tests(study)
    hits |= {name: float(p > 0.05) for name, p in tests.items() if p is not None}
    noise = rank_markers(study.positive, (study.noise() for _ in range(5)), study.design, SETTINGS)
    return hits | {"ranking's test": float(np.mean(noise.p > 0.05))}


def coverage() -> None:
    random = np.random.default_rng(0)
    population = clustered(100_000, random)
    in_population = _estimates(population, _calibration(population))
    truths = {name: float(estimate) for name, estimate in in_population.items()}
    hits = [[_hits(draw(random), truths) for _ in range(SAMPLES)] for draw in DESIGNS.values()]
    heading("Models and risks: intervals that cover, and tests that do not reject", ["", *DESIGNS])
    for name in hits[0][0]:
        by_design = ([each[name] for each in samples if name in each] for samples in hits)
        line(name, *(f"{np.mean(found):.1%}" if found else "" for found in by_design))
    _copies(random)


def _copies(random: np.random.Generator) -> None:
    """Four copies of each of 60 people, with ten predictors that are noise."""
    person = np.arange(60).repeat(4)
    positive = person % 2 == 0
    heading("The cross-validated AUC of noise, with copied rows", ["folds of", "mean AUC"])
    for name, design in (("rows", Independent()), ("people", Clustered(Units.of(240, person)))):
        aucs = []
        for _ in range(100):
            matrix = np.column_stack([np.ones(60), random.normal(size=(60, 10))])[person]
            risks = _cross_validate(Regression(matrix, Outcomes(positive, design)))
            aucs.append(float(evaluate_clean(positive, risks, design, False, SETTINGS).auc))
        line(name, f"{np.mean(aucs):.3f}")


def _cross_validate(regression: Regression) -> Floats:
    regression.estimates(np.eye(regression.matrix.shape[1]), SETTINGS)
    columns = {Predictor(f"x{i}"): values for i, values in enumerate(regression.matrix.T[1:])}
    rows = ModelRows(columns, regression.outcomes)
    model = ModelSpec("model", tuple(p.column for p in columns))
    choices = ModelChoices.of(Spec(settings=SETTINGS), model)
    folds = stratified_folds(rows.outcomes, seed=1)
    return cross_validate([rows] * (folds.max() + 1), folds, choices, learn(rows, choices))[0]


def speed() -> None:
    random = np.random.default_rng(0)
    small, large = clustered(50, random), clustered(1_000_000 // ROWS_PER_CLUSTER, random)
    markers = random.normal(size=(5000, len(small.x)))
    with_gaps = np.where(random.random(markers.shape) < 0.02, np.nan, markers)

    def rank(scores: Floats, study: Study) -> object:
        return rank_markers(study.positive, scores, study.design, SETTINGS)

    jobs: dict[str, tuple[Callable[[Study], object], Study]] = {
        "rank 5,000 markers, 300 rows": (partial(rank, markers), small),
        "the same, each with its own gaps": (partial(rank, with_gaps), small),
        "a model, a million rows": (lambda study: _cross_validate(_regression(study)), large),
        "three subgroups, a million rows": (_subgroup_tests, large),
    }
    heading("Models and ranking with clusters", ["job", "clusters", "independent rows", "ratio"])
    for name, (job, study) in jobs.items():
        plain = study._replace(design=Independent())
        with_clusters, without = seconds(partial(job, study), partial(job, plain), rounds=2)
        line(name, ms(with_clusters), ms(without), f"{with_clusters / without:.1f}x")
