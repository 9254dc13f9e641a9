"""Clustered rows, strata and sampling weights: how many of each, and the methods for them."""

from collections.abc import Iterator

from roc_app.core import formats, prose, wording
from roc_app.core.designs.sampling import clusters_in_both
from roc_app.core.feature import Cite, Data, Feature, Result
from roc_app.core.marker import Marker
from roc_app.core.notices import Notice, Offer
from roc_app.core.references import BINDER, KORN_GRAUBARD_1998, OBUCHOWSKI, RAO_SCOTT, RAO_WU
from roc_app.core.repeated_ids import RepeatedIds, find_repeated_ids, may_hide_clusters
from roc_app.core.spec import Holdout
from roc_app.core.tables import Cells, Number, Numbers, ResultTable, count, number, total
from roc_app.data.words import Noun
from roc_app.features.areas import AREAS_TAB, areas_table
from roc_app.stats.cutoff import Cutoff
from roc_app.stats.design import Clustered, InUnits
from roc_app.stats.design.in_units import FEW_UNITS
from roc_app.stats.design.sampling_weights import SMALL_SAMPLE
from roc_app.stats.design_effect import design_effect
from roc_app.stats.estimate import defined
from roc_app.stats.measures import HEADLINE

FEW_CLUSTERS_IN_A_CLASS = 10


class Sampling(Result):
    def applies(self) -> bool:
        choices = self.spec.design
        if choices.reader or (choices.time and not choices.cluster):
            return False
        return self.analysis.cohort.design.units is not None

    def prepare(self) -> None:
        for marker in self.analysis.markers:
            _ = marker.unit_counts
            self._design_effect(marker)
        # A curve's first interval sorts its rows by cluster. Every later one is a lookup.
        for cutoff in self.analysis.cutoffs:
            for key in HEADLINE:
                cutoff.estimate(key)

    def _design_effect(self, marker: Marker) -> float | None:
        if self.spec.design.time or not isinstance(marker.curve.design, InUnits):
            return None
        se = marker.result.auc.se
        se_by_design = None if se is None else se / marker.result.folding.variance_factor**0.5
        return self.findings.cache.now(design_effect, marker.curve, se_by_design)

    @property
    def _noun(self) -> Noun:
        return wording.cluster_noun(self.analysis.cohort)

    def notices(self) -> list[Notice]:
        if not self.spec.design.cluster:
            return []
        return [notice for marker in self.analysis.markers for notice in self._few(marker)]

    def _few(self, marker: Marker) -> Iterator[Notice]:
        counts, cohort, noun = marker.unit_counts, marker.cohort, self._noun
        for clusters, name in (
            (counts.with_positives, cohort.positive_name),
            (counts.with_negatives, cohort.negative_name),
        ):
            source = f"The {self.row_noun.many} that are “{name}” come from"
            if clusters == 1:
                yield Notice(
                    f"{source} one {noun.one}. Nothing shows how another would differ, so the AUC "
                    "has no interval and no test."
                )
            elif clusters < FEW_CLUSTERS_IN_A_CLASS:
                yield Notice(
                    f"{source} only {noun.counted(clusters)}. Precision depends on that number "
                    f"more than on the number of {self.row_noun.many}, so the intervals are rough."
                )

    def tables(self) -> list[ResultTable]:
        notes = []
        if any(map(self._design_effect, self.analysis.markers)):
            notes.append(
                "The design effect is the AUC’s variance over that from as many independent "
                f"{self.row_noun.many}."
            )
        return [areas_table(self.analysis, self._cells, *notes)]

    def _cells(self, marker: Marker) -> Cells:
        counts, choices, curve = marker.unit_counts, self.spec.design, marker.curve
        cells: Cells = {}
        if choices.cluster:
            title = self._noun.title
            cells[title] = count(counts.units)
            cells[f"{title} with a positive / a negative"] = Numbers(
                {
                    f"{title} with a positive": count(counts.with_positives),
                    f"{title} with a negative": count(counts.with_negatives),
                }
            )
        if choices.strata:
            cells["Strata"] = count(counts.strata)
        if choices.sampling_weight:
            cells["Sum of the weights"] = total(curve.positives + curve.negatives, curve)
        if effect := self._design_effect(marker):
            cells["Design effect"] = number(effect, _two_decimals)
        return cells

    def marker_data(self, marker: Marker, cutoff: Cutoff) -> Data:
        counts, choices, curve = marker.unit_counts, self.spec.design, marker.curve
        data: Data = {"rows": marker.used}
        if choices.cluster:
            data["clusters"] = counts.units
            data["clusters_with_positives"] = counts.with_positives
            data["clusters_with_negatives"] = counts.with_negatives
        if choices.strata:
            data["strata"] = counts.strata
        if choices.sampling_weight:
            data["sum_of_weights"] = curve.positives + curve.negatives
        if isinstance(curve.design, InUnits):
            data["degrees_of_freedom"] = defined(curve.design.degrees_of_freedom)
            data["design_effect"] = self._design_effect(marker)
        return {"sampling": data}

    def opening(self) -> list[str]:
        return prose.once_for_all(self.analysis, self._sample_in_words)

    def key_estimates(self, index: int) -> dict[str, Number]:
        effect = self._design_effect(self.analysis.markers[index])
        return {"the design effect for the AUC": number(effect, _two_decimals)} if effect else {}

    def first_page(self, index: int) -> list[str]:
        return prose.paragraph(self.analysis, self.opening())

    def _sample_in_words(self, marker: Marker) -> str:
        counts, choices, curve = marker.unit_counts, self.spec.design, marker.curve
        rows, noun = self.row_noun, self._noun
        text = f"there were {rows.counted(marker.used)}"
        if choices.cluster:
            link = wording.cluster_link(marker.cohort)
            positives, negatives = curve.sizes
            text += (
                f" {link} {noun.counted(counts.units)} ({rows.counted(positives, 'positive')} "
                f"{link} {noun.counted(counts.with_positives)}, and "
                f"{rows.counted(negatives, 'negative')} {link} {counts.with_negatives:,})"
            )
        if choices.strata:
            text += f", from {Noun('stratum', 'strata').counted(counts.strata)}"
        if choices.sampling_weight:
            weight = formats.of_totals(curve)(curve.positives + curve.negatives)
            text += f", with weights that sum to {weight}"
        return text

    def methods(self, cite: Cite) -> list[str]:
        design = self.analysis.cohort.design
        if not isinstance(design, InUnits):
            return []
        if self.spec.design.time:
            # The horizons' own Methods say how the clusters were allowed for.
            return self._shared_clusters()
        if isinstance(design, Clustered):
            sentences = self._clustered_methods(cite)
        else:
            sentences = self._survey_methods(cite)
        if self.findings.will_resample(*self.analysis.markers):
            drawn = f"whole {self._noun.many}" if self.spec.design.cluster else self.row_noun.many
            within = " within strata" if self.spec.design.strata else ""
            sentences.append(f"The bootstrap redrew {drawn}{within} {cite(RAO_WU)}.")
        return sentences + self._shared_clusters()

    @property
    def _areas(self) -> str:
        return "AUCs and their paired differences" if len(self.analysis.markers) > 1 else "AUCs"

    def _clustered_methods(self, cite: Cite) -> list[str]:
        many = self._noun.many
        kind = "exact" if self.settings.proportion_interval == "exact" else "score"
        return [
            f"{self.row_noun.title} with the same “{self.spec.design.cluster}” formed a cluster, "
            f"and each {self.row_noun.one} counted equally.",
            f"Variances of {self._areas} are Obuchowski’s {cite(OBUCHOWSKI)}, "
            f"with t on one degree of freedom fewer than the {many}.",
            f"Proportions have {kind} CIs at the effective sample size {cite(RAO_SCOTT)}.",
            f"Degrees of freedom were reduced for results that rested on fewer than {FEW_UNITS} "
            f"effective {many}, by an adaptation of Korn and Graubard’s method "
            f"{cite(KORN_GRAUBARD_1998)}.",
        ]

    def _survey_methods(self, cite: Cite) -> list[str]:
        choices, rows = self.spec.design, self.row_noun
        units = self._noun.many if choices.cluster else rows.many
        if choices.sampling_weight:
            weighting = f"Estimates were weighted by “{choices.sampling_weight}”."
        else:
            weighting = f"Each {rows.one} had the same weight, as in a proportional sample."
        drawn = f"{units} (“{choices.cluster}”)" if choices.cluster else units
        within = f" within the strata of “{choices.strata}”" if choices.strata else ""
        if self.settings.proportion_interval == "exact":
            proportions = "Clopper-Pearson CIs at the effective sample size"
        else:
            proportions = "logit CIs"
        return [
            weighting,
            f"Variances of proportions and of {self._areas} are by linearisation "
            f"{cite(BINDER)}, for {drawn} drawn with replacement{within}, with no "
            f"finite-population correction; t has as many degrees of freedom as the {units} less "
            f"{'the strata' if choices.strata else 'one'}, or fewer where under {FEW_UNITS} "
            f"effective {units} carried the weight.",
            f"Proportions have {proportions}, no narrower than the binomial CI at Kish’s sample "
            f"size where they rested on under {SMALL_SAMPLE} effective {units}, by an adaptation "
            f"of Korn and Graubard’s method {cite(KORN_GRAUBARD_1998)}.",
        ]

    def _shared_clusters(self) -> list[str]:
        validation = self.analysis.validation
        cluster = self.spec.design.cluster
        if validation is None or not cluster or not isinstance(self.spec.validation, Holdout):
            return []
        shared = clusters_in_both(self.analysis.development.cohort, validation.cohort, cluster)
        if not shared:
            return []
        return [
            f"The development and the validation data shared {self._noun.counted(shared)}, so "
            "they were not independent."
        ]


