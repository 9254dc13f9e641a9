"""The sections that a report can have in full. They are those of the Results page."""

from collections.abc import Iterable, Sequence

from roc_app.core.feature import Feature, Part, Tab
from roc_app.core.findings import Findings

# In place of the sections' keys: every section, whichever the analysis comes to have.
EVERY_SECTION = "all"


def known_sections(features: Iterable[Feature]) -> list[Tab]:
    """The ranking of columns is none: it is about the table, and not about the scores."""
    return list(dict.fromkeys(f.tab for f in features if f.tab and f.needs_score))


def sections_of(findings: Findings) -> list[Tab]:
    """Those that apply, in their order."""
    sides = findings.each_sample
    known = known_sections(findings.features)
    applying = [tab for tab in known if any(side.on_tab(tab) for side in sides)]
    # An overall result comes before that of any one score.
    overall = [feature.tab for feature, result in findings.leading.results() if result.headline()]
    return sorted(applying, key=lambda tab: (list(Part).index(tab.part), tab not in overall))


def is_chosen(section: Tab, keys: Sequence[str]) -> bool:
    return section.key in keys or EVERY_SECTION in keys
