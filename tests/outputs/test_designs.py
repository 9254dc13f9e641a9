"""Under each study design, every output says only what is true of that design."""

import csv
import io
import json
import re

import numpy as np
import pytest

from roc_app.cli.parser import parse
from roc_app.command.choices import open_with_choices
from roc_app.command.copying import as_arguments
from roc_app.core.charts.description import Area, Dots, Line
from roc_app.core.charts.scene import Scene
from roc_app.core.charts.thinning import rows_to_draw
from roc_app.core.findings import Findings
from roc_app.features import FEATURES
from roc_app.output.as_json import as_json
from roc_app.output.export import export
from roc_app.output.paper import text_for_a_paper
from roc_app.output.plain_text import as_text
from roc_app.stats.curve import build_curve
from roc_app.stats.design import Design
from roc_app.stats.resampling import NO_RESAMPLES
from tests.outputs import reading
from tests.outputs.snapshot import blocks_as_text
from tests.outputs.studies import (
    CUTOFF,
    ROWS,
    STUDIES,
    TABLE,
    ZONES,
    assert_fits,
    is_rounded,
)

OPTIONS = [
    "--bands --hull --partial-specificity 0.8 --at-specificity 0.9 --at-sensitivity 0.8 "
    "--margin 0.05 --other-tools --group site --rank --smooth",
    "--prevalence 0.1 --auc-interval wald --proportion-interval exact --rule low=cost=3 "
    "--partial-sensitivity 0.7 --reference risk --validate-rows site=South",
    "--rule low=sensitivity=0.7,confident --complete-rows",
]
# A reader study turns the other features down.
READER_OPTIONS = ["--margin 0.05 --group site", "--prevalence 0.1 --rule low=cost=3"]
RUNS = [
    (name, options)
    for name, study in STUDIES.items()
    for options in (READER_OPTIONS if study.has_readers else OPTIONS)
]
RUNS += [(name, "--fold part --adjust-for site") for name in ("clusters", "weights", "refusing")]


@pytest.fixture(params=STUDIES)
def study(request, monkeypatch):
    STUDIES[request.param].install(monkeypatch)
    return STUDIES[request.param]


def project_of(words):
    return open_with_choices(*parse("analyze", [str(word) for word in words]))[0]


@pytest.fixture
def analyze(study, tmp_path):
    return lambda options="": Findings.of(project_of(study.words(tmp_path, options)), FEATURES)


@pytest.fixture
def save(study, tmp_path):
    def save(extension, options=""):
        project = project_of(study.words(tmp_path, options)).with_analysis(report_sections=("all",))
        path = tmp_path / f"saved.{extension}"
        export(project, Findings.of(project, FEATURES), path)
        return path.read_bytes()

    return save


@pytest.mark.parametrize(("study", "options"), RUNS, indirect=["study"])
def test_every_option_in_words_data_and_charts(study, analyze, options):
    findings = analyze(options)
    notices = [notice.text for notice in findings.notices()]
    assert_fits("\n".join([as_text(findings), text_for_a_paper(findings), *notices]), study)
    json.dumps(as_json(findings), allow_nan=False)
    scene = Scene(findings.leading, 0)
    assert len(scene.chart_kinds) > 9
    for key, kind in scene.chart_kinds.items():
        for layer in [*kind.describe(scene).layers, *kind.marks(scene)]:
            if isinstance(layer, Area):
                assert np.isfinite([layer.x, layer.low, layer.high]).all(), key


def test_a_complete_score_is_never_called_missing(analyze):
    assert not [notice for notice in analyze().notices() if "“risk” is missing" in notice.text]


def test_sizes_are_observed_and_cells_are_weighted_in_the_json(study, analyze):
    marker = as_json(analyze())["markers"][0]
    assert (marker["positives"], marker["negatives"]) == study.sizes
    cutoff = marker["cutoff"]
    assert {cell: cutoff[cell] for cell in study.cells()} == pytest.approx(study.cells())
    assert cutoff.get("observed") == (study.cells(observed=True) if study.is_weighted else None)
    in_grey_zone = TABLE.risk.between(*ZONES, inclusive="left") & study.positive
    assert marker["zones"][1]["positives"] == pytest.approx(study.weights[in_grey_zone].sum())


def test_sizes_are_observed_and_cells_are_weighted_in_print(study, analyze):
    findings = analyze()
    tables = {table.title: table for table in findings.tables()}
    positives, negatives = study.sizes
    areas = {row[0]: row[1] for row in tables["Areas"].texts}
    assert areas["Positive / negative"] == f"{positives} / {negatives}"
    counted = f"For risk, results were available for {ROWS} \\w+, of \\w+ {positives} "
    if study.has_readers:
        counted = f"3 readers read {ROWS // 3} cases, of which {int(positives) // 3} "
    assert re.search(counted, text_for_a_paper(findings))

    (cross,) = [table for title, table in tables.items() if f"when risk ≥ {CUTOFF}" in title]
    printed = [text for row in cross.texts[:2] for text in row[1:3]]
    assert all(map(is_rounded, printed, study.cells().values())), printed
    assert ("weighted" in cross.headings[-1]) == study.is_weighted
    if study.is_weighted:
        assert (
            "TP {tp}, FP {fp}, FN {fn}, TN {tn}".format(**study.cells(observed=True))
            in cross.notes[0]
        )

    in_grey_zone = TABLE.risk.between(*ZONES, inclusive="left").to_numpy()
    grey = [study.weights[in_grey_zone & side] for side in (study.positive, ~study.positive)]
    zone = dict(
        zip(tables["Zones of risk"].headings, tables["Zones of risk"].texts[1], strict=True)
    )
    assert zone["Positive / negative"] == "{} / {}".format(*map(np.count_nonzero, grey))
    if study.is_weighted:
        assert all(map(is_rounded, zone["Weighted totals"].split(" / "), map(sum, grey)))

    ill = round(1000 * study.weights[study.positive].sum() / study.weights.sum())
    crowd = rf"Of 1,000 [^,]+, {ill} {'have' if study.has_time else 'are truly positive'}"
    assert re.search(crowd, as_text(findings))


