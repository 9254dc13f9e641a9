"""Every table of results, in the order in which a reader wants them."""

from collections.abc import Iterator

from roc_app.analysis import comparison_sheets, model_sheets, sheets
from roc_app.analysis.findings import Findings
from roc_app.analysis.sheets import Sheet


def all_sheets(findings: Findings) -> Iterator[Sheet]:
    scores = range(len(findings.analysis.markers))
    yield from sheets.accounting(findings)
    for index in scores:
        yield from sheets.validation(findings, index)
    for side in findings.each_sample:
        yield from sheets.areas(side)
        if not side.analysis.on_validation:
            yield from model_sheets.model(side)
        for index in scores:
            yield from sheets.at_cutoff(side, index)
            yield from sheets.zones(side, index)
            yield from comparison_sheets.subgroups(side, index)
        yield from comparison_sheets.comparisons(side)
        yield from model_sheets.calibration(side)
        yield from model_sheets.classes(side)
