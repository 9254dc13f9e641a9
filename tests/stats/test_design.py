"""No result can get its uncertainty from anywhere but the design."""

import numpy as np
import pytest

from roc_app.api.evaluation import Evaluation
from roc_app.api.scores import Scores
from roc_app.stats import shares
from roc_app.stats.counts import Counts, cumulative
from roc_app.stats.curve import build_curve
from roc_app.stats.design import Design, Draw, Independent, Resampler
from roc_app.stats.estimate import Estimate
from roc_app.stats.settings import Settings
from roc_app.stats.summaries import Band
from roc_app.stats.unpaired import NOT_APART, compare_unpaired
from tests.stats.results import UNCERTAINTY, every_result, numbers, parts, risks

ROWS = 600
Y, RISKS = risks(ROWS)
GROUP = np.arange(ROWS) % 3
OPTIONS = [{}, {"prevalence": 0.3, "auc_interval": "wald", "proportion_interval": "exact"}]


@pytest.mark.parametrize("options", OPTIONS)
def test_a_design_that_refuses_everything_leaves_values_and_reasons_alone(options):
    refused = every_result(Y, RISKS, Design(), GROUP, **options)
    uncertain = numbers(refused, UNCERTAINTY)
    assert len(uncertain) > 400
    assert [path for path, values in uncertain.items() if not np.isnan(values).all()] == []
    unexplained = [
        path
        for path, part in parts(refused)
        if isinstance(part, Estimate | Band) and not part.reason
    ]
    assert unexplained == []
    assert refused["several"]["ranking"].reason == Design.why_no_interval
    plain = numbers(every_result(Y, RISKS, Independent(), GROUP, **options), {"value"})
    for path, value in numbers(refused, {"value"}).items():
        if "corrected" not in path:
            assert value == pytest.approx(plain[path], nan_ok=True), path


def test_a_refusing_design_gives_a_perfect_score_no_interval_and_meets_no_confident_target():
    result = Evaluation(build_curve(Y, Y.astype(float), Design()), Settings())
    assert result.auc == Estimate(1.0, reason=Design.why_no_interval)
    assert result.cutoff("sensitivity=0.5,confident").target_met is False


def test_those_results_are_all_that_there_are():
    """A new public method must join `every_result`, or be named here as having no uncertainty."""

    def public(kind):
        return {name for name in dir(kind) if not name.startswith("_")}

    results = every_result(Y, RISKS, Design(), GROUP)
    assert public(Evaluation) - set(results["one"]) == {
        *("positives", "negatives", "prevalence", "excluded", "lacks_negatives", "thresholds"),
        *("tp", "fp", "average_precision", "davis_goadrich_area", "ks", "optimum"),
        *("to_frame", "plot", "panel", "folding"),
    }
    assert public(Scores) - set(results["several"]) == {"rows_left_out", "to_frame", "plot"}


