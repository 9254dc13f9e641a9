"""Where the ink of each kind of chart must be, in the window and in a saved figure alike."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import ndimage, special, stats

from tests.outputs.oracle import curves, risks
from tests.outputs.oracle.values import Settings
from tests.outputs.picture import GROUPS, NEAR_PIXELS, SCORES, has_colour, share_near

ROC_AXES = ("1 − specificity", "Sensitivity")


def leading(marker):
    """Validation results come first, where there are any."""
    return marker.get("validation", marker)


def rates(sample):
    return sample.fp / sample.negatives, sample.tp / sample.positives


def operating_point(picture, result):
    cutoff = result["cutoff"]
    return picture.place(cutoff["false_positive_rate"]["value"], cutoff["sensitivity"]["value"])


def roc_curves(picture, results, colours=SCORES):
    heights = []
    for colour, result in zip(colours, results, strict=False):
        later = colours[colours.index(colour) + 1 : len(results)]
        picture.assert_line(colour, *rates(result["sample"]), under=later)
        if len(results) > 1:
            heights.append(picture.height_in_legend(colour, *rates(result["sample"])))
    assert heights == sorted(heights), "the legend lists the curves in order"
    picture.assert_guide([0, 0.4], [0, 0.4])


def roc(picture, expected):
    results = [leading(marker) for marker in expected["markers"]]
    roc_curves(picture, results)
    picture.assert_dot("blue", operating_point(picture, results[0]))


def roc_with_extras(picture, expected):
    roc(picture, expected)
    _equal_cost_line(picture, expected["markers"][0])
    _band(picture, expected)
    # The partial area is that of the specificities from 80%.
    is_shaded = has_colour(picture.rgb, "pale blue")
    inside, outside = picture.place([0.18, 0.25], [0.5, 0.5]).astype(int)
    assert is_shaded[inside[1], inside[0]]
    assert not is_shaded[outside[1], outside[0]]


def _equal_cost_line(picture, result):
    cutoff, prevalence = result["cutoff"], result["prevalence"]
    slope = (1 - prevalence) / (prevalence * cutoff["rule_number"])
    x, y = cutoff["false_positive_rate"]["value"], cutoff["sensitivity"]["value"]
    picture.assert_guide([x + 0.05 / slope, x + 0.3 / slope], [y + 0.05, y + 0.3])


def _band(picture, expected):
    band, is_shaded = expected["markers"][0]["roc_band"], has_colour(picture.rgb, "pale blue")
    # Clear of the labels, and of the partial area's shading.
    for point in (30, 45):
        across = int(picture.x.pixel(band["x"][point]))
        shaded = np.flatnonzero(is_shaded[: int(picture.y.pixel(0.75)), across])
        for edge, end in ((shaded.min(), "high"), (shaded.max(), "low")):
            span = band[end][point].map(picture.y.pixel)
            assert span.low - NEAR_PIXELS <= edge <= span.high + NEAR_PIXELS


def precision_recall(picture, expected):
    result = leading(expected["markers"][0])
    sample, cutoff = result["sample"], result["cutoff"]
    precision = curves.precisions(sample.tp, sample.fp, Settings(**expected["settings"]))
    # Each gain in recall is drawn at the precision where it ends.
    picture.assert_line("blue", rates(sample)[1].repeat(2)[1:-1], precision[1:].repeat(2))
    picture.assert_guide([0, 0.2], [result["prevalence"]] * 2)
    picture.assert_dot(
        "blue", picture.place(cutoff["sensitivity"]["value"], cutoff["ppv"]["value"])
    )


def dots_by_class(picture, expected):
    result = leading(expected["markers"][0])
    sample, rows = result["sample"], picture.y.ticks
    assert rows["present"] < rows["absent"]
    for name, colour, side in (
        ("present", "crimson", sample.ill),
        ("absent", "slate", ~sample.ill),
    ):
        ink, people = picture.ink(colour), picture.x.pixel(sample.scores[side])[:, None]
        assert abs(np.median(ink[:, 1]) - rows[name]) <= NEAR_PIXELS
        assert share_near(people, ink[:, :1]) > 0.95
        assert share_near(ink[:, :1], people) > 0.95
    picture.assert_cutoff_line(result["cutoff"]["value"].value)


def bars_by_class(picture, expected):
    """Each bar ends at its count, as read from the ticks on its side of zero."""
    sample, zero = expected["markers"][0]["sample"], picture.y.ticks["0"]
    ratings = sample.cutoffs[1:]
    for colour, side, down in (("crimson", sample.ill, -1), ("slate", ~sample.ill, 1)):
        assert (picture.ink(colour)[:, 1].mean() - zero) * down > 0
        # Both sides may have the same labels, of which one place is kept. They mirror each other.
        ticks = [(abs(place - zero), int(label)) for label, place in picture.y.ticks.items()]
        on_this_side = [
            tick
            for tick, place in zip(ticks, picture.y.ticks.values(), strict=True)
            if (place - zero) * down > 0
        ]
        reach, count = max(on_this_side or ticks)
        # Beside the bar's middle, where the cutoff's line may be.
        columns = picture.x.pixel(ratings - 0.15).astype(int)
        # The class's name has the same colour, in strokes that are narrower than a bar.
        bars = ndimage.binary_opening(has_colour(picture.rgb, colour), np.ones((1, 7)))
        heights = bars[:, columns].sum(axis=0)
        counts = np.array([np.sum(sample.scores[side] == rating) for rating in ratings])
        assert np.allclose(heights, counts * reach / count, atol=2)


def metrics(picture, expected):
    result = expected["markers"][0]
    sample = result["sample"]
    # Between two scores, a cutoff acts as the stricter of them.
    false_rate, sensitivity = (rate[1:-1].repeat(2) for rate in rates(sample))
    steps = sample.cutoffs[1:].repeat(2)[1:-1]
    picture.assert_line("crimson", steps, sensitivity)
    picture.assert_line("slate", steps, 1 - false_rate)
    picture.assert_cutoff_line(result["cutoff"]["value"].value)


def stability(picture, expected):
    cutoff = expected["markers"][0]["cutoff"]
    heights = has_colour(picture.rgb, "blue").sum(axis=0)
    at = {rating: heights[int(picture.x.pixel(rating - 0.15))] for rating in (4, 5, 6)}
    assert at[5] > at[4] > at[6]
    # The bars stand on the axis, under the line of the interval.
    ink = picture.ink("blue")
    short_bar = ink[ink[:, 0] == int(picture.x.pixel(3.85)) + 0.5]
    assert short_bar[:, 1].max() >= ink[:, 1].max() - 1
    picture.assert_cutoff_line(cutoff["value"].value)


def calibration(picture, expected):
    sample = leading(expected["markers"][0])["sample"]
    tenths = (10 * (stats.rankdata(sample.scores) - 0.5) / len(sample.scores)).astype(int)
    for tenth in range(10):
        group = tenths == tenth
        place = picture.place(sample.scores[group].mean(), sample.ill[group].mean())
        picture.assert_dot("black", place)
    grid = np.linspace(sample.scores.min(), sample.scores.max(), 100)
    smooth = picture.place(grid, risks.smoothed(sample, special.logit(grid)))
    assert share_near(smooth, picture.ink("blue")) > 0.9

    floor = picture.y.pixel(-0.02), picture.y.pixel(-0.2)
    ill, well = (
        ink[(floor[0] < ink[:, 1]) & (ink[:, 1] < floor[1])]
        for ink in (picture.ink("crimson"), picture.ink("slate"))
    )
    # The histogram: each class, with its name, keeps to its own side of the line.
    assert ill[:, 1].max() <= well[:, 1].min() + 2
    for ink, side in ((ill, sample.ill), (well, ~sample.ill)):
        bars = ink[ink[:, 0] < picture.x.pixel(0.7), 0]
        scores = sample.scores[side & (sample.scores < 0.7)]
        assert abs(bars.mean() - picture.x.pixel(scores.mean())) < 4 * NEAR_PIXELS


def _at_thresholds(expected):
    sample, thresholds = expected["markers"][0]["sample"], np.linspace(0.005, 0.99, 400)
    cells = np.array([sample.cells(threshold) for threshold in thresholds]) / len(sample.ill)
    return thresholds, thresholds / (1 - thresholds), cells.T


def decision(picture, expected):
    thresholds, odds, (tp, fp, _, _) = _at_thresholds(expected)
    picture.assert_line("blue", thresholds, tp - fp * odds)
    prevalence, low = (
        expected["markers"][0]["prevalence"],
        (thresholds > 0.22) & (thresholds < 0.35),
    )
    picture.assert_guide(thresholds[low], prevalence - (1 - prevalence) * odds[low])
    picture.assert_cutoff_line(expected["markers"][0]["cutoff"]["value"].value)


def avoided(picture, expected):
    thresholds, odds, (_, _, fn, tn) = _at_thresholds(expected)
    picture.assert_line("blue", thresholds, 100 * (tn - fn / odds))


def gains(picture, expected):
    sample = expected["markers"][0]["sample"]
    picture.assert_line("blue", sample.flags.mean(axis=1), rates(sample)[1])


def lift(picture, expected):
    sample = expected["markers"][0]["sample"]
    flagged = sample.flags.mean(axis=1)[1:]
    picture.assert_line("blue", flagged, rates(sample)[1][1:] / flagged)


def subgroups(picture, expected):
    groups = expected["markers"][0]["groups"]
    roc_curves(picture, groups, GROUPS)
    for colour, group in zip(GROUPS, groups, strict=True):
        picture.assert_dot(colour, operating_point(picture, group))


def forest(picture, expected):
    for colour, group in zip(GROUPS, expected["markers"][0]["groups"], strict=True):
        ink, row = picture.ink(colour), picture.y.ticks[group["name"]]
        ends = picture.x.pixel([group["auc"]["low"], group["auc"]["high"]])
        assert np.allclose([ink[:, 0].min(), ink[:, 0].max()], ends, atol=NEAR_PIXELS)
        picture.assert_dot(colour, (picture.x.pixel(group["auc"]["value"]), row))


def development_and_validation(expected):
    marker = expected["markers"][0]
    return [marker["validation"] | {"name": "Validation"}, marker | {"name": "Development"}]


def validation(picture, expected):
    results = development_and_validation(expected)
    picture.assert_solid_and_dashed("blue", *(rates(result["sample"]) for result in results))
    picture.assert_guide([0, 0.4], [0, 0.4])
    picture.assert_dot("blue", operating_point(picture, results[0]))
    picture.assert_ring("blue", operating_point(picture, results[1]))


def classes(picture, expected):
    roc_curves(picture, expected["multiclass"]["classes"], GROUPS)


@dataclass(frozen=True)
class Chart:
    case: str
    # Its name on the command line, and its tab in the window.
    panel: str
    tab: str
    # How the titles of the x and y axes start.
    axes: tuple
    check: Callable
    # Among the charts on its tab that have those axes.
    place: int = 0

    def __str__(self):
        return f"{self.case}-{self.panel}"

    def has_axes_of(self, picture):
        return picture.x.title.startswith(self.axes[0]) and picture.y.title.startswith(self.axes[1])


CHARTS = [
    Chart("risk", "roc", "ROC & PR", ROC_AXES, roc),
    Chart("several", "roc", "ROC & PR", ROC_AXES, roc),
    Chart("validation", "roc", "ROC & PR", ROC_AXES, roc),
    Chart("counts", "roc", "ROC & PR", ROC_AXES, roc_with_extras),
    Chart("risk", "pr", "ROC & PR", ("Sensitivity", "PPV"), precision_recall),
    Chart("counts", "pr", "ROC & PR", ("Sensitivity", "PPV"), precision_recall),
    Chart("risk", "dots", "ROC & PR", ("risk", "disease"), dots_by_class),
    Chart("validation", "dots", "ROC & PR", ("egfr", "disease"), dots_by_class),
    Chart("counts", "distribution", "ROC & PR", ("rating", "Count"), bars_by_class),
    Chart("risk", "metrics", "Metrics by cutoff", ("Cutoff: risk", "Value"), metrics),
    Chart("counts", "stability", "Metrics by cutoff", ("Cutoff chosen", "Resamples"), stability),
    Chart("risk", "calibration", "Calibration", ("Predicted", "Observed"), calibration),
    Chart("risk", "decision", "Decision", ("Threshold", "Net benefit"), decision),
    Chart("risk", "avoided", "Decision", ("Threshold", "Net interventions"), avoided),
    Chart("risk", "gains", "Gains", ("Proportion test positive", "Proportion of positives"), gains),
    Chart("risk", "lift", "Gains", ("Proportion test positive", "Lift"), lift),
    Chart("risk", "subgroups", "Subgroups", ROC_AXES, subgroups),
    Chart("risk", "forest", "Subgroups", ("AUC", "site"), forest),
    Chart("validation", "validation", "Validation", ROC_AXES, validation),
    Chart("classes", "classes", "Classes", ROC_AXES, classes, place=1),
]
