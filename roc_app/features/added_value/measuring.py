"""The figures of each pair of models, from the jobs that work them out."""

from dataclasses import dataclass, replace

import numpy as np

from roc_app.arrays import Floats
from roc_app.core.analysis import Analysis
from roc_app.core.cohort import Cohort
from roc_app.core.findings import Findings
from roc_app.core.fitting import Model
from roc_app.core.kinds import Thresholds
from roc_app.core.marker import Marker
from roc_app.core.model_spec import FIRTH, FLIC, RIDGE
from roc_app.core.nesting import term_values
from roc_app.core.options import Option
from roc_app.core.references import HEINZE, KORN_GRAUBARD_1990, Reference
from roc_app.core.screening import why_no_repeats
from roc_app.core.spec import Spec
from roc_app.features.comparison import REFERENCE
from roc_app.features.thresholds import THRESHOLDS
from roc_app.stats.added_value import Changes, Risks, changes
from roc_app.stats.estimate import Estimate, defined
from roc_app.stats.firth import FirthRegression
from roc_app.stats.inference import holm
from roc_app.stats.nesting import added_terms_test
from roc_app.stats.paired import Paired, wanted_pairs
from roc_app.stats.regression import JointTest, Outcomes, Regression

RISK_CATEGORIES = Option[tuple[float, ...] | None](
    "risk_categories",
    Thresholds(start=(0.1, 0.3)),
    "the edges of the risk categories for the NRI of two models",
    label="Reclassify by risk categories that split at",
)


@dataclass(frozen=True)
class Test:
    """A kind of test that the added terms are all 0."""

    key: str
    name: str
    reference: Reference | None = None


LIKELIHOOD_RATIO = Test("likelihood_ratio", "likelihood-ratio test")
PENALIZED = Test("penalized_likelihood_ratio", "penalized likelihood-ratio test", HEINZE)
WALD = Test("wald", "design-based Wald test", KORN_GRAUBARD_1990)

NOT_NESTED = "neither model is nested in the other"
NOT_FITTED_HERE = "the models were not fitted to these data"
SAME_TERMS = "the two models have the same terms"
SHRUNK = "a ridge fit has no likelihood-ratio test"
PENALIZED_BY_DESIGN = "Firth’s test holds only for independent rows"
NO_FIT = "its calculation did not converge"
PICKED = "predictors were picked on the same data"


@dataclass(frozen=True)
class Gain:
    """The model b over the model a, which are positions among the scores."""

    a: int
    b: int
    # Whether a is nested in b, and these are the data that both were fitted to.
    is_nested: bool
    changes: Changes
    # Either a test and its result, or why there is none.
    test: Test | None = None
    result: JointTest | None = None
    why_no_test: str = ""
    p_holm: float | None = None


def model_pairs(findings: Findings) -> list[tuple[int, int]]:
    """Positions among the scores. The smaller model comes first, or else the reference."""
    analysis, spec = findings.analysis, findings.analysis.spec
    places = [at for at, score in enumerate(spec.scores) if spec.is_model(score.column)]
    names = [spec.scores[at].column for at in places]
    reference = spec.get(REFERENCE)
    if reference in names:
        pairs = [(a, b) for b, a in wanted_pairs(len(names), names.index(reference))]
    else:
        pairs = wanted_pairs(len(names), None)

    def in_order(a: int, b: int) -> tuple[int, int]:
        is_b_smaller = analysis.is_nested(b, a) and not analysis.is_nested(a, b)
        return (b, a) if is_b_smaller else (a, b)

    return [in_order(places[a], places[b]) for a, b in pairs]


def gains(findings: Findings) -> list[Gain]:
    """Empty until all have arrived."""
    found = [_gain(findings, a, b) for a, b in model_pairs(findings)]
    arrived = [gain for gain in found if gain]
    if len(arrived) < len(found):
        return []
    p = [gain.result.p if gain.result else None for gain in arrived]
    adjusted = map(defined, holm(np.array(p, dtype=float)))
    return [replace(gain, p_holm=p) for gain, p in zip(arrived, adjusted, strict=True)]


