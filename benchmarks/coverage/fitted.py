"""The cross-validated AUC, against the true AUC of the model that was fitted to the sample."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr

from benchmarks.coverage.shapes import Setting, Shape
from benchmarks.coverage.table import Simulation, Tally
from roc_app.core.fitting import ModelChoices
from roc_app.core.fitting.predictors import Predictor
from roc_app.core.fitting.recipe import ModelRows, cross_validate, learn
from roc_app.core.model_spec import ModelSpec
from roc_app.core.spec import Spec
from roc_app.stats.cross_validated_auc import Folding
from roc_app.stats.cross_validation import stratified_folds
from roc_app.stats.design import Independent
from roc_app.stats.evaluation import evaluate_clean
from roc_app.stats.regression import Outcomes
from roc_app.stats.settings import Settings


@dataclass(frozen=True)
class Study:
    """One predictor of the setting's shape, and others that are standard normal noise."""

    setting: Setting
    noise: int

    def true_auc(self, slopes: np.ndarray) -> float:
        shape = self.setting.shape
        variance = 2 * np.sum(slopes[1:] ** 2) + slopes[0] ** 2 * (1 + shape.sd**2)
        shown = ndtr(slopes[0] * shape.shift / np.sqrt(variance))
        return float((1 - shape.hidden_share) * shown + shape.hidden_share / 2)

    def __str__(self) -> str:
        return f"{self.setting}, with {self.noise} of noise"


def measure(study: Study, random: np.random.Generator, samples: int) -> dict[str, Tally]:
    ill, design = study.setting.ill, Independent()
    outcomes = Outcomes(ill, design)
    folds = stratified_folds(outcomes, seed=1)
    names = tuple(f"x{index}" for index in range(1 + study.noise))
    choices = ModelChoices.of(Spec(), ModelSpec("model", names))
    aucs, truths = [], []
    for marker in study.setting.draw(random, samples):
        columns = [marker, *random.normal(size=(study.noise, len(ill)))]
        rows = ModelRows(dict(zip(map(Predictor, names), columns, strict=True)), outcomes)
        whole = learn(rows, choices)
        # The app refuses a model that separates the classes.
        if whole.regression.fit.converged:
            risks, _ = cross_validate([rows] * (folds.max() + 1), folds, choices, whole)
            folding = Folding(is_cross_validated=True)
            result = evaluate_clean(ill, risks, design, False, Settings(), folding)
            aucs.append(result.auc)
            coefficients = whole.scaling.to_users_units @ whole.regression.fit.coefficients
            truths.append(study.true_auc(coefficients[1:]))
    return {"cross-validated AUC of a model": Tally.of(aucs, truths)}


SHAPES = (
    *(Shape("SD 1", auc) for auc in (0.5, 0.65, 0.85, 0.95)),
    Shape("mixture", 0.92, hidden_share=0.144),
)
STUDIES = [
    Study(Setting(shape, *size), noise)
    for shape in SHAPES
    for size in ((15, 15), (30, 300), (100, 100))
    for noise in (1, 4)
]
SIMULATIONS = (Simulation(measure, screening_samples=60, samples=600, settings=STUDIES),)
