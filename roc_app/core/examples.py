"""The example analyses on the start screen."""

import json
from dataclasses import dataclass
from pathlib import Path

from roc_app.bundled import bundled
from roc_app.core.spec import Score, Spec
from roc_app.core.study_design import StudyDesign


@dataclass(frozen=True)
class Example:
    title: str
    about: str
    file: str
    spec: Spec

    @property
    def path(self) -> Path:
        return bundled("resources") / "examples" / self.file

    @property
    def curves(self) -> list[list[list[float]]]:
        """A few points of each of its ROC curves, kept so that showing them needs no analysis."""
        points: list[list[list[float]]] = json.loads(self.curves_path.read_bytes())
        return points

    @property
    def curves_path(self) -> Path:
        return self.path.with_suffix(".curves.json")


EXAMPLES = (
    Example(
        "Peripheral arterial disease",
        "A risk model for a rare outcome. Synthetic data, 3,983 patients.",
        "pad_synthetic.csv",
        Spec(outcome="PAD", positive=("Yes",), scores=(Score("risk"),)),
    ),
    Example(
        "Breast cancer",
        "30 markers to compare. Wolberg, Street and Mangasarian, Wisconsin, 1995.",
        "breast_cancer_wisconsin.csv",
        Spec(
            outcome="diagnosis",
            positive=("malignant",),
            scores=(Score("mean radius"), Score("mean texture")),
        ),
    ),
    Example(
        "CT ratings",
        "A five-point rating, given as counts. Hanley and McNeil, 1982.",
        "hanley_mcneil_1982.csv",
        Spec(
            outcome="disease", positive=("abnormal",), scores=(Score("rating"),), weight="patients"
        ),
    ),
    Example(
        "Time to relapse",
        "Two markers at 1, 3 and 5 years, with a competing event. Synthetic data.",
        "relapse_synthetic.csv",
        Spec(
            outcome="status",
            positive=("relapse",),
            negative=("censored",),
            scores=(Score("gene score"), Score("tumour size")),
            design=StudyDesign(time="years", horizons=(3, 1, 5), competing=("death",)),
        ),
    ),
    Example(
        "Reader study",
        "Six readers, with and without an AI aid. Synthetic data, 120 cases.",
        "readers_synthetic.csv",
        Spec(
            outcome="cancer",
            positive=("Yes",),
            scores=(Score("rating"),),
            design=StudyDesign(reader="reader", cluster="case", modality="reading"),
        ),
    ),
    Example(
        "Untidy lab sheet",
        "PSA results to clean, filter and combine. Synthetic data, 240 men.",
        "psa_synthetic.csv",
        Spec(outcome="biopsy", positive=("Cancer",), scores=(Score("total PSA"),)),
    ),
)
