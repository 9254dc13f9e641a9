"""The Methods and Results of a paper, with their references."""

from collections.abc import Iterable

from roc_app.core.feature import Topic
from roc_app.core.findings import Findings
from roc_app.core.references import Reference


class Paper:
    """References are numbered as they are first cited."""

    def __init__(self, findings: Findings) -> None:
        self._findings = findings
        self._cited: list[Reference] = []
        self.methods = _filled(self._methods_on(topic) for topic in Topic)
        self.results = _filled(text for side in findings.each_sample for text in _results(side))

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


def text_for_a_paper(findings: Findings) -> str:
    return Paper(findings).text


def _results(findings: Findings) -> list[str]:
    """Any overall result, a paragraph for each score, and then the other features' own."""
    results = [result for _, result in findings.results()]
    paragraphs = [
        _joined(sentence for result in results for sentence in result.score_sentences(index))
        for index in range(len(findings.analysis.markers))
    ]
    overall = [text for result in results if result.headline() for text in result.paragraphs()]
    further = [text for result in results if not result.headline() for text in result.paragraphs()]
    return overall + paragraphs + further


def _joined(sentences: Iterable[str]) -> str:
    return " ".join(_filled(sentences))


def _filled(texts: Iterable[str]) -> list[str]:
    return [text for text in texts if text]
