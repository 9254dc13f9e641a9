"""The convex hull of the ROC curve: the best that any mix of a score's cutoffs can do."""

from roc_app.arrays import Ints
from roc_app.core.charts.curves import roc_points
from roc_app.core.charts.description import Chart, Layer, LegendEntry, Line, Plane
from roc_app.core.charts.scene import Scene
from roc_app.core.feature import Cite, Data, Feature, Result
from roc_app.core.kinds import Switch
from roc_app.core.marker import Marker
from roc_app.core.options import Option
from roc_app.core.tables import Cells, Number, ResultTable, number
from roc_app.features.areas import AREAS_TAB, areas_table
from roc_app.stats.areas import roc_area
from roc_app.stats.curve import Curve
from roc_app.stats.cutoff import Cutoff
from roc_app.stats.estimate import Estimate

HULL = Option[bool](
    "hull",
    Switch(),
    "draw the convex hull of the ROC curve, and give its area",
    label="Convex hull of the curve",
)
NO_INTERVAL = "The convex hull is fitted to these data, so its area is optimistic and has no CI."


def hull_rows(curve: Curve) -> Ints:
    """The rows at the hull's corners. Between two, the next lies highest over their line."""
    rows = curve.corner_rows
    x, y = curve.fp[rows].astype(float), curve.tp[rows].astype(float)
    corners, stretches = [0, len(rows) - 1], [(0, len(rows) - 1)]
    while stretches:
        first, last = stretches.pop()
        across, up = x[first:last] - x[first], y[first:last] - y[first]
        heights = up * (x[last] - x[first]) - across * (y[last] - y[first])
        if heights.max() > 0:
            corner = first + int(heights.argmax())
            corners.append(corner)
            stretches += [(first, corner), (corner, last)]
    return rows.take(sorted(corners))


class Hull(Result):
    def applies(self) -> bool:
        return self.spec.get(HULL)

    def rows(self, marker: Marker) -> Ints | None:
        return self.findings.later("Convex hull", hull_rows, marker.curve)

    def area(self, marker: Marker) -> float | None:
        if (rows := self.rows(marker)) is None:
            return None
        return float(roc_area(marker.curve.tp[rows], marker.curve.fp[rows]))

    def tables(self) -> list[ResultTable]:
        return [areas_table(self.analysis, self._cells, NO_INTERVAL)]

    def _cells(self, marker: Marker) -> Cells:
        area = self.area(marker)
        return {"Area under the hull": number(area)} if area else {}

    def marker_data(self, marker: Marker, cutoff: Cutoff) -> Data:
        return {"hull_area": self.area(marker)}

    def methods(self, cite: Cite) -> list[str]:
        return ["The upper convex hull of the ROC curve was also drawn, and its area given."]

    def key_estimates(self, index: int) -> dict[str, Number]:
        area = self.area(self.analysis.markers[index])
        return {"the area under the convex hull, which is optimistic,": number(area)}

    def layers(self, chart: Chart, scene: Scene) -> list[Layer]:
        lines: list[Layer] = []
        for curve in chart.curves if chart.plane is Plane.ROC else ():
            marker = curve.marker
            if (rows := self.rows(marker)) is not None:
                # With several curves, the Areas table has the numbers and the legend stays short.
                label = LegendEntry("Convex hull", "area", Estimate(self.area(marker)))
                label_if_alone = label if len(chart.markers) == 1 else None
                x, y = roc_points(marker, rows)
                lines.append(Line(x, y, curve.ink, width=0.7, label=label_if_alone))
        return lines


FEATURE = Feature(Hull, options=(HULL,), tab=AREAS_TAB, key_tables=1)
