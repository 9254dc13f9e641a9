"""The Methods and Results of a paper, with their references."""

from collections.abc import Iterable
from functools import cached_property

from roc_app.core import prose
from roc_app.core.analysis import Analysis
from roc_app.core.feature import Result, Topic
from roc_app.core.findings import Findings
from roc_app.core.references import Reference
from roc_app.core.tables import ResultTable
from roc_app.core.wording import MOST_NAMED

# These have paragraphs of their own in the Results, after that on the accuracy of each score.
_SET_APART = (Topic.RISKS, Topic.COMPARISONS, Topic.SUBGROUPS)


class Paper:
    """References are numbered as they are first cited."""

    def __init__(self, findings: Findings) -> None:
        self._findings = findings
        self._cited: list[Reference] = []
        self.methods = _filled(self._methods_on(topic) for topic in Topic)
        sides = findings.each_sample
        self.results = _filled(text for side in sides for text in self._results_of(side))

    @cached_property
    def leading_tables(self) -> list[ResultTable]:
        return self._findings.leading_tables()

    def cite(self, reference: Reference) -> str:
        if reference not in self._cited:
            self._cited.append(reference)
        return f"[{self._cited.index(reference) + 1}]"

    @property
    def references(self) -> list[str]:
        return [f"{number}. {reference}" for number, reference in enumerate(self._cited, 1)]

    @property
    def text(self) -> str:
        parts = ["Methods", *self.methods, "Results", *self.results, "References"]
        return "\n\n".join([*parts, "\n".join(self.references)])

    def _methods_on(self, topic: Topic) -> str:
        results = self._findings.results_once()
        on_topic = (result for feature, result in results if feature.topic is topic)
        return _joined(sentence for result in on_topic for sentence in result.methods(self.cite))

    def _results_of(self, findings: Findings) -> list[str]:
        """Any overall result, who was studied, the scores' accuracy, then each further topic."""
        analysis, results = findings.analysis, list(findings.results())
        overall = [result for _, result in results if result.headline()]
        paragraphs = [text for result in overall for text in result.paragraphs()]
        openings = (text for _, result in results for text in result.opening())
        paragraphs.append(prose.joined(analysis, openings))
        sections: dict[Topic | None, list[Result]] = {topic: [] for topic in (None, *_SET_APART)}
        for feature, result in results:
            if result not in overall:
                sections[feature.topic if feature.topic in _SET_APART else None].append(result)
        for topic, section in sections.items():
            paragraphs += _on_the_scores(analysis, section)
            if topic is None and len(analysis.markers) > MOST_NAMED:
                for table in self.leading_tables[:1]:
                    paragraphs[-1] += f" The table “{table.title}” gives each score."
            paragraphs += (text for result in section for text in result.paragraphs())
        return paragraphs


def text_for_a_paper(findings: Findings) -> str:
    return Paper(findings).text


def _on_the_scores(analysis: Analysis, results: list[Result]) -> list[str]:
    """A paragraph for each score, or one that sums up many."""
    if len(analysis.markers) > MOST_NAMED:
        return [prose.joined(analysis, (text for each in results for text in each.summary()))]
    return [
        prose.joined(analysis, (text for each in results for text in each.score_sentences(index)))
        for index in range(len(analysis.markers))
    ]


def _joined(sentences: Iterable[str]) -> str:
    return " ".join(_filled(sentences))


def _filled(texts: Iterable[str]) -> list[str]:
    return [text for text in texts if text]