def test_the_roc_table_keeps_every_digit_and_the_observed_counts(study, save):
    rows = list(csv.DictReader(io.StringIO(save("csv").decode("utf-8-sig"))))
    flagged = [row for row in rows[1:] if float(next(iter(row.values()))) >= CUTOFF][-1]
    for cell, total in study.cells().items():
        heading = f"{cell.upper()} (weighted)" if study.is_weighted else cell.upper()
        assert float(flagged[heading]) == pytest.approx(total, rel=1e-12)
        if study.is_weighted:
            assert int(flagged[f"{cell.upper()} (observed)"]) == study.cells(observed=True)[cell]


def test_the_workbook(study, save):
    blocks = reading.read_workbook(save("xlsx"))
    summary = blocks[blocks.index("# Summary") + 1].rows
    cells = [cell for row in summary for cell in row]
    assert_fits("\n".join(cell for cell in cells if isinstance(cell, str)), study)
    flagged = next(row[3] for row in summary if row[2] == "Test positive")
    assert flagged == pytest.approx(study.cells()["tp"], rel=1e-12)


def test_the_figure(study, save):
    *texts, caption = reading.read_figure(save("svg", "" if study.has_readers else "--bands"))
    assert_fits("\n".join([*texts, caption]), study)
    # A reader study counts its cases, each of which has three readings.
    sizes = [size // 3 if study.has_readers else size for size in study.sizes]
    assert re.findall(r"\(n = (\d+)", caption)[:2] == [str(size) for size in sizes]
    assert bool(re.search(r"n = \d+ (rows|cases)", caption)) == study.has_clusters
    assert ("weighted" in caption) == study.is_weighted
    assert (f"CI of the AUC: {Design.why_no_interval}" in caption) == study.refuses
    assert ("Band: not available" in texts) == study.refuses


# A report only lays out what the tests above have read, and is slow to draw.
@pytest.mark.parametrize("study", ["survey"], indirect=True)
def test_the_word_report(study, save):
    assert_fits(blocks_as_text(reading.read_word(save("docx"))), study)


@pytest.mark.parametrize("study", ["refusing"], indirect=True)
def test_the_pdf_report(study, save):
    assert_fits("\n".join(reading.read_pdf_pages(save("pdf", "--bands"))), study)


def test_the_copied_command_keeps_the_design(study, tmp_path):
    file, *_ = words = study.words(tmp_path)
    project = project_of(words)
    assert project_of([file, *as_arguments(project)]).spec.design == project.spec.design


def test_the_bars_of_the_distribution_are_weighted(study, analyze):
    scene = Scene(analyze(), 2)
    layers = scene.chart_kinds["distribution"].describe(scene).layers
    of_positives, _ = (layer for layer in layers if isinstance(layer, Area))
    cleared, flagged = np.asarray(of_positives.high)[1::4]
    weights = study.weights * study.positive
    assert flagged / cleared == pytest.approx(
        weights[TABLE.scan == 1].sum() / weights[TABLE.scan == 0].sum()
    )


@pytest.mark.parametrize("study", ["refusing"], indirect=True)
def test_what_a_design_refuses_is_missing_with_its_reason(study, analyze):
    findings = analyze("--bands --resampling always")
    low = as_json(findings)["markers"][1]
    assert low["roc_band"] == {"x": [], "low": [], "high": [], "reason": NO_RESAMPLES}
    assert low["average_precision"]["reason"] == NO_RESAMPLES
    assert low["auc"]["reason"] == low["cutoff"]["ppv"]["reason"] == Design.why_no_interval
    assert low["cutoff"]["corrected"]["sensitivity"]["reason"] == NO_RESAMPLES
    assert "interval" not in low["cutoff"]
    assert f"No 95% CI of the cutoff: {NO_RESAMPLES}" in as_text(findings)
    assert f"No confidence band: {NO_RESAMPLES}." in [notice.text for notice in findings.notices()]
    methods = text_for_a_paper(findings).partition("Results")[0]
    assert not re.search("bootstrap|each resample|square-and-add|paired tests", methods)
    scene = Scene(findings, 1)
    layers = scene.chart_kinds["stability"].describe(scene).layers
    assert not [layer for layer in layers if isinstance(layer, Line | Dots)]


@pytest.mark.parametrize("study", ["clusters"], indirect=True)
def test_a_confident_target_is_corrected_under_a_design(study, analyze):
    findings = analyze("--rule low=sensitivity=0.7,confident")
    assert "No 95% CI of the cutoff" not in as_text(findings)
    assert "corrected for optimism, sensitivity was" in text_for_a_paper(findings)


def test_a_long_curve_is_drawn_in_full_though_its_weights_add_up_to_one():
    class Weighted(Design):
        weights = np.random.default_rng(1).dirichlet(np.ones(20_000))

    random = np.random.default_rng(0)
    curve = build_curve(random.random(20_000) < 0.3, random.random(20_000), Weighted())
    assert np.diff(curve.tp[rows_to_draw(curve)]).max() < 0.003 * curve.positives
