"""A table of results as HTML, for notebooks."""

import html

from roc_app.core.tables import ResultTable
from roc_app.output.page_style import cell_text


def as_html(table: ResultTable) -> str:
    style = "padding: 2px 14px 2px 0; text-align: left; border-bottom: 1px solid lightgray;"
    rows = [_row(table.headings, f"{style} color: gray;")]
    for position, cells in enumerate(table.printed_rows):
        weight = " font-weight: bold;" if position in table.heading_rows else ""
        rows.append(_row([str(cell) for cell in cells], style + weight))
    notes = html.escape(" ".join(table.notes))
    return (
        f'<p style="margin: 0"><b>{html.escape(table.title)}</b></p>'
        f'<table cellspacing="0" style="border-collapse: collapse">{"".join(rows)}</table>'
        f'<p style="margin: 3px 0 10px 0; color: gray">{notes}</p>'
    )


def _row(texts: list[str], style: str) -> str:
    cells = (html.escape(cell_text(text)).replace("\n", "<br>") for text in texts)
    return "<tr>" + "".join(f'<td style="{style}">{cell}</td>' for cell in cells) + "</tr>"