class UnansweredIds(Result):
    """Ids repeat, and the question was passed over, as it is in a project from before it."""

    def applies(self) -> bool:
        # Counts that were expanded to a row each repeat their ids.
        return may_hide_clusters(self.spec) and self.spec.weight is None

    def prepare(self) -> None:
        self._found()

    def _found(self) -> RepeatedIds | None:
        cohort = self.analysis.original.cohort
        columns = (self.spec.measured, tuple(self.spec.columns))
        return self.findings.cache.now(find_repeated_ids, cohort, *columns)

    def notices(self) -> list[Notice]:
        if (found := self._found()) is None:
            return []
        name = found.column
        offer = Offer.of_spec(
            f"Cluster by {name}", lambda spec: spec.with_design(cluster=name), "--cluster COL"
        )
        tables = (self.analysis.table, self.analysis.second_table)
        is_in_each = all(table is None or table.has([name]) for table in tables)
        text = (
            f"{found} All are taken as independent, so if the {self.row_noun.many} of one id are "
            "alike, the intervals are too narrow and the p values too small."
        )
        return [Notice(text, (offer,) if is_in_each else (), warning="Some ids are repeated")]


def _two_decimals(value: float) -> str:
    return formats.fixed(value, 2)


FEATURE = Feature(Sampling, tab=AREAS_TAB)
UNANSWERED_IDS = Feature(UnansweredIds)
