"""Three or more classes: the averaged areas, and what the confusion matrix gives."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.special import softmax

from benchmarks.coverage.table import Simulation, Tally
from roc_app.arrays import Floats, Ints
from roc_app.stats.design import Design, Independent
from roc_app.stats.estimate import Estimate
from roc_app.stats.multiclass import multiclass_auc, sort_each
from roc_app.stats.multiclass.averages import macro_average, micro_average
from roc_app.stats.multiclass.confusion import confusion
from roc_app.stats.settings import Settings

SETTINGS = Settings()
# The rows of the one large sample whose figures stand for the true ones.
POPULATION = 200_000


@dataclass(frozen=True)
class Classifier:
    """Normal noise for each class, raised for the class that the row looks like, then softmax."""

    sizes: tuple[int, ...]
    shift: float
    # The share of each class that looks like the next class.
    lookalikes: float

    def draw(self, random: np.random.Generator, times: int = 1) -> tuple[Ints, list[Floats]]:
        count = len(self.sizes)
        classes = np.arange(count).repeat(np.multiply(self.sizes, times))
        looks = (classes + (random.random(len(classes)) < self.lookalikes)) % count
        logits = random.normal(size=(count, len(classes)))
        logits[looks, np.arange(len(classes))] += self.shift
        return classes, list(softmax(logits, axis=0))

    def __str__(self) -> str:
        sizes = " + ".join(map(str, self.sizes))
        if len(set(self.sizes)) == 1:
            sizes = f"{len(self.sizes)} classes of {self.sizes[0]}"
        return f"shift {self.shift:g}, {self.lookalikes:.0%} lookalikes, {sizes}"


def figures(classes: Ints, scores: list[Floats], design: Design) -> dict[str, Estimate]:
    in_order = sort_each(scores)
    means = multiclass_auc(classes, in_order, design, SETTINGS)
    macro = macro_average(classes, in_order, means.macro, design, SETTINGS)
    micro = micro_average(classes, in_order, design, SETTINGS)
    matrix = confusion(classes, scores, design, SETTINGS)
    smallest = matrix.by_class[0]
    return {
        "Classes: macro AUC": means.macro,
        "Classes: Hand and Till's AUC": means.hand_till,
        "Classes: micro AUC": micro.auc,
        "Classes: macro average precision": macro.average_precision,
        "Classes: micro average precision": micro.average_precision,
        "Classes: accuracy": matrix.accuracy,
        "Classes: balanced accuracy": matrix.balanced_accuracy,
        "Classes: kappa": matrix.kappa,
        "Smallest class: sensitivity": smallest["sensitivity"],
        "Smallest class: specificity": smallest["specificity"],
        "Smallest class: PPV": smallest["ppv"],
        "Smallest class: F1": smallest["f1"],
    }


@cache
def truths(classifier: Classifier) -> dict[str, Estimate]:
    times = POPULATION // sum(classifier.sizes)
    return figures(*classifier.draw(np.random.default_rng(0), times), Independent())


def measure(classifier: Classifier, random: np.random.Generator, samples: int) -> dict[str, Tally]:
    found = defaultdict(list)
    for _ in range(samples):
        for name, estimate in figures(*classifier.draw(random), Independent()).items():
            found[name].append(estimate)
    return {name: Tally.of(found[name], truth.value) for name, truth in truths(classifier).items()}


SIZES = ((15, 15, 15), (10, 30, 100), (15, 30, 300), (20, 100, 100, 100), (10,) * 8)
SHAPES = ((1.0, 0.0), (2.0, 0.0), (3.2, 0.0), (2.5, 0.1), (4.0, 0.05))
GRID = tuple(Classifier(sizes, *shape) for sizes in SIZES for shape in SHAPES)
SIMULATIONS = (Simulation(measure, screening_samples=200, samples=1000, settings=GRID),)
