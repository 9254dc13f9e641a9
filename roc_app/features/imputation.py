"""Missing predictors: the offer to impute them, and what was imputed."""

from dataclasses import dataclass, replace

import numpy as np

from roc_app.core import formats
from roc_app.core.analysis import Analysis
from roc_app.core.cohort import Cohort
from roc_app.core.feature import Cite, Data, Feature, Result, Topic
from roc_app.core.fitting.predictors import Predictor
from roc_app.core.notices import Notice, Offer
from roc_app.core.spec import Spec
from roc_app.core.tables import Cells, ResultTable, count
from roc_app.features.model import MODELS_TAB

# Imputation is offered once complete rows would drop both this many rows and this share.
MANY_ROWS = 10
LARGE_SHARE = 0.1
AS_MEASURED = "Intervals treat imputed values as measured."


@dataclass(frozen=True)
class Missing:
    """Among the rows that a model could take if it imputed."""

    by_column: dict[str, int]
    incomplete: int
    rows: int


def count_missing(predictors: tuple[Predictor, ...], cohort: Cohort) -> Missing:
    usable = np.ones(len(cohort.positive), dtype=bool)
    gaps = {}
    for predictor in predictors:
        cells = cohort.pick(predictor.cells(cohort.table))
        usable &= ~np.isinf(cells)
        gaps[predictor.column] = np.isnan(cells)
    counted = cohort.design.observations
    by_column = {name: counted(is_gap & usable) for name, is_gap in gaps.items()}
    incomplete = np.any(list(gaps.values()), axis=0) & usable
    return Missing(by_column, counted(incomplete), counted(usable))


class Imputation(Result):
    def applies(self) -> bool:
        markers = self.analysis.markers
        has_gaps = any(m.has_gaps for m in markers if self.spec.is_model(m.column.name))
        return bool(self.analysis.models) and (self._imputes or has_gaps)

    def prepare(self) -> None:
        self._missing(self.analysis)

    @property
    def _imputes(self) -> bool:
        return self.spec.modelling.impute

    @property
    def _predictors(self) -> tuple[Predictor, ...]:
        models = self.analysis.models.values()
        return tuple({p.column: p for model in models for p in model.predictors}.values())

    def _missing(self, analysis: Analysis) -> Missing:
        return self.findings.cache.now(count_missing, self._predictors, analysis.original.cohort)

    def _share(self, missing: Missing, data_name: str = "") -> str:
        share = formats.percent(missing.incomplete / missing.rows)
        rows = self.row_noun.counted(missing.rows, data_name)
        return f"{missing.incomplete:,} of {rows} ({share})"

    def notices(self) -> list[Notice]:
        missing = self._missing(self.analysis)
        if self._imputes or missing.incomplete < max(MANY_ROWS, LARGE_SHARE * missing.rows):
            return []
        offer = Offer.of_spec("Impute the missing values", _imputing, "--impute")
        return [Notice(f"{self._share(missing)} lack a predictor, and get no risk.", (offer,))]

    def tables(self) -> list[ResultTable]:
        if not self._imputes:
            return []
        counts = self._missing(self.analysis).by_column
        rows: list[Cells] = [
            {"Predictor": p.column, "Imputed": count(counts[p.column]), "Value": _fill_text(p)}
            for p in self._predictors
        ]
        source = " in the development data" if self.analysis.data_name else ""
        note = f"The median or the commonest category{source}. {AS_MEASURED}"
        return [ResultTable.of_rows("Imputed values", rows, [note])]

    def data(self) -> Data:
        if not self._imputes:
            return {}
        missing = self._missing(self.analysis)
        values = {predictor.column: _fill(predictor) for predictor in self._predictors}
        found = {"rows": missing.incomplete, "counts": missing.by_column, "values": values}
        return {"imputation": found}

    def methods(self, cite: Cite) -> list[str]:
        if not self._imputes:
            return []
        where = []
        for side in reversed(self.findings.each_sample):
            missing = self._missing(side.analysis)
            counts = [f"{name} in {rows:,}" for name, rows in missing.by_column.items() if rows]
            if counts:
                share = self._share(missing, side.analysis.data_name)
                where.append(f"in {share}: {', '.join(counts)}")
        if not where:
            return ["No predictor had a missing value to impute."]
        source = f"the {self.row_noun.many} that the model was fitted to"
        if self.spec.modelling.cross_validate:
            source += ", found again in each cross-validation fold"
        sentences = [
            f"Predictors were missing {'; and '.join(where)}.",
            f"Each was imputed once, by the median or the commonest category of {source}.",
        ]
        if self.analysis.validation:
            sentences.append("The validation data got the development data’s values.")
        return [*sentences, AS_MEASURED]


def _imputing(spec: Spec) -> Spec:
    return replace(spec, modelling=replace(spec.modelling, impute=True))


def _fill(predictor: Predictor) -> float | str:
    assert predictor.fill is not None
    return predictor.categories[int(predictor.fill)] if predictor.categories else predictor.fill


def _fill_text(predictor: Predictor) -> str:
    fill = _fill(predictor)
    return fill if isinstance(fill, str) else formats.many_digits(fill)


FEATURE = Feature(Imputation, tab=MODELS_TAB, topic=Topic.MODEL, key_tables=1)
