"""What an art editor would send back, found from the extents of a figure's drawn artists."""

import re
from itertools import combinations
from unittest.mock import patch

import numpy as np
from matplotlib.legend import Legend

from roc_app.core.figure_edits import Kind
from roc_app.output import figure as drawing

# In pixels, at about 200 dpi. The box of a text has a little air around its letters.
SLACK = 1
BROKEN_INTERVAL = re.compile(r"\d\s\([−\d.]+(?:\nto |\sto\n|–\n)|\d\n\([−\d.]+(?:\sto|–)|AUC\n")


def review(scene, spec):
    """The faults, each as its kind and a detail, and the picture."""
    faults, printed = [], set()

    def look(figure, drawn):
        faults.extend(faults_of(figure))
        printed.update(one.part for one in drawn)
        return []

    with patch.object(drawing, "regions_of", look):
        preview = drawing.preview_figure(scene, spec, (int(8 * spec.width), 10_000))
    # Leaving a label out is no way to keep it clear. Only the labelled cutoffs may be fewer.
    for listed in preview.parts:
        is_needed = listed.part.kind is Kind.LABEL and "LABELLED_CUTOFFS" not in listed.part.name
        if is_needed and listed.part not in printed:
            faults.append(("label left out", f"{listed.panel}: {listed.title}"))
    return faults, preview.rgba


def faults_of(figure):
    texts = [(text.get_text(), text.get_window_extent().padded(-SLACK)) for text in _texts(figure)]
    for words, box in texts:
        if (box.min < 0).any() or (box.max > figure.bbox.max).any():
            yield "clipped", words
        if BROKEN_INTERVAL.search(words):
            yield "broken interval", words
    for (words, box), (other_words, other) in combinations(texts, 2):
        if box.overlaps(other):
            yield "text on text", f"{words} / {other_words}"
    legends = figure.findobj(Legend)
    # A flow diagram has no axes on show, and takes the figure's whole width.
    plots = [axes for axes in figure.axes if axes.axison]
    for axes in plots:
        covers = [(text.get_text(), text) for text in axes.texts]
        for words, artist in [*covers, *(("legend", legend) for legend in legends)]:
            if _covers_data(artist.get_window_extent().padded(-SLACK), axes):
                yield "on the data", words
        for title in (axes.get_xlabel(), axes.get_ylabel()):
            if "…" in title:
                yield "title cut short", title
    if plots:
        yield from _faults_of_the_grid(plots)
    yield from _faults_of_legends(legends, plots)


def _texts(figure):
    """Without the labels of ticks that are out of view."""
    texts = list(figure.texts)
    for legend in figure.findobj(Legend):
        texts += legend.get_texts()
    for axes in figure.axes:
        texts += axes.texts
        for axis in (axes.xaxis, axes.yaxis) if axes.axison else ():
            texts.append(axis.label)
            low, high = axis.get_view_interval()
            ticks = zip(axis.get_majorticklocs(), axis.get_majorticklabels(), strict=True)
            texts += [label for place, label in ticks if low <= place <= high]
    return [text for text in texts if text.get_text()]


def _covers_data(box, axes):
    if not box.overlaps(axes.bbox):
        return False
    for line in axes.lines:
        path = line.get_transform().transform_path(line.get_path())
        if line.get_linestyle() != "None":
            if len(path) > 1 and path.intersects_bbox(box, filled=False):
                return True
        elif box.padded(line.get_markersize() * axes.figure.dpi / 72 / 2).count_contains(
            path.vertices
        ):
            return True
    # Text can be read on a pale band, but not on a bar.
    bars = [
        path for area in axes.collections if area.get_alpha() > 0.5 for path in area.get_paths()
    ]
    return any(axes.transData.transform_path(path).intersects_bbox(box) for path in bars)


def _faults_of_the_grid(panels):
    boxes = np.array([axes.bbox.bounds for axes in panels])
    if np.ptp(boxes[:, 2:], axis=0).max() > 0.5:
        yield "unequal panels", str(boxes[:, 2:].round().tolist())
    for one, other in combinations(boxes, 2):
        # Two panels are in one row or column, or else clear of each other that way.
        offsets = np.abs(one[:2] - other[:2])
        if ((offsets > 0.5) & (offsets < one[2:])).any():
            yield "out of line", str(offsets.round().tolist())


def _faults_of_legends(legends, panels):
    boxes = [legend.get_window_extent() for legend in legends]
    if len({any(box.overlaps(axes.bbox) for axes in panels) for box in boxes}) > 1:
        yield "legends unalike", ""
    if any(one.overlaps(other) for one, other in combinations(boxes, 2)):
        yield "legend on legend", ""
    words = [tuple(text.get_text() for text in legend.get_texts()) for legend in legends]
    if len(set(words)) < len(words):
        yield "legend said twice", ""
