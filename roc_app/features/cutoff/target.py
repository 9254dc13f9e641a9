"""Whether a cutoff that was chosen for a target, such as 90% sensitivity, reaches it elsewhere."""

from collections.abc import Mapping
from dataclasses import dataclass

from roc_app.core import prose
from roc_app.core.findings import Findings
from roc_app.core.formats import percent, short_percent
from roc_app.core.tables import Number
from roc_app.core.wording import MOST_NAMED
from roc_app.data.words import in_a_row
from roc_app.stats.estimate import Estimate


@dataclass(frozen=True)
class Target:
    # The key of a measure.
    measure: str
    share: float

    @classmethod
    def of(cls, findings: Findings, index: int) -> "Target | None":
        development = findings.analysis.in_development
        optimum = development.cutoffs[index].optimum
        if optimum is None or not optimum.goal.rule.reached or not development.is_chosen(index):
            return None
        return cls(optimum.goal.key, optimum.goal.number)

    def is_missed_by(self, estimate: Estimate) -> bool:
        # 9 of 10 meets a target of 90%, however the division rounds.
        return estimate.value is not None and estimate.value < self.share - 1e-12

    def verdicts(
        self, findings: Findings, estimates: Mapping[str, Estimate], places: str
    ) -> list[str]:
        """`estimates` are by where each holds, and `places` is a plural for those.

        Only an interval that lies under the target shows that it was missed.
        """
        analysis, settings = findings.analysis, findings.analysis.spec.settings
        rate = findings.terms.of_rate(self.measure)
        measure = str(rate) if analysis.on_validation else f"apparent {rate}"
        target = f"the target of {short_percent(self.share)}"
        missed: dict[str, Number] = {}
        in_doubt: dict[str, Number] = {}
        unjudged: dict[str, Number] = {}
        for where, estimate in estimates.items():
            if not self.is_missed_by(estimate):
                continue
            if estimate.high is None:
                unjudged[where] = Number(estimate, percent)
            elif estimate.high < self.share:
                missed[where] = Number(estimate, percent)
            else:
                in_doubt[where] = Number(estimate, percent)
        if not (missed or in_doubt or unjudged):
            known = [where for where, each in estimates.items() if each.value is not None]
            where = in_a_row(known) if len(known) <= MOST_NAMED else f"in all {len(known)} {places}"
            clause = f"the estimate of {measure} reached {target} {where}"
            return [prose.sentence(analysis, clause)] if known else []
        sentences = []
        for numbers, verdict in (
            (missed, f"{measure} fell short of {target}"),
            (in_doubt, f"{measure} was under {target}, though not clearly so"),
            (unjudged, f"the estimate of {measure} was under {target}"),
        ):
            if len(numbers) > MOST_NAMED:
                verdict += f", in {len(numbers):,} of the {len(estimates):,} {places}"
            if numbers:
                clause = f"{verdict}: it {prose.across(numbers, settings)}"
                sentences.append(prose.sentence(analysis, clause))
        return sentences
