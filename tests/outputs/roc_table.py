"""The check of a full ROC table, for the workbook, the CSV file and the window."""

import re

from tests.outputs.oracle.scores import point_table
from tests.outputs.oracle.values import Settings, agrees
from tests.outputs.proofreading import printed_number_agrees


def read_roc_table(reader, table, sample):
    headings, *rows = table.rows
    reader.read(headings[1:])
    headings = [re.sub(r" at .* prevalence", "", heading) for heading in headings]
    assert len(rows) == len(sample.cutoffs)
    settings = Settings(**reader.expected["settings"])
    youden = sample.tp / sample.positives - sample.fp / sample.negatives
    for number, (printed, *cells) in enumerate(rows):
        cutoff = sample.cutoff_at(number)
        if number == 0:
            assert printed == "nobody positive"
        elif cutoff.word or not isinstance(printed, str):
            assert agrees(cutoff, printed)
        else:
            assert printed_number_agrees(cutoff, printed.removesuffix("%"))
        facts = point_table(sample, cutoff.value, settings)
        if costs := reader.expected.get("costs"):
            misses = settings.prevalence * (1 - facts["sensitivity"])
            false_alarms = (1 - settings.prevalence) * (1 - facts["specificity"])
            facts["expected_cost"] = costs["fn"] * misses + costs["fp"] * false_alarms
        is_starred = any(str(cell).startswith("*") for cell in cells)
        assert is_starred == (number == youden.argmax())
        cells = [str(cell).removeprefix("* ") for cell in cells]
        reader.read_row(dict(zip(headings[1:], cells, strict=True)), facts)
