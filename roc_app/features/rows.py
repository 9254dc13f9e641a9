"""Which rows were used, and why the others were left out."""

from roc_app import __version__
from roc_app.core import wording
from roc_app.core.cohort import Cohort
from roc_app.core.feature import Cite, Feature, Part, Result, Samples, Tab, Topic
from roc_app.core.formats import left_to_right
from roc_app.core.models import numeric_columns
from roc_app.core.tables import Cell, ResultTable, count
from roc_app.data.cells.meanings import STAND_INS, Meaning
from roc_app.data.scores import ScoreColumn
from roc_app.data.words import ROW, in_a_row, level_key, quoted


class Rows(Result):
    def tables(self) -> list[ResultTable]:
        rows: list[list[Cell]] = []
        for side in self.findings.each_sample:
            data_name = side.analysis.data_name
            for marker in side.analysis.markers:
                name = f"{marker.name} ({data_name})" if data_name else marker.name
                why = "\n".join(wording.accounting(marker))
                rows.append([name, count(marker.used), count(marker.excluded), why])
        table = self.analysis.table
        # The table Steps says these.
        of_steps = {text for step in table.applied for text in (step.sentence, *step.details)}
        how_read = ". ".join(text for text in table.description if text not in of_steps) + "."
        headings = ["Score", "Used", "Left out", "Why"]
        return [ResultTable(self.row_noun.title, headings, rows, [how_read])]

    def methods(self, cite: Cite) -> list[str]:
        cohort, markers = self.analysis.cohort, self.analysis.markers
        sentences = [
            f"Analyses were made with ROC Workbench {__version__}.",
            wording.class_definition(cohort),
            self._directions(),
        ]
        if self.spec.weight:
            people = self.person_noun.many
            sentences.append(f"Each row stood for the number of {people} in “{self.spec.weight}”.")
        noun = self.row_noun
        has_lost = any(marker.has_gaps for marker in self.analysis.all_markers)
        imputes = bool(self.analysis.models) and self.spec.modelling.impute
        no_imputation = "" if imputes else ", with no imputation"
        if has_lost and self.spec.complete_rows:
            complete_case = "" if imputes else " (a complete-case analysis)"
            sentences.append(
                f"{noun.title} with a missing or indeterminate outcome, or any such score, were "
                f"left out for every score{complete_case}{no_imputation}."
            )
        elif has_lost:
            sentences.append(
                f"{noun.title} with a missing or indeterminate outcome or score were left out"
                f"{' for that score' if len(markers) > 1 else ''}{no_imputation}."
            )
        elif self.analysis.table.removed:
            sentences.append(
                f"No remaining {noun.one} had a missing or indeterminate outcome or score."
            )
        else:
            sentences.append(f"No {noun.one} had a missing or indeterminate outcome or score.")
        if any(_has_limits(marker.column) for marker in markers):
            sentences.append("Results reported as beyond a limit were ranked just past that limit.")
        return sentences + self._placed_words()

    def _directions(self) -> str:
        """A model's risk has only one direction, and a yes/no test has its own sentence."""
        names: dict[str, list[str]] = {}
        for index, marker in enumerate(self.analysis.markers):
            is_model = self.spec.is_model(marker.column.name)
            if not (is_model or self.analysis.has_no_cutoff(index)):
                names.setdefault(marker.direction, []).append(left_to_right(marker.name_in("")))
        lists = {direction: in_a_row(of_direction) for direction, of_direction in names.items()}
        for direction, of_direction in names.items():
            if wording.MOST_NAMED < len(of_direction) == len(self.analysis.markers):
                lists[direction] = "every score"
        parts = [f"{direction} values of {scores}" for direction, scores in lists.items()]
        if not parts:
            return ""
        return f"{wording.capital(' and '.join(parts))} were taken to point to the positive class."

    def _placed_words(self) -> list[str]:
        columns = [marker.column for marker in self.analysis.all_markers]
        columns += numeric_columns(self.analysis.models)
        # One spelling of each word, by the column and the side.
        placed: dict[tuple[str, Meaning], dict[str, str]] = {}
        for column in columns:
            for word, side in column.placed.items():
                placed.setdefault((column.name, side), {}).setdefault(level_key(word), word)
        return [
            f"Results of {name} reported as {quoted(words.values())} were taken to lie "
            f"{side.value} every measured value."
            for (name, side), words in placed.items()
        ]


def left_out_in_preparing(cohort: Cohort) -> str:
    """A clause on the rows that went before any outcome or score was looked at. Empty for none."""
    in_all = len(cohort.table.set_aside) + sum(rows for _, rows in cohort.removed)
    if not in_all:
        return ""
    early = sum(rows for why, rows in cohort.removed if why in cohort.reasons_before_regrouping)
    if not early:
        verb = "was" if in_all == 1 else "were"
        return f"{in_all:,} of the file’s {cohort.excluded_noun.many} {verb} left out"
    early += len(cohort.table.set_aside)
    text = f"{ROW.counted(early)} {'was' if early == 1 else 'were'} left out before reshaping"
    late = in_all - early
    return f"{text}, and {cohort.row_noun.counted(late)} after it" if late else text


def _has_limits(column: ScoreColumn) -> bool:
    """Limits that the cells state themselves, such as <0.1."""
    placed = {STAND_INS[side] for side in column.placed.values()}
    return not column.scale.words and bool(column.scale.labels.keys() - placed)


DATA_TAB = Tab("data used", "Data used", Part.REPORTING)
FEATURE = Feature(Rows, tab=DATA_TAB, topic=Topic.DATA, samples=Samples.BOTH, key_tables=1)
