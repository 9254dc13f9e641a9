"""The formulas that class the user's rows in a workbook, and the sheet of inputs that they read."""

import re
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from xlsxwriter.utility import xl_col_to_name

from roc_app.arrays import Floats, Ints
from roc_app.core.analysis import Analysis
from roc_app.core.fitting import Model
from roc_app.data.table import Column
from roc_app.output.comparable import SMALLEST, comparable_cutoff, comparable_scores
from roc_app.output.long_tables import FIRST_USER_COLUMN, LongTable, Prediction, predictions
from roc_app.output.sheet_cells import ROW, Formula
from roc_app.stats.curve import flags

INPUT_SHEET = "Prediction"
# The most by which rounding makes a spreadsheet's risk differ from the app's, as a share of it.
RISK_ROUNDING = 1e-9
# A longer sum would pass the 8,192 characters that a formula may have.
MOST_SUMMANDS = 200


class LivePrediction:
    def __init__(self, analysis: Analysis, rows: LongTable) -> None:
        self._analysis = analysis
        self._plain_rows = rows
        self._headings = list(rows.headings)
        # Each is (name, value, note).
        self._inputs: list[tuple[str, object, str | None]] = []
        # By position: columns that replace or follow those of the plain table.
        self._columns: dict[int, Callable[[Ints], Column]] = {}
        self.formulas: dict[int, Formula] = {}

        cohort = analysis.cohort
        self._classes = [_class_value(cohort.negative_name), _class_value(cohort.positive_name)]
        self._positive = self._add_input("Positive class", self._classes[1])
        self._negative = self._add_input("Negative class", self._classes[0])
        first_score = FIRST_USER_COLUMN + len(analysis.table.columns)
        for number, prediction in enumerate(predictions(analysis)):
            if not prediction.has_formula:
                continue
            position = first_score + 2 * number
            if prediction.model:
                self._add_risk(prediction.model, prediction, position)
            self._add_class(prediction, position)

    def inputs(self) -> LongTable:
        return LongTable.of_rows(INPUT_SHEET, ["Input", "Value", "Note"], self._inputs)

    def rows(self) -> LongTable:
        """A column with a formula holds what the formula gives."""

        def block(rows: Ints) -> list[Column]:
            columns = dict(enumerate(self._plain_rows.block(rows)))
            columns |= {position: make(rows) for position, make in self._columns.items()}
            return list(columns.values())

        return replace(self._plain_rows, headings=self._headings, block=block)

    def _add_input(self, name: str, value: object, note: str | None = None) -> str:
        """Returns the reference to its cell."""
        self._inputs.append((name, value, note))
        return f"{INPUT_SHEET}!$B${len(self._inputs) + 1}"

    def _add_column(self, heading: str, numbers: Floats) -> str:
        """Returns the reference to its cell, with ROW for the row's number."""
        position = len(self._headings)
        self._headings.append(heading)
        self._columns[position] = Column(numbers=numbers).take
        return _reference(position)

    def _add_formula(self, position: int, text: str) -> None:
        self.formulas[position] = Formula([text], np.broadcast_to(0, self._plain_rows.length))

    def _add_class(self, prediction: Prediction, score_position: int) -> None:
        curve = prediction.marker.curve

        def scores(rows: Ints) -> Column:
            values = prediction.values[rows]
            return Column(numbers=comparable_scores(values, prediction.cutoff, curve.lower))

        def classes(rows: Ints) -> Column:
            values = prediction.values[rows]
            chosen = np.where(np.isnan(values), 2, flags(values, prediction.cutoff, curve.lower))
            return Column.from_cells([*self._classes, None]).take(chosen)

        cutoff = self._add_input(
            prediction.marker.scale.heading(f"Cutoff: {prediction.name}"),
            comparable_cutoff(prediction.cutoff, curve.lower),
            _cutoff_note(prediction),
        )
        score = _reference(score_position)
        choice = f"IF({score}{curve.operator}{cutoff},{self._positive},{self._negative})"
        self._columns[score_position] = scores
        self._columns[score_position + 1] = classes
        self._add_formula(score_position + 1, f'IF(ISNUMBER({score}),{choice},"")')

    def _add_risk(self, model: Model, prediction: Prediction, position: int) -> None:
        are_several = len(self._analysis.models) > 1
        log_odds = self._add_log_odds(model, f" ({prediction.name})" if are_several else "")
        risk = f"1/(1+EXP(-MAX(-700,{log_odds})))"
        rows, risks = _risks_on_the_edge(prediction)
        exact_risks, which = np.unique(risks, return_inverse=True)
        results = [risk, *(_held_at(exact, risk) for exact in exact_risks.tolist())]
        chosen = np.zeros(self._plain_rows.length, int)
        chosen[rows] = which + 1
        variants = [f'IF(ISNUMBER({log_odds}),{result},"")' for result in results]
        self.formulas[position] = Formula(variants, chosen)

    def _add_log_odds(self, model: Model, of_model: str) -> str:
        """Adds a column for each term, and one for their sum. Returns the reference to that."""
        table = self._analysis.table
        note = "Risk = 1 / (1 + exp(−(intercept + Σ coefficient × term)))"
        summands = [self._add_input(f"Intercept{of_model}", model.intercept.value, note)]
        log_odds = np.full(len(table), model.intercept.value)
        coefficients = iter(model.coefficients.items())
        terms, factors = [], []
        for predictor in model.predictors:
            values = predictor.values(table)
            for expanded in predictor.expand(values):
                name, coefficient = next(coefficients)
                numbers = np.where(np.isfinite(values), expanded, np.nan)
                term = self._add_column(f"Term: {name}{of_model}", numbers)
                factor = self._add_input(f"Coefficient: {name}{of_model}", coefficient.value)
                terms.append(term)
                factors.append(factor)
                summands.append(f"{term}*{factor}")
                log_odds += numbers * (coefficient.value or 0)
        is_complete = f"COUNT({terms[0]}:{terms[-1]})={len(terms)}"
        if len(terms) > MOST_SUMMANDS:
            products = f"MMULT({terms[0]}:{terms[-1]},{factors[0]}:{factors[-1].partition('!')[2]})"
            summands = [summands[0], f"SUMPRODUCT({products})"]
        self._add_formula(len(self._headings), f'IF({is_complete},{"+".join(summands)},"")')
        return self._add_column(f"Log odds{of_model}", log_odds)


