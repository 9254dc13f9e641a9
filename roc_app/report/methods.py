"""The methods paragraphs of a report: only the methods that were used, with their references."""

import numpy as np

from roc_app import __version__
from roc_app.analysis import wording
from roc_app.analysis.findings import WAITING, Findings
from roc_app.analysis.formats import short_percent
from roc_app.analysis.spec import Fixed
from roc_app.data.words import count_of

REFERENCES = {
    "delong": "DeLong ER, DeLong DM, Clarke-Pearson DL. Biometrics 1988;44:837-45.",
    "newcombe_auc": "Newcombe RG. Stat Med 2006;25:559-73.",
    "wilson": "Wilson EB. J Am Stat Assoc 1927;22:209-12.",
    "exact": "Clopper CJ, Pearson ES. Biometrika 1934;26:404-13.",
    "ratios": "Simel DL, Samsa GP, Matchar DB. J Clin Epidemiol 1991;44:763-70.",
    "koopman": "Koopman PAR. Biometrics 1984;40:513-7.",
    "newcombe": "Newcombe RG. Stat Med 1998;17:873-90.",
    "mercaldo": "Mercaldo ND, Lau KF, Zhou XH. Stat Med 2007;26:2170-83.",
    "youden": "Youden WJ. Cancer 1950;3:32-5.",
    "efron": "Efron B. J Am Stat Assoc 1983;78:316-31.",
    "mcclish": "McClish DK. Med Decis Making 1989;9:190-5.",
    "holm": "Holm S. Scand J Stat 1979;6:65-70.",
    "tango": "Tango T. Stat Med 1998;17:891-908.",
    "calibration": "Van Calster B, Nieboer D, Vergouwe Y, et al. J Clin Epidemiol 2016;74:167-76.",
    "vickers": "Vickers AJ, Elkin EB. Med Decis Making 2006;26:565-74.",
    "hand": "Hand DJ, Till RJ. Mach Learn 2001;45:171-86.",
    "stard": "Bossuyt PM, Reitsma JB, Bruns DE, et al. BMJ 2015;351:h5527.",
}

_BEYOND_LIMIT = {
    "extreme": "A result beyond a limit with no number entered as the most extreme measured value.",
    "omit": "Rows with a result beyond a limit with no number were left out of the model.",
}


