"""Where a report meets the analysis items of STARD 2015 and of TRIPOD+AI."""

from roc_app.core.feature import Cite
from roc_app.core.findings import Findings
from roc_app.core.references import STARD, TRIPOD_AI
from roc_app.core.report_contents import Contents
from roc_app.core.tables import ResultTable
from roc_app.features.checklists.items import Places, checklist
from roc_app.features.checklists.stard import stard_items
from roc_app.features.checklists.tripod import NOT_FITTED_HERE, tripod_items


def checklists(findings: Findings, contents: Contents, cite: Cite) -> list[ResultTable]:
    """STARD's for a test, and TRIPOD+AI's for a prediction model."""
    analysis, places = findings.analysis, Places(findings, contents)
    spec = analysis.spec
    predicts = [
        marker.is_known_risk or spec.is_model(marker.column.name) for marker in analysis.markers
    ]
    tables = []
    # A reader's judgement is a test, even where it is given as a probability.
    if spec.design.reader or not all(predicts):
        tables.append(checklist(f"STARD 2015 {cite(STARD)}", stard_items(analysis, places)))
    if spec.models or any(predicts):
        note = "" if spec.models else NOT_FITTED_HERE
        name = f"TRIPOD+AI {cite(TRIPOD_AI)}"
        tables.append(checklist(name, tripod_items(analysis, places), note))
    return tables
