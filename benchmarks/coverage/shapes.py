"""Synthetic populations whose true curves are known, and the grid of them and of sample sizes."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import ndtr, ndtri

from roc_app.arrays import Bools, Floats


@dataclass(frozen=True)
class Shape:
    """Standard normal negatives and normal positives, of whom a share may look like negatives."""

    name: str
    auc: float
    sd: float = 1.0
    hidden_share: float = 0.0

    @property
    def shift(self) -> float:
        """The mean of the positives who are not hidden."""
        their_auc = (self.auc - self.hidden_share / 2) / (1 - self.hidden_share)
        return float(ndtri(their_auc) * np.hypot(1, self.sd))

    def sensitivity(self, cutoff: Any) -> Any:
        shown = ndtr((self.shift - cutoff) / self.sd)
        return (1 - self.hidden_share) * shown + self.hidden_share * ndtr(-cutoff)

    def specificity(self, cutoff: Any) -> Any:
        return ndtr(cutoff)

    def scores(self, random: np.random.Generator, ill: Bools) -> Floats:
        """A score for each person, in an array of any shape."""
        return self.from_noise(random.normal(size=ill.shape), random, ill)

    def from_noise(self, noise: Floats, random: np.random.Generator, ill: Bools) -> Floats:
        """Scores from standard normal noise, which another score's may be correlated with."""
        shown = ill & (random.random(noise.shape) >= self.hidden_share)
        return np.where(shown, self.shift + self.sd * noise, noise)


@dataclass(frozen=True)
class Setting:
    """One cell of the grid."""

    shape: Shape
    positives: int
    negatives: int

    @property
    def ill(self) -> Bools:
        return np.arange(self.positives + self.negatives) < self.positives

    @property
    def prevalence(self) -> float:
        return self.positives / (self.positives + self.negatives)

    def draw(self, random: np.random.Generator, samples: int) -> Floats:
        """One row of scores for each sample, in the order of `ill`."""
        return self.shape.scores(random, np.tile(self.ill, (samples, 1)))

    def __str__(self) -> str:
        return f"{self.shape.name}, AUC {self.shape.auc}, {self.positives} + {self.negatives}"


def shapes_with(auc: float) -> tuple[Shape, ...]:
    normal = (Shape(f"SD {sd:g}", auc, sd) for sd in (0.5, 1, 2))
    return (*normal, Shape("mixture", auc, hidden_share=1.8 * (1 - auc)))


AUCS = (0.75, 0.85, 0.92, 0.97)
# Positives and negatives.
SIZES = ((15, 15), (20, 80), (80, 20), (30, 300), (300, 30))
GRID = tuple(Setting(shape, *size) for auc in AUCS for shape in shapes_with(auc) for size in SIZES)
# Fine enough to read a true curve, area or optimum from.
CUTOFFS = np.linspace(16, -12, 56_001)
