"""What a report says. It is short unless the user ticks sections, and holds no row-level data."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from roc_app import __version__
from roc_app.core import formats, wording
from roc_app.core.charts.scene import Scene
from roc_app.core.feature import Tab
from roc_app.core.figure_set import FigureSet
from roc_app.core.findings import Findings
from roc_app.core.report_contents import Contents
from roc_app.core.report_sections import is_chosen, sections_of
from roc_app.core.tables import ResultTable
from roc_app.output.document import Block, Document, Heading, Paragraph, Picture, texts_of
from roc_app.output.paper import Paper
from roc_app.output.report_figures import draw_figures
from roc_app.progress import Progress


def build_report(
    scene: Scene, figures: FigureSet, sections: Sequence[str], progress: Progress
) -> Document:
    """`sections` are the keys of those that it has in full."""
    names = dict(scene.names) | figures.score_names
    # A report always leads with the validation data.
    scene = replace(scene, look=replace(scene.look, development=False), names=tuple(names.items()))
    in_full = [tab for tab in sections_of(scene.whole) if is_chosen(tab, sections)]
    pictures = draw_figures(scene, figures, in_full, progress)
    scene = scene.renamed()
    findings = scene.findings
    paper = Paper(findings)
    leading_tables = paper.leading_tables
    opening: list[Block] = [
        *_finding(scene),
        *leading_tables[:1],
        *pictures.leading,
        Heading("Methods"),
        *map(Paragraph, paper.methods),
        Heading("Results"),
        *map(Paragraph, paper.results),
        *pictures.with_results,
        *leading_tables[1:],
    ]
    blocks = list(opening)
    for tab, tables in _tables_by_section(findings, in_full, opening).items():
        parts: list[Block] = [*tables, *pictures.by_section[tab]]
        if parts:
            blocks += [Heading(tab.title, 2), *parts]
    contents = _contents(leading_tables, blocks)
    blocks.append(Heading("Reporting"))
    for _, result in findings.results_once():
        blocks += result.appendix(paper.cite, contents)
    blocks.append(Heading("References"))
    blocks += [Paragraph(reference, small=True) for reference in paper.references]
    footer = f"ROC Workbench {__version__} · {formats.elide(scene.analysis.table.name, 60)}"
    return Document(figures.current.title or _title(scene), footer, blocks)


def _contents(leading_tables: list[ResultTable], blocks: list[Block]) -> Contents:
    return Contents(
        leading_tables,
        [block.title for block in blocks if isinstance(block, ResultTable)],
        [block.panels for block in blocks if isinstance(block, Picture)],
    )


def _title(scene: Scene) -> str:
    if headline := scene.findings.headline:
        return headline.title
    return wording.title(scene.analysis)


def _finding(scene: Scene) -> Iterator[Paragraph]:
    yield from map(Paragraph, scene.findings.first_page(scene.active))
    for notice in scene.findings.notices():
        if not notice.private:
            yield Paragraph(f"Note: {notice.text}", small=True)


def _tables_by_section(
    findings: Findings, in_full: list[Tab], other_blocks: list[Block]
) -> dict[Tab, list[ResultTable]]:
    """A section's key tables, or all of them. A table that the text names is always there."""
    asked_for = [feature.tab for feature, _ in findings.results_once() if feature.tab]
    of_page = sections_of(findings)
    tabs = [tab for tab in dict.fromkeys(of_page + asked_for) if tab in in_full + asked_for]
    every = {tab: _every_table(findings, tab) for tab in tabs}
    chosen = {
        tab: every[tab] if tab in in_full else findings.key_tables_on_tab(tab) for tab in tabs
    }
    shown = [table for tables in chosen.values() for table in tables]
    text = " ".join(texts_of([*other_blocks, *shown]))
    for tab in tabs:
        titles = {table.title for table in chosen[tab]}
        chosen[tab] += [
            table
            for table in every[tab]
            if table.title not in titles and _is_named(table, text, findings)
        ]
    return chosen


def _every_table(findings: Findings, tab: Tab) -> list[ResultTable]:
    tables = findings.tables_on_tab(tab)
    for index in range(len(findings.analysis.markers)):
        tables += findings.score_tables_on_tab(tab, index)
    return tables


def _is_named(table: ResultTable, text: str, findings: Findings) -> bool:
    """A sentence points to a table by its title in quotes, with or without the data's name."""
    endings = [wording.in_data(side.analysis) for side in findings.each_sample]
    return any(f"“{table.title.removesuffix(ending)}”" in text for ending in ("", *endings))
