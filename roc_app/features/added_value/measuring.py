"""The figures of each pair of models, from the jobs that work them out."""

from dataclasses import dataclass, replace
from typing import NamedTuple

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
from roc_app.progress import Progress
from roc_app.stats.added_value import Changes, Risks, changes
from roc_app.stats.estimate import Estimate
from roc_app.stats.firth import FirthRegression
from roc_app.stats.inference import holm_of_tests
from roc_app.stats.nesting import Peak, added_terms_test, likelihood_ratio_test, peak_of
from roc_app.stats.paired import Paired, wanted_pairs
from roc_app.stats.regression import JointTest, Outcomes, Regression

RISK_CATEGORIES = Option[tuple[float, ...] | None](
    "risk_categories",
    Thresholds(start=(0.1, 0.3)),
    "the edges of the risk categories across which two models reclassify people (NRI)",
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
_LABEL = "Comparing models"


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


class _Pair(NamedTuple):
    """As the fields of `Gain`."""

    a: int
    b: int
    is_nested: bool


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
    analysis, spec = findings.analysis.original, findings.analysis.spec
    pairs = [
        _Pair(a, b, analysis.is_nested(a, b) and not analysis.on_validation)
        for a, b in model_pairs(findings)
    ]
    places = tuple(sorted({at for pair in pairs for at in (pair.a, pair.b)}))
    markers = tuple(analysis.markers[at] for at in places)
    models = tuple(analysis.models[marker.column.name] for marker in markers)
    compared = _Compared(places, markers, models, tuple(pairs), analysis.on_validation)
    edges, thresholds = spec.get(RISK_CATEGORIES) or (), spec.get(THRESHOLDS) or ()
    wanted = (compared, spec.modelling.cross_validate, edges, thresholds)
    if not (changed := findings.later(_LABEL, _Compared.changes, *wanted, watched=True)):
        return []
    found = [_gain(findings, *both) for both in zip(pairs, changed, strict=True)]
    arrived = [gain for gain in found if gain]
    if len(arrived) < len(found):
        return []
    adjusted = holm_of_tests([gain.result.p if gain.result else None for gain in arrived])
    return [replace(gain, p_holm=p) for gain, p in zip(arrived, adjusted, strict=True)]


def _gain(findings: Findings, pair: _Pair, found: Changes) -> Gain | None:
    analysis, (a, b, is_nested) = findings.analysis.original, pair
    markers = (analysis.markers[a], analysis.markers[b])
    if any(map(analysis.is_picked, markers)):
        withheld = Estimate(None, reason=why_no_repeats(analysis.cohort))
        found = found._replace(auc=withheld, aucs=(None, None))
    gain = Gain(a, b, is_nested, found, why_no_test=_why_no_test(analysis, a, b))
    if gain.why_no_test:
        return gain
    cohort, models = analysis.cohort, [analysis.models[marker.column.name] for marker in markers]
    is_firth = _penalty(analysis.spec, b) in (FIRTH, FLIC)
    if cohort.design.independent and not is_firth:
        small, large = (findings.later(_LABEL, _peak, cohort, model) for model in models)
        test = LIKELIHOOD_RATIO
        result = likelihood_ratio_test(small, large) if small and large else None
    else:
        test, kind = (PENALIZED, FirthRegression) if is_firth else (WALD, Regression)
        result = findings.later(_LABEL, _test, cohort, *models, kind)
    if result is None:
        return None
    if result.p is None:
        return replace(gain, why_no_test=NO_FIT if result.df else SAME_TERMS)
    return replace(gain, test=test, result=result)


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


def _peak(cohort: Cohort, model: Model) -> Peak:
    return peak_of(term_values(model, model.rows), _outcomes(cohort, model))


def _test(cohort: Cohort, small: Model, large: Model, kind: type[Regression]) -> JointTest:
    small_terms, large_terms = (term_values(model, large.rows) for model in (small, large))
    return added_terms_test(small_terms, large_terms, _outcomes(cohort, large), kind)


def _outcomes(cohort: Cohort, model: Model) -> Outcomes:
    fitted = np.zeros(len(cohort.table), dtype=bool)
    fitted[model.rows] = True
    chosen = cohort.pick(fitted)
    return Outcomes(cohort.positive[chosen], cohort.design.take(chosen))


@dataclass(frozen=True)
class _Compared:
    """The models are compared in one job, which sorts each one's risks once."""

    # The models' positions among the scores.
    places: tuple[int, ...]
    markers: tuple[Marker, ...]
    models: tuple[Model, ...]
    pairs: tuple[_Pair, ...]
    on_validation: bool

    def changes(
        self,
        cross_validate: bool,
        edges: tuple[float, ...],
        thresholds: tuple[float, ...],
        progress: Progress,
    ) -> list[Changes]:
        """The change in AUC is always out of sample. The others follow the user's choice."""
        judged = other = self._paired([marker.values for marker in self.markers])
        if not self.on_validation:
            cohort = self.markers[0].cohort
            columns = (one.as_score("", cohort.table, not cross_validate) for one in self.models)
            other = self._paired([cohort.pick(column.values) for column in columns])
        held_out, apparent = (judged, other) if cross_validate else (other, judged)
        found: list[Changes] = []
        for a, b, is_nested in self.pairs:
            progress(len(found) / len(self.pairs))
            first, second = self.places.index(a), self.places.index(b)
            small, large = self.models[first], self.models[second]
            plain = honest = Risks(held_out, first=first, second=second)
            if not self.on_validation and (is_nested or small.pick or large.pick):
                added = len(large.coefficients) - len(small.coefficients)
                honest = plain._replace(apparent=apparent, added_terms=max(added, 1))
            described = honest if cross_validate else plain._replace(pair=apparent)
            found.append(changes(honest, described, edges, thresholds))
        return found

    def _paired(self, risks: list[Floats]) -> Paired:
        """On the rows that the models are judged on, which are the same for all."""
        first = self.markers[0]
        rows, cohort = ~np.isnan(first.values), first.cohort
        scores, design = [risk[rows] for risk in risks], cohort.design.take(rows)
        lower = [False] * len(risks)
        return Paired(cohort.positive[rows], scores, lower, design, first.result.settings)