def _gain(findings: Findings, a: int, b: int) -> Gain | None:
    analysis, spec = findings.analysis.original, findings.analysis.spec
    markers = (analysis.markers[a], analysis.markers[b])
    small, large = (analysis.models[marker.column.name] for marker in markers)
    is_nested = analysis.is_nested(a, b) and not analysis.on_validation
    compared = _Compared(markers, (small, large), analysis.on_validation, is_nested)
    edges, thresholds = spec.get(RISK_CATEGORIES) or (), spec.get(THRESHOLDS) or ()
    wanted = (spec.modelling.cross_validate, edges, thresholds)
    if not (found := findings.later("Comparing models", _Compared.changes, compared, *wanted)):
        return None
    if any(map(analysis.is_picked, markers)):
        withheld = Estimate(None, reason=why_no_repeats(analysis.cohort))
        found = found._replace(auc=withheld, aucs=(None, None))
    gain = Gain(a, b, is_nested, found, why_no_test=_why_no_test(analysis, a, b))
    if gain.why_no_test:
        return gain
    is_firth = _penalty(spec, b) in (FIRTH, FLIC)
    kind = FirthRegression if is_firth else Regression
    result = findings.later("Comparing models", _test, analysis.cohort, small, large, kind)
    if result is None:
        return None
    if result.p is None:
        return replace(gain, why_no_test=NO_FIT if result.df else SAME_TERMS)
    if not analysis.cohort.design.independent:
        return replace(gain, test=WALD, result=result)
    return replace(gain, test=PENALIZED if is_firth else LIKELIHOOD_RATIO, result=result)


def _why_no_test(analysis: Analysis, a: int, b: int) -> str:
    if analysis.on_validation:
        return NOT_FITTED_HERE
    if not analysis.is_nested(a, b):
        return NOT_NESTED
    names = [analysis.spec.scores[index].column for index in (a, b)]
    if any(analysis.models[name].pick or name in analysis.picked for name in names):
        return PICKED
    penalty = _penalty(analysis.spec, b)
    if penalty == RIDGE:
        return SHRUNK
    return PENALIZED_BY_DESIGN if penalty and not analysis.cohort.design.independent else ""


def _penalty(spec: Spec, index: int) -> str | None:
    model = spec.model_named(spec.scores[index].column)
    return model.penalty if model else None


def _test(cohort: Cohort, small: Model, large: Model, kind: type[Regression]) -> JointTest:
    fitted = np.zeros(len(cohort.table), dtype=bool)
    fitted[large.rows] = True
    chosen = cohort.pick(fitted)
    outcomes = Outcomes(cohort.positive[chosen], cohort.design.take(chosen))
    small_terms, large_terms = (term_values(model, large.rows) for model in (small, large))
    return added_terms_test(small_terms, large_terms, outcomes, kind)


@dataclass(frozen=True)
class _Compared:
    markers: tuple[Marker, Marker]
    models: tuple[Model, Model]
    on_validation: bool
    is_nested: bool

    def changes(
        self, cross_validate: bool, edges: tuple[float, ...], thresholds: tuple[float, ...]
    ) -> Changes:
        """The change in AUC is always out of sample. The others follow the user's choice."""
        judged = self._paired([marker.values for marker in self.markers])
        if self.on_validation:
            return changes(Risks(judged), Risks(judged), edges, thresholds)
        cohort = self.markers[0].cohort
        columns = (model.as_score("", cohort.table, not cross_validate) for model in self.models)
        other = self._paired([cohort.pick(column.values) for column in columns])
        held_out, apparent = (judged, other) if cross_validate else (other, judged)
        honest = Risks(held_out)
        if self.is_nested or any(model.pick for model in self.models):
            added = len(self.models[1].coefficients) - len(self.models[0].coefficients)
            honest = Risks(held_out, apparent, max(added, 1))
        described = honest if cross_validate else Risks(apparent)
        return changes(honest, described, edges, thresholds)

    def _paired(self, risks: list[Floats]) -> Paired:
        """On the rows that the models are judged on."""
        first = self.markers[0]
        rows, cohort = ~np.isnan(first.values), first.cohort
        scores, design = [risk[rows] for risk in risks], cohort.design.take(rows)
        return Paired(cohort.positive[rows], scores, [False, False], design, first.result.settings)
