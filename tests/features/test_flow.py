"""The flow diagram's counts, against pandas, over seeded messy studies."""

import re
from itertools import combinations, pairwise

import numpy as np
import pandas as pd
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

import roc_app
from roc_app.core.charts.scene import Scene
from roc_app.core.figure_spec import FigureSpec
from roc_app.output import figure as figures
from tests.support import write

DESIGNS = ("plain", "counts", "clusters", "weights", "time", "readers")
SPLITS = ("none", "column", "file")
LONG_NAME = "high-sensitivity cardiac troponin T at presentation"
SCORES, CUTOFF, HORIZON = ("a", LONG_NAME, "c"), 0.5, 4


def messy_table(random, first_id):
    """Six rows for each patient: in a reader study, three readers in two modalities."""
    rows = 6 * int(random.integers(30, 45))
    place = np.arange(rows)
    ill = (random.random(rows // 6) < 0.45).repeat(6)
    table = pd.DataFrame(
        {
            "id": [f"Person{first_id + row}" for row in place],
            "patient": first_id + place // 6,
            "who": place % 3,
            "way": np.where(place % 6 < 3, "Aided", "Unaided"),
            "site": np.where(place // 6 % 3, "North", "South"),
            "ill": np.where(ill, "yes", "no"),
            "age": random.integers(10, 80, rows).astype(float),
            "n": random.integers(0, 6, rows),
            "w": random.uniform(1, 9, rows).round(2),
            "years": random.uniform(0.1, 9, rows).round(3),
        }
    )
    for score in SCORES:
        table[score] = (ill + random.normal(size=rows)).round(2)
    for column in ("ill", "age", "w", "years", *SCORES):
        table.loc[random.random(rows) < random.choice([0, 0.04, 0.1]), column] = None
    return table


class Messy:
    """A study, with the numbers that its boxes must show, in the order of `numbers`."""

    def __init__(self, seed, folder):
        random = np.random.default_rng(seed)
        self.design, self.split = DESIGNS[seed % 6], SPLITS[seed // 6 % 3]
        self.scores = SCORES[: random.integers(1, 4 if self.split == "none" else 3)]
        self.filters, self.is_complete = random.random(2) < (0.7, 0.3)
        self.tables = [messy_table(random, 1000), messy_table(random, 5000)]
        paths = [folder / "first.csv", folder / "second.csv"]
        for table, path in zip(self.tables, paths, strict=True):
            table.to_csv(path, index=False)
        choices = {
            "plain": {},
            "counts": {"weight": "n"},
            "clusters": {"cluster": "patient"},
            "weights": {"sampling_weight": "w"},
            "time": {"time": "years", "horizon": HORIZON},
            "readers": {"cluster": "patient", "reader": "who", "modality": "way"},
        }[self.design]
        choices |= {
            "none": {},
            "column": {"validate_rows": "site=South"},
            "file": {"validate_file": paths[1]},
        }[self.split]
        if self.filters:
            choices["where"] = "age >= 18"
        self.scene = scene_of(
            paths[0],
            score=list(self.scores),
            cutoff=dict.fromkeys(self.scores, CUTOFF),
            complete_rows=bool(self.is_complete),
            **choices,
        )

    def count(self, rows):
        return int(rows.n.sum()) if self.design == "counts" else len(rows)

    def expected(self):
        """For each branch: who is analyzed, and the outcomes of the positive and the negative."""
        first, second = (t[t.age >= 18] if self.filters else t for t in self.tables)
        samples = {
            "none": [first],
            "column": [first[first.site == "North"], first[first.site == "South"]],
            "file": [first, second],
        }[self.split]
        needed = ["ill", *{"weights": ["w"], "time": ["years"]}.get(self.design, [])]
        for sample in samples:
            sample = sample.dropna(subset=[*needed, *(self.scores if self.is_complete else ())])
            if self.design == "readers":
                sample = sample[sample.way == "Aided"]
            for score in self.scores:
                rows = sample.dropna(subset=score)
                results = rows[rows[score] >= CUTOFF], rows[rows[score] < CUTOFF]
                has_groups = self.design in ("clusters", "readers")
                size = [self.count(rows), *([rows.patient.nunique()] if has_groups else [])]
                yield size, [self.outcomes(result) for result in results]

    def outcomes(self, rows):
        ill = rows.ill == "yes"
        if self.design != "time":
            return [self.count(rows[ill]), self.count(rows[~ill])]
        ended = rows.years <= HORIZON
        return [sum(ill & ended), sum(~ended), sum(~ill & ended)]


def scene_of(path, **choices):
    choices = {"outcome": "ill", "cluster": "none", "resampling": "never"} | choices
    return Scene(roc_app.analyze(path, **choices)._findings)


def diagram_of(scene):
    return scene.chart_kinds["flow"].build(scene).diagram


def numbers(text):
    return [int(number.replace(",", "")) for number in re.findall(r"\d[\d,]*", text)]


def n_of(statement):
    return numbers(statement.count)[0]


def size_of(box):
    return n_of(box.heading) if box.heading else sum(map(n_of, box.details))


def arrived_at(box):
    """How many of those above it a box accounts for, as a reader would work that out."""
    words = box.heading.words if box.heading else ""
    kept = size_of(box)
    if re.search(r"(counted in|from) [\d,]+ rows?$", words):
        kept = numbers(words)[0]
    elif words.endswith("of another file"):
        kept -= numbers(words)[0]
    return kept + sum(map(size_of, box.side_boxes))


def assert_adds_up(box):
    for side_box in box.side_boxes:
        assert size_of(side_box) == sum(map(n_of, side_box.details))
    if box.children:
        arrived = list(map(arrived_at, box.children))
        if len(arrived) > 1 and is_analyzed(box.children[0]):
            assert set(arrived) == {size_of(box)}
        else:
            assert sum(arrived) == size_of(box)
    for child in box.children:
        assert_adds_up(child)


def is_analyzed(box):
    return box.heading is not None and box.heading.words.startswith("Analyzed for")


def boxes_of(diagram):
    return [box for root in diagram.roots for box in root.with_all_below()]


@pytest.mark.parametrize("seed", range(36))
def test_every_count_adds_up_and_is_that_of_the_data(seed, tmp_path):
    study = Messy(seed, tmp_path)
    diagram = diagram_of(study.scene)
    assert len(diagram.roots) == (2 if study.split == "file" else 1)
    for root, table in zip(diagram.roots, study.tables, strict=False):
        assert size_of(root) == len(table)
        assert_adds_up(root)
    shown = [
        (
            numbers(box.heading.count),
            [list(map(n_of, result.children[0].details)) for result in box.children],
        )
        for box in boxes_of(diagram)
        if is_analyzed(box)
    ]
    assert shown == list(study.expected())
    if study.filters:
        ages = study.tables[0].age
        reasons = {"Not meeting age ≥ 18": sum(ages < 18)}
        if ages.isna().any():
            reasons["Unknown whether age ≥ 18"] = ages.isna().sum()
        first = diagram.roots[0].children[0].side_boxes[0]
        assert {reason.words: n_of(reason) for reason in first.details} == reasons


def lines_of(scene):
    diagram = diagram_of(scene)
    for root in diagram.roots:
        assert_adds_up(root)
    return [text.strip() for text in diagram.texts]


def test_a_random_hold_out_of_a_table_of_counts_divides_its_people(tmp_path):
    path = write(tmp_path, "ill,s,n\nyes,2,60\nyes,1,20\nno,2,30\nno,1,90\nno,3,0\n,1,8\n")
    lines = lines_of(scene_of(path, score="s", weight="n", validate_share=0.5))
    assert "No count above 0 in “n” n = 1" in lines
    assert "People counted in 5 rows n = 208" in lines
    assert "Validation data n = 104" in lines
    assert lines.count("Analyzed for s n = 100") == 2


def test_a_reopened_project_has_the_same_diagram(tmp_path):
    path = write(tmp_path, visits(0, 20) + "Name20,,4\nChecked by Dr Jones,,\n")
    study = roc_app.analyze(path, outcome="ill", score="s", cluster="name", where="s > 0")
    study.save(tmp_path / "a.rocproj")
    path.unlink()
    reopened = roc_app.analyze(tmp_path / "a.rocproj")
    assert lines_of(Scene(reopened._findings)) == lines_of(Scene(study._findings))


def visits(first, last):
    rows = (
        f"Name{person},{'yes' if person % 2 else 'no'},{(7 * person + visit) % 11}\n"
        for person in range(first, last)
        for visit in range(2)
    )
    return "name,ill,s\n" + "".join(rows)


def test_appending_merging_and_joining_add_up_and_name_nobody(tmp_path):
    path = write(tmp_path, visits(0, 20) + ",yes,4\nChecked by Dr Jones,,\n")
    more = write(tmp_path, visits(20, 30) + "Checked by Dr Smith,,\n", "more.csv")
    ages = "name,age\n" + "".join(f"Name{person},{20 + person}\n" for person in range(27))
    scene = scene_of(
        path,
        score="age",
        append=more,
        one_row_per="name=first",
        join=write(tmp_path, ages, "ages.csv"),
        on="name",
        exclude="name=Name3,Name4",
        because="withdrew consent",
    )
    lines = lines_of(scene)
    assert lines[0] == "Rows in the file n = 42"
    for line in (
        "With 21 rows of another file n = 62 rows",
        "No id in “name” n = 1",
        "Combined from 60 rows n = 30 rows",
        "Withdrew consent n = 2",
        "Empty cell in “age” n = 3",
        "Analyzed for age n = 25",
    ):
        assert line in lines
    assert not re.search(r"Name\d|Jones|Smith", " ".join(lines))


def test_stacked_and_transposed_tables_start_from_their_own_rows(tmp_path):
    path = write(tmp_path, "sick,well\n5,1\n6,2\n7,5.5\n8,\n9,\n")
    study = roc_app.analyze(path, cases="sick", controls="well", resampling="never")
    assert lines_of(Scene(study._findings))[:2] == [
        "Rows in the file n = 5",
        "Values stacked from 5 rows n = 8",
    ]
    path = write(tmp_path, "id,A,B,C,D,E\nill,yes,no,yes,no,\ns,3,1,4,2,5\n")
    lines = lines_of(scene_of(path, score="s", transpose=True))
    assert lines[0] == "Rows in the transposed file n = 5"
    assert "Analyzed for s n = 4" in lines


def test_past_four_branches_only_the_selected_score_is_shown(tmp_path):
    messy_table(np.random.default_rng(0), 0).to_csv(tmp_path / "a.csv", index=False)
    whole = scene_of(tmp_path / "a.csv", score=list(SCORES), validate_rows="site=South").whole
    scene = Scene(whole, active=2)
    analyzed = [box.heading.words for box in boxes_of(diagram_of(scene)) if is_analyzed(box)]
    assert analyzed == ["Analyzed for c"] * 2
    assert scene.chart_kinds["flow"].caption(scene) == "Of the 3 scores, only c is shown."


@pytest.mark.parametrize(
    "size", [{"width_mm": 85}, {"width_mm": 175}, {"width_mm": 254, "height_mm": 143}], ids=str
)
@pytest.mark.parametrize("seed", [0, 8, 11, 16])
def test_boxes_fit_their_text_and_nothing_overlaps(seed, size, tmp_path, monkeypatch):
    seen = []

    def measure(figure: Figure, *_):
        FigureCanvasAgg(figure).draw()
        (axes,) = figure.axes
        boxes = [patch.get_window_extent() for patch in axes.patches if hasattr(patch, "get_width")]
        texts = [text.get_window_extent() for text in (*axes.texts, *figure.texts)]
        for box in boxes:
            assert figure.bbox.count_contains(box.corners()) == 4
            assert not any(box.overlaps(caption) for caption in texts[len(axes.texts) :])
        for first, second in combinations(boxes, 2):
            assert not first.overlaps(second)
        for text in texts[: len(axes.texts)]:
            assert sum(box.count_contains(text.corners()) == 4 for box in boxes) == 1
        for first, second in combinations(texts, 2):
            assert not first.padded(-0.5).overlaps(second.padded(-0.5))
        for line in axes.lines:
            for ends in pairwise(axes.transData.transform(line.get_xydata())):
                assert not any(box.padded(-0.5).overlaps(Bbox(ends)) for box in boxes)
        seen.append(len(boxes))

    monkeypatch.setattr(figures, "as_file", measure)
    scene = Messy(seed, tmp_path).scene
    figures.render_figure(scene, FigureSpec(panels=("flow",), **size), "png")
    assert seen == [len(boxes_of(diagram_of(scene)))]