class Methods:
    def __init__(self, findings: Findings) -> None:
        findings = findings.in_development
        self.findings, self.analysis, self.spec = findings, findings.analysis, findings.spec
        self.all_markers = [m for side in findings.each_sample for m in side.analysis.markers]
        self.cited: list[str] = []
        parts = (
            self._data(),
            self._model(),
            self._accuracy(),
            self._cutoffs(),
            self._comparisons(),
        )
        self.paragraphs = [
            " ".join(filter(None, sentences)) for sentences in parts if any(sentences)
        ]

    def cite(self, key: str) -> str:
        if key not in self.cited:
            self.cited.append(key)
        return f"[{self.cited.index(key) + 1}]"

    @property
    def references(self) -> list[str]:
        return [f"{number}. {REFERENCES[key]}" for number, key in enumerate(self.cited, 1)]

    def _data(self) -> list[str]:
        cohort, markers = self.analysis.cohort, self.analysis.markers
        directions = "; ".join(
            f"{m.name}: {'lower' if m.curve.lower else 'higher'}" for m in markers
        )
        limits = any(m.scale.labels and not m.scale.words for m in markers)
        return [
            f"Analyses were made with ROC Workbench {__version__}.",
            f"The positive class was {wording.positive_class(cohort)} and the negative class "
            f"{cohort.negative_name}.",
            f"The direction that means positive was set for each score ({directions}).",
            f"Each row stood for the number of people in “{self.spec.weight}”."
            if self.spec.weight
            else "",
            "Rows with a missing or indeterminate outcome or score were left out for that score, "
            "with no imputation."
            if any(marker.lost for marker in self.all_markers)
            else "No row had a missing or indeterminate outcome or score.",
            "Scores were picked after ranking every numeric column of these data by AUC; no "
            "interval or correction allows for that selection." * self.spec.screened,
            "Results reported as beyond a limit were ranked just past that limit." * limits,
        ]

    def _model(self) -> list[str]:
        if (model := self.analysis.model) is None:
            return []
        names = ", ".join(predictor.column for predictor in model.predictors)
        has_limits = any(np.isinf(column.values).any() for column in model.numeric_columns)
        judged = "In the development data, the model" if self.analysis.validation else "The model"
        return [
            f"The predictors ({names}) were combined by unpenalized logistic regression on the "
            "complete rows, with Wald intervals.",
            _BEYOND_LIMIT.get(self.spec.beyond_limit or "", "") if has_limits else "",
            f"{judged} was judged on predictions from stratified {model.folds}-fold "
            f"cross-validation (seed {self.spec.settings.seed})."
            if self.spec.cross_validate
            else f"{judged} was judged on the rows that it was fitted to, which is optimistic.",
            (
                "As it gives few different risks, each cross-validated one was moved to the "
                "nearest of those."
                if model.snapped and self.spec.cross_validate
                else ""
            ),
        ]

    def _accuracy(self) -> list[str]:
        settings, markers, cite = self.spec.settings, self.analysis.markers, self.cite
        scale = " formed on the logit scale" * (settings.auc_interval == "logit")
        sentences = [
            "The area under the empirical ROC curve (AUC) counts ties as one half; its "
            f"{short_percent(settings.level)} confidence interval (CI) is DeLong’s "
            f"{cite('delong')}{scale}."
        ]
        if any(marker.result.auc.method == "score" for marker in self.all_markers):
            sentences.append(
                "Where a class added no variance, it was widened to a score interval "
                f"{cite('newcombe_auc')}."
            )
        if not all(marker.result.lacks_negatives for marker in self.all_markers):
            sentences.append("The precision-recall curve is summarized by average precision.")
        if self.spec.partial:
            span = wording.span_in_words(self.spec.partial)
            sentences.append(
                f"The partial AUC over {span} is given raw and standardized {cite('mcclish')}."
            )
        if self.findings.why_missing(*markers) == WAITING:
            sentences.append(
                f"Other summaries of the curves have CIs from {settings.replicates:,} stratified "
                f"bootstrap resamples (seed {settings.seed}): the standard error on the logit "
                "scale for average precision, and percentiles otherwise (for heights of the ROC "
                "curve, widened to the binomial CI)."
            )
        name = "Wilson" if settings.proportion_interval == "wilson" else "Clopper-Pearson"
        sentences.append(
            f"Proportions have {name} CIs {cite(settings.proportion_interval)}, ratios log-method "
            f"CIs {cite('ratios')} (for likelihood ratios with an empty cell, score CIs "
            f"{cite('koopman')}), and measures that combine sensitivity and specificity "
            f"square-and-add CIs {cite('newcombe')}."
        )
        if settings.prevalence:
            sentences.append(
                "Predictive values, accuracy and the other measures that depend on it assume a "
                f"prevalence of {short_percent(settings.prevalence)}, with logit CIs for the "
                f"predictive values {cite('mercaldo')}."
            )
        if risks := " and ".join(marker.name for marker in markers if marker.certainty):
            sentences.append(
                f"Taken as predicted risk, {risks} was assessed for calibration "
                f"{cite('calibration')} (intercept with the slope fixed at 1, slope, and a "
                f"restricted cubic spline) and for net benefit {cite('vickers')}."
            )
        if self.analysis.classes:
            sentences.append(
                "Each class was set against the rest, and all pairs averaged after Hand and Till "
                f"{cite('hand')}."
            )
        return sentences

    def _cutoffs(self) -> list[str]:
        by_origin: dict[str, list[str]] = {}
        yes_no = []
        for index, (marker, score) in enumerate(
            zip(self.analysis.markers, self.spec.scores, strict=True)
        ):
            if self.analysis.has_no_cutoff(index):
                yes_no.append(wording.condition(marker, self.analysis.cutoffs[index].value))
                continue
            is_youden = not isinstance(score.cutoff, Fixed) and score.cutoff.key == "youden"
            origin = wording.origin(self.analysis, index) + (
                f" {self.cite('youden')}" if is_youden else ""
            )
            by_origin.setdefault(origin, []).append(marker.name)
        sentences = [
            f"For {', '.join(names)}, the cutoff was {origin}."
            for origin, names in by_origin.items()
        ]
        if yes_no:
            sentences.append(
                f"A yes/no test was taken as recorded, and was positive at {'; '.join(yes_no)}."
            )
        if any(map(self.findings.corrected, range(len(self.analysis.markers)))):
            sentences.append(
                "A cutoff chosen from the data is exploratory and optimistic, so the choice was "
                "repeated in each resample. Sensitivity and specificity were corrected by 0.632 "
                "times the mean gap between the drawn and the left-out rows, a variant of Efron’s "
                f"estimator {self.cite('efron')}."
            )
        if any(score.zones for score in self.spec.scores):
            sentences.append(
                "Further cutoffs, set by hand, divided the scores into zones, each with its own "
                "likelihood ratio."
            )
        if self.analysis.validation:
            sentences.append(
                f"The {'model and each ' if self.analysis.model else ''}cutoff "
                f"{'were' if self.analysis.model else 'was'} then applied unchanged to the "
                f"validation data: {wording.validation_source(self.analysis)}."
            )
        return sentences

    def _comparisons(self) -> list[str]:
        pairs, sentences = self.findings.pairs() or [], []
        if pairs:
            holm = (
                f", with Holm’s adjustment for {count_of(len(pairs), 'comparison')} "
                f"{self.cite('holm')}"
                if len(pairs) > 1
                else ""
            )
            sentences.append(
                "AUCs were compared by paired DeLong tests on the people who had both "
                f"scores{holm}; sensitivities and specificities by exact McNemar tests with score "
                f"CIs {self.cite('tango')}."
            )
            if self.spec.margin:
                sentences.append(f"The non-inferiority margin was {self.spec.margin:g} in AUC.")
        if self.spec.group:
            sentences.append(
                f"Subgroups by {self.spec.group} were described at the common cutoff, and their "
                "AUCs compared by unpaired DeLong tests (for three or more, with Holm’s "
                "adjustment, and overall by Cochran’s Q on the logit scale)."
            )
        return sentences