class Clustered(Design):
    """The plainest design for clusters, written for clarity and not for speed."""

    def __init__(self, cluster):
        self.cluster = cluster
        self.names, self.index = np.unique(cluster, return_inverse=True)
        self.count = len(self.names)
        self.membership = np.eye(self.count)[self.index]

    @property
    def clusters(self):
        return self.index

    def take(self, rows):
        return Clustered(self.cluster[rows])

    def covariance(self, groups, deviations):
        totals = np.zeros((self.count, len(deviations[0])))
        for group, values in zip(groups, deviations, strict=True):
            np.add.at(totals, self.index[group.rows], values.T[group.cell_of] / len(group.rows))
        return totals.T @ totals * self.count / (self.count - 1)

    def _by_cluster(self, counts, share):
        """The hits and the total of each cluster, along the last axis."""
        rows = np.arange(counts.ranked.step_count + 1)
        steps, positive = counts.ranked.steps, counts.ranked.positive
        flagged = (rows[counts.start][..., None] <= steps) & (steps < rows[counts.stop][..., None])
        by_row = share(
            Counts(
                1.0 * flagged * positive, 1.0 * flagged * ~positive, 1.0 * positive, 1.0 * ~positive
            )
        )
        return [part @ self.membership for part in by_row]

    def _influence(self, counts, share):
        hits, total = self._by_cluster(counts, share)
        size = total.sum(axis=-1, keepdims=True)
        return (hits - total * hits.sum(axis=-1, keepdims=True) / size) / size

    @np.errstate(divide="ignore", invalid="ignore")
    def effective_size(self, counts, share):
        rate = np.divide(*share(counts))
        variance = (self._influence(counts, share) ** 2).sum(axis=-1)
        clusters = np.count_nonzero(self._by_cluster(counts, share)[1], axis=-1)
        return np.where((rate > 0) & (rate < 1), rate * (1 - rate) / variance, clusters)

    @np.errstate(divide="ignore", invalid="ignore")
    def correlation(self, counts, first, second):
        a, b = self._influence(counts, first), self._influence(counts, second)
        return np.nan_to_num((a * b).sum(-1) / np.sqrt((a * a).sum(-1) * (b * b).sum(-1)))

    def resampler(self, groups):
        def totals(group, times):
            sums = np.zeros((len(group.totals), len(times)), dtype=np.int64)
            np.add.at(sums, group.cell_of, times.T[self.index[group.rows]])
            return sums.T

        def draw(random, replicates):
            times = random.multinomial(self.count, np.full(self.count, 1 / self.count), replicates)
            return [
                Draw(cumulative(totals(g, times)), lambda g=g: totals(g, times == 0))
                for g in groups
            ]

        return Resampler(draw, cost=len(self.cluster))

    def is_apart_from(self, other):
        return not np.isin(self.names, other.names).any()


def widths(result):
    low, high = numbers(result, {"low"}), numbers(result, {"high"})
    return {path[:-1]: np.mean(high[*path[:-1], "high"] - low[path]) for path in low}


def test_one_new_class_keeps_repeated_rows_from_narrowing_any_interval():
    """Four copies of each person would halve the width of an interval that ignored the design."""
    person = np.arange(ROWS).repeat(4)
    options = {"prevalence": 0.4, "replicates": 400}
    copies = every_result(
        Y[person], [risk[person] for risk in RISKS], Clustered(person), GROUP[person], **options
    )
    once = every_result(Y, RISKS, Independent(), GROUP, **options)
    expected = widths(once)
    # With one or two people in a cell, the two designs' formulas differ by more than rounding.
    ratios = {
        path: width / expected[path]
        for path, width in widths(copies).items()
        if "extremes" not in path
    }
    assert len(ratios) > 50
    assert {path: ratio for path, ratio in ratios.items() if not 0.8 < ratio < 1.25} == {}
    for test in (lambda r: r["several"]["overall"], lambda r: r["heterogeneity"]):
        assert test(copies).chi_square == pytest.approx(test(once).chi_square, rel=0.02)


def test_square_and_add_allows_for_correlated_rates():
    """Each patient has a positive and a negative row, which tend to be flagged together."""
    random = np.random.default_rng(0)
    patient = np.arange(400).repeat(2)
    y = np.arange(800) % 2 == 0
    score = random.normal(size=400)[patient] + 0.3 * random.normal(size=800) + 0.3 * y
    design = Clustered(patient)
    result = Evaluation(build_curve(y, score, design), Settings())
    counts = result.curve.counts(result.curve.row_at(0))
    assert design.correlation(counts, shares.sensitivity, shares.false_positive_rate) > 0.5
    gaps = 1.0 * (score[y] >= 0) - (score[~y] >= 0)
    youden = result.cutoff(0).youden
    assert youden.high - youden.low == pytest.approx(2 * 1.96 * gaps.std() / 20, rel=0.02)


def test_subgroups_that_share_clusters_are_not_compared_as_independent():
    design = Clustered(np.arange(ROWS) // 3)
    subgroups = [
        Evaluation(build_curve(Y[rows], RISKS[0][rows], design.take(rows)), Settings())
        for rows in (GROUP == 0, GROUP == 1)
    ]
    (pair,) = compare_unpaired(subgroups)
    assert (pair.p, pair.difference.low, pair.difference.reason) == (None, None, NOT_APART)
