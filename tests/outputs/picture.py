"""A chart as a reader sees it: pixels, and the places of its tick labels.

Values become pixels through those labels alone, and never through the app's own mapping.
"""

from dataclasses import dataclass

import numpy as np
from matplotlib.colors import rgb_to_hsv
from scipy import ndimage
from scipy.spatial import KDTree

HUES = {
    "blue": (0.54, 0.62),
    "orange": (0.02, 0.12),
    "green": (0.38, 0.49),
    "purple": (0.7, 0.8),
    "olive": (0.15, 0.25),
    "pink": (0.86, 0.925),
    "crimson": (0.93, 0.99),
}
# Those of the first three of each, and of the positive and the negative class.
SCORES, GROUPS = ("blue", "orange", "green"), ("purple", "olive", "pink")
CLASSES = ("crimson", "slate")
NEAR_PIXELS = 3
# Dashes, labels and other series hide some of a line, and its legend entry adds to it.
MOST = 0.8


@dataclass(frozen=True)
class Axis:
    title: str
    # Each label's distance from the left, or from the top.
    ticks: dict

    def fit(self):
        values = [float(label.replace("−", "-")) for label in self.ticks]
        line = np.polyfit(values, list(self.ticks.values()), 1)
        assert np.allclose(np.polyval(line, values), list(self.ticks.values()), atol=1.5), self
        return line

    def pixel(self, value):
        return np.polyval(self.fit(), value)


def has_colour(rgb, colour):
    hue, saturation, brightness = np.moveaxis(rgb_to_hsv(np.asarray(rgb) / 255), -1, 0)
    if colour == "black":
        return brightness < 0.45
    if colour == "grey or black":
        return (saturation < 0.45) & (brightness < 0.75)
    if colour == "pale blue":
        return (saturation > 0.08) & (HUES["blue"][0] < hue) & (hue < HUES["blue"][1])
    if colour == "slate":
        return (saturation > 0.12) & (saturation < 0.3) & (hue > 0.5) & (hue < 0.54)
    low, high = HUES[colour]
    return (
        (saturation > (0.3 if colour == "pink" else 0.45))
        & (brightness > 0.5)
        & (low < hue)
        & (hue < high)
    )


@dataclass(frozen=True)
class Picture:
    rgb: np.ndarray
    x: Axis
    y: Axis

    def place(self, x, y):
        assert self.x.fit()[0] > 0, "values must rise to the right"
        assert self.y.fit()[0] < 0, "values must rise upwards"
        return np.column_stack([self.x.pixel(x), self.y.pixel(y)])

    def ink(self, colour):
        """The centre of each pixel in this colour, as (across, down)."""
        return np.argwhere(has_colour(self.rgb, colour))[:, ::-1] + 0.5

    def assert_line(self, colour, x, y, under=()):
        """The line is there, but where those drawn over it hide it. Little else has its colour."""
        line, ink = _traced(self.place(x, y)), self.ink(colour)
        with_cover = np.concatenate([ink, *map(self.ink, under)])
        assert share_near(line, ink) > 0.5, f"the {colour} line is mostly hidden"
        assert share_near(line, with_cover) > MOST, f"the {colour} line is not where it should be"
        assert share_near(ink, line) > MOST, f"much {colour} lies off the line"

    def assert_solid_and_dashed(self, colour, solid, dashed):
        """Two lines of one colour, of which only the second has gaps."""
        lines, ink = [_traced(self.place(*line)) for line in (solid, dashed)], self.ink(colour)
        assert min(share_near(line, ink) for line in lines) > MOST
        assert share_near(ink, np.concatenate(lines)) > MOST
        of_solid, of_dashed = (np.mean(KDTree(ink).query(line)[0] < 1) for line in lines)
        assert of_solid > of_dashed + 0.05

    def assert_guide(self, x, y):
        """A thin line, perhaps dashed and partly under other marks, joins these points."""
        assert share_near(_traced(self.place(x, y)), self.ink("grey or black")) > 0.7

    def height_in_legend(self, colour, x, y):
        """Of the ink that is well clear of the line through these points."""
        ink = self.ink(colour)
        distances, _ = KDTree(_traced(self.place(x, y))).query(ink)
        return np.median(ink[distances > 3 * NEAR_PIXELS, 1])

    def assert_dot(self, colour, place):
        """A blob that is thicker than any line has its middle here."""
        depth = ndimage.distance_transform_edt(has_colour(self.rgb, colour))
        across, down = np.ravel(place).astype(int)
        around = depth[down - 1 : down + 2, across - 1 : across + 2]
        assert around.max() >= max(2, 0.7 * depth.max()), f"no {colour} dot at {place}"

    def assert_ring(self, colour, place):
        """A hollow dot: its middle is bare, with ink on every side."""
        offsets = self.ink(colour) - np.ravel(place)
        distances = np.hypot(*offsets.T)
        assert distances.min() > 1.5, f"the {colour} dot at {place} is not hollow"
        eighths = np.floor(np.arctan2(*offsets[distances < 8].T) / (np.pi / 4)) % 8
        assert len(set(eighths)) == 8, f"no {colour} ring at {place}"

    def assert_cutoff_line(self, value):
        """It is the longest black upright that is no axis."""
        first = int(min(self.x.ticks.values()))
        lengths = has_colour(self.rgb, "black")[:, first:].sum(axis=0)
        assert abs(first + lengths.argmax() + 0.5 - self.x.pixel(value)) <= 2


def share_near(points, others):
    distances, _ = KDTree(others).query(points)
    return np.mean(distances <= NEAR_PIXELS)


def _traced(corners):
    """A point at each pixel's length along a path."""
    along = np.append(0, np.hypot(*np.diff(corners, axis=0).T).cumsum())
    steps = np.arange(0, along[-1])
    return np.column_stack([np.interp(steps, along, coordinate) for coordinate in corners.T])