def _reference(position: int) -> str:
    return f"{xl_col_to_name(position)}{ROW}"


def _class_value(name: str) -> float | str:
    """Classes such as 1 and 0 are numbers, so that they equal the cells of the outcome."""
    return float(name) if re.fullmatch(r"0|-?[1-9][0-9]{0,14}", name) else name


def _cutoff_note(prediction: Prediction) -> str:
    marker = prediction.marker
    side = "at most" if marker.curve.lower else "at least"
    many = marker.cohort.row_noun.many
    note = f"Positive when the score is {side} this. Change it to class the {many} again."
    if not marker.scale.words:
        return note
    meanings = ", ".join(f"{rank:g} = {word}" for rank, word in marker.scale.labels.items())
    return f"{note} {meanings}"


def _tolerance(risk: float) -> float:
    return abs(risk) * RISK_ROUNDING + SMALLEST


def _held_at(exact: float, formula: str) -> str:
    """Rounding must not decide the class, so the app's risk stands while the two agree."""
    # It has every digit, as has the cutoff, which it may have to equal.
    digits = repr(exact).upper()
    return f"IF(ABS({formula}-{digits})<{_tolerance(exact):.1E},{digits},{formula})"


def _risks_on_the_edge(prediction: Prediction) -> tuple[Ints, Floats]:
    """The rows whose risks rounding could carry across the cutoff, and those risks."""
    cutoff = prediction.cutoff
    if cutoff is None:
        return np.empty(0, int), np.empty(0)
    rows = np.flatnonzero(np.abs(prediction.values - cutoff) <= _tolerance(cutoff))
    return rows, comparable_scores(prediction.values[rows], cutoff, prediction.marker.curve.lower)
