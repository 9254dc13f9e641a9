"""What the outputs say of three or more classes."""

from dataclasses import replace

import numpy as np

from roc_app.core import formats, prose, wording
from roc_app.core.feature import Cite, Data, Headline, Result, RowLabels, as_data
from roc_app.core.notices import Notice, Offer
from roc_app.core.tables import Cells, Number, ResultTable, number, size_cell
from roc_app.core.wording import in_text
from roc_app.errors import InputError
from roc_app.features.areas import average_precision
from roc_app.features.classes import methods
from roc_app.features.classes.judging import CLASSES, SAME_SCALE, JudgedClasses, judged_classes
from roc_app.features.classes.matrix import matrix_in_parts, whole_matrix
from roc_app.stats.estimate import Estimate
from roc_app.stats.measures import MEASURES
from roc_app.stats.multiclass.confusion import Confusion, highest

AVERAGES_PANEL, EACH_PANEL = "class-averages", "classes"
NO_COMMON_SCALE = (
    "The classes’ columns are not probabilities on one scale, so a row’s highest value means "
    "nothing, and there is no confusion matrix, accuracy or micro average."
)


class Classes(Result):
    def applies(self) -> bool:
        return bool(self.spec.get(CLASSES)) and not isinstance(judged_classes(self.findings), str)

    @property
    def classes(self) -> JudgedClasses:
        judged = judged_classes(self.findings)
        assert not isinstance(judged, str)
        markers = {self.analysis.shown(name): marker for name, marker in judged.markers.items()}
        if len(markers) < len(judged.markers):
            raise InputError("Two classes were given the same name. Give each its own.")
        return replace(judged, markers=markers)

    def prepare(self) -> None:
        # Under a study design each takes a pass over the rows, which the window must not wait for.
        for marker in self.classes.markers.values():
            _ = marker.curve.sizes, self.findings.status(marker)

    def notices(self) -> list[Notice]:
        found = []
        if isinstance(reason := judged_classes(self.findings.leading), str):
            found.append(
                Notice(f"The classes could not be judged in the validation data. {reason}")
            )
        if self.classes.confusion is None:
            offer = Offer.of_spec(
                "They share a scale, as logits do",
                lambda spec: SAME_SCALE.set_in(spec, True),
                SAME_SCALE.flag,
            )
            found.append(Notice(NO_COMMON_SCALE, (offer,)))
        return found

    def headline(self) -> Headline:
        classes, cohort = self.classes, self.analysis.cohort
        summary = f"Macro-averaged AUC {in_text(classes.macro.auc, self.settings)}"
        if classes.confusion:
            summary += f" and accuracy {self._percent(classes.confusion.accuracy)}"
        return Headline(
            f"Telling apart {len(classes.markers)} classes of {cohort.outcome}",
            f"{summary}{wording.in_data(self.analysis)}.",
            (AVERAGES_PANEL, EACH_PANEL),
        )

    def _percent(self, share: Estimate) -> str:
        return in_text(share, self.settings, formats.percent)

    # Tables

    def leading_tables(self) -> list[ResultTable]:
        sides = [side for side in map(Classes, self.findings.each_sample) if side.applies()]
        blocks = [
            (wording.data_heading(side.analysis) if side.analysis.data_name else "", side._rows())
            for side in sides
        ]
        notes = ["Each class is judged against the rest.", *self._notes()]
        if self.classes.confusion:
            notes.append(
                f"For the rates, each {self.row_noun.one} goes to its highest-scoring class."
            )
        return [ResultTable.of_blocks(self.headline().title, blocks, notes, key="main")]

    def _rows(self) -> list[Cells]:
        classes, rows = self.classes, list[Cells]()
        for position, (name, marker) in enumerate(classes.markers.items()):
            row: Cells = {"Class": name, **size_cell(*marker.curve.sizes)}
            row["AUC"] = Number(marker.result.auc, stacked=True)
            estimates = classes.confusion.by_class[position] if classes.confusion else {}
            for key, estimate in estimates.items():
                form = formats.of_measure(MEASURES[key])
                row[self.terms.say(MEASURES[key].heading)] = Number(estimate, form, stacked=True)
            rows.append(row)
        for name, average in classes.averages.items():
            rows.append({"Class": name, "AUC": Number(average.auc, stacked=True)})
        return rows

    def tables(self) -> list[ResultTable]:
        confusion = self.classes.confusion
        if confusion is None:
            return [self._overall(), self._areas()]
        return [self._overall(), *self._matrix(confusion), self._measures(confusion), self._areas()]

    def _notes(self) -> list[str]:
        notes = [wording.interval_note(self.analysis.cohort, self.settings)]
        if self.settings.prevalence is not None:
            notes.append("The classes have their prevalences in the data, not the assumed one.")
        return notes

    def _overall(self) -> ResultTable:
        classes, notes = self.classes, self._notes()
        cells: Cells = {
            f"{name} AUC": Number(average.auc) for name, average in classes.averages.items()
        }
        cells["Hand and Till’s AUC, over all pairs"] = Number(classes.hand_till)
        for name, average in classes.averages.items():
            cells[f"Average precision, {name.lower()}"] = Number(average.average_precision)
        if confusion := classes.confusion:
            cells["Accuracy"] = Number(confusion.accuracy, formats.percent)
            cells["Balanced accuracy"] = Number(confusion.balanced_accuracy, formats.percent)
            cells["Cohen’s kappa"] = Number(confusion.kappa)
        else:
            notes.append(NO_COMMON_SCALE)
        if classes.left_out:
            notes.append(
                f"{self.row_noun.counted(classes.left_out)} left out, for lack of one of these "
                "classes or of a probability."
            )
        title = f"Overall result for {self.analysis.cohort.outcome}"
        return ResultTable.of_columns(title, [("All classes", cells)], notes)

    def _matrix(self, confusion: Confusion) -> list[ResultTable]:
        rule = (
            f"Each {self.row_noun.one} goes to the class with its highest score, and a tie to the "
            "first of the tied classes in this table"
        )
        if confusion.tied:
            rule += f" ({self.person_noun.counted(confusion.tied)} tied)"
        title = wording.weighted(next(iter(self.classes.markers.values())), "Confusion matrix")
        return matrix_in_parts(title, self.classes, confusion, [f"{rule}."])

    def _measures(self, confusion: Confusion) -> ResultTable:
        rows: list[Cells] = []
        for name, estimates in zip(self.classes.markers, confusion.by_class, strict=True):
            cells: Cells = {"Class": name}
            for key, estimate in estimates.items():
                cells[self.terms.say(MEASURES[key].name)] = Number(
                    estimate, formats.of_measure(MEASURES[key])
                )
            rows.append(cells)
        return ResultTable.of_rows("Each class in the confusion matrix", rows, self._notes())

    def _areas(self) -> ResultTable:
        rows: list[Cells] = [
            {
                "Class": name,
                "Column": self.analysis.shown(marker.name),
                **size_cell(*marker.curve.sizes),
                "AUC": Number(marker.result.auc),
                "Average precision": Number(average_precision(self.findings, marker)),
                "Baseline": number(marker.curve.prevalence),
            }
            for name, marker in self.classes.markers.items()
        ]
        notes = [*self._notes(), "The baseline is the class’s prevalence: a guess’s precision."]
        title = f"Classes of {self.analysis.cohort.outcome}, each against the rest"
        return ResultTable.of_rows(title, rows, notes)

    def sheets(self) -> list[ResultTable]:
        if (confusion := self.classes.confusion) is None:
            return []
        title = ", ".join(filter(None, ("Confusion matrix", self.analysis.data_name)))
        return [whole_matrix(title, self.classes, confusion)]

    def row_labels(self) -> list[RowLabels]:
        if self.classes.confusion is None:
            return []
        scores = [marker.column.values for marker in self.classes.markers.values()]
        predicted, _ = highest(scores)
        for values in scores:
            predicted[np.isnan(values)] = -1
        return [RowLabels("Highest-scoring class", list(self.classes.markers), predicted)]

    # JSON

    def data(self) -> Data:
        classes = self.classes
        micro, confusion = classes.micro, classes.confusion
        each = [
            {
                "name": name,
                "column": marker.name,
                "rows": marker.curve.sizes[0],
                "auc": as_data(marker.result.auc),
                "average_precision": as_data(average_precision(self.findings, marker)),
                "baseline": marker.curve.prevalence,
            }
            for name, marker in classes.markers.items()
        ]
        data: Data = {
            "classes": each,
            "excluded": classes.left_out,
            "macro_auc": as_data(classes.macro.auc),
            "hand_till_auc": as_data(classes.hand_till),
            "macro_average_precision": as_data(classes.macro.average_precision),
        }
        if micro is None or confusion is None:
            return {"multiclass": data | {"confusion": None, "reason": NO_COMMON_SCALE}}
        for of_class, estimates in zip(each, confusion.by_class, strict=True):
            of_class |= {key: as_data(estimate) for key, estimate in estimates.items()}
        data |= {
            "micro_auc": as_data(micro.auc),
            "micro_average_precision": as_data(micro.average_precision),
            "confusion": confusion.matrix.tolist(),
            "tied": confusion.tied,
            "accuracy": as_data(confusion.accuracy),
            "balanced_accuracy": as_data(confusion.balanced_accuracy),
            "kappa": as_data(confusion.kappa),
        }
        return {"multiclass": data}

    # Sentences

    def methods(self, cite: Cite) -> list[str]:
        return methods.sentences(self.classes, self.analysis.cohort, self.settings, cite)

    def _who(self) -> str:
        classes = self.classes
        clause = (
            f"the {len(classes.markers)} classes of {self.analysis.cohort.outcome} were judged in "
            f"{self.person_noun.counted(classes.size)}"
        )
        if classes.left_out:
            clause += f", with {self.row_noun.counted(classes.left_out, 'more')} left out"
        return prose.sentence(self.analysis, clause)

    def paragraphs(self) -> list[str]:
        classes, settings = self.classes, self.settings
        aucs = f"The macro-averaged AUC was {in_text(classes.macro.auc, settings)}"
        if classes.micro:
            aucs += f", the micro-averaged AUC {in_text(classes.micro.auc, settings)}"
        ranked = sorted(classes.markers.items(), key=lambda pair: float(pair[1].result.auc))
        lowest, best = (
            f"{in_text(marker.result.auc, settings)} for {name}"
            for name, marker in (ranked[0], ranked[-1])
        )
        sentences = [
            self._who(),
            f"{aucs} and Hand and Till’s AUC {in_text(classes.hand_till, settings)}.",
            f"The classes’ AUCs ranged from {lowest} to {best}.",
            "The mean of their average precisions was "
            f"{in_text(classes.macro.average_precision, settings)}.",
        ]
        if confusion := classes.confusion:
            sentences.append(
                f"The highest-scoring class had an accuracy of {self._percent(confusion.accuracy)}"
                f", a balanced accuracy of {self._percent(confusion.balanced_accuracy)} and a "
                f"Cohen’s kappa of {in_text(confusion.kappa, settings)}."
            )
        return [" ".join(sentences)]

    def first_page(self, index: int) -> list[str]:
        classes = self.classes
        sentences = [
            wording.which_data(self.analysis),
            self._who(),
            f"The macro-averaged AUC is {in_text(classes.macro.auc, self.settings)}: that is how "
            "often, on average, a class’s score ranks a member above a non-member, where 0.5 is "
            "chance and 1 is perfect.",
        ]
        if confusion := classes.confusion:
            sentences.append(
                f"The highest-scoring class is right for {self._percent(confusion.accuracy)}."
            )
        return [" ".join(sentences).strip()]
