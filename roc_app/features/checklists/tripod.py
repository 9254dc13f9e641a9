"""The items of TRIPOD+AI that are about the analysis. The topics are in our own words."""

from roc_app.core.analysis import Analysis
from roc_app.features import calibration, imputation, model, preparation, rows, screening
from roc_app.features.checklists.items import (
    BEFORE_THE_FILE,
    IN_SUBGROUPS,
    METHODS,
    RESULTS,
    WHY_MISSING,
    Item,
    Places,
)
from roc_app.features.subgroups import GROUP

NOT_FITTED_HERE = "No model was fitted here, so the items on developing one are left out."
# The checklist asks for these only where a model is developed, or only where one is evaluated.
OF_DEVELOPMENT = ("9a", "12a", "12b", "12c", "15", "22")
OF_EVALUATION = ("12f", "12g", "20c", "24")


def tripod_items(analysis: Analysis, places: Places) -> list[Item]:
    spec = analysis.spec
    has_given_risk = any(
        marker.is_known_risk and not spec.is_model(marker.column.name)
        for marker in analysis.markers
    )
    left_out: list[str] = []
    if not spec.models:
        left_out += OF_DEVELOPMENT
    if not (has_given_risk or analysis.validation):
        left_out += OF_EVALUATION
    items = [*_of_methods(analysis, places, has_given_risk), *_of_results(analysis, places)]
    return [item for item in items if item.number not in left_out]


def _if_subgroups_are(kind: str, place: str, analysis: Analysis) -> list[str]:
    """Only the authors know what their subgroups stand for."""
    return [f"{place}, if the subgroups are {kind}"] if analysis.spec.get(GROUP) else []


def _of_methods(analysis: Analysis, places: Places, has_given_risk: bool) -> list[Item]:
    coefficients = places.tables(model.COEFFICIENTS)
    steps = [METHODS, places.tables(preparation.FEATURE)] if analysis.table.applied else []
    return [
        Item("7", "Preparing and checking the data", steps, "What was done before the data file"),
        Item(
            "9a",
            "Choice of predictors",
            [METHODS, places.tables(screening.IN_MODELS)],
            "Why these were considered",
        ),
        Item("10", "Sample size", for_authors="How it was chosen, and why it is enough"),
        Item(
            "11",
            "Handling of missing data",
            [METHODS, places.tables(rows.FEATURE, imputation.FEATURE)],
            WHY_MISSING,
        ),
        Item("12a", "Which data served to fit the model, and to judge it", [METHODS]),
        Item("12b", "The form in which each predictor entered", [METHODS, coefficients]),
        Item(
            "12c", "Kind of model, its fitting and internal validation", [METHODS], "Why this kind"
        ),
        Item(
            "12d",
            "Methods for differences between centres",
            _if_subgroups_are("centres", METHODS, analysis),
            "Whether there were several, and how they were compared",
        ),
        Item("12e", "Measures of performance", [METHODS], "Why these measures"),
        Item(
            "12f", "Methods of updating a model", for_authors="Any updating, or that none was done"
        ),
        Item(
            "12g",
            "How the predictions were calculated",
            [coefficients] if analysis.validation else [],
            "The formula or software behind the risks in the data file" if has_given_risk else "",
        ),
        Item(
            "13",
            "Correction for class imbalance",
            for_authors="The app makes none; any that was made before the data file",
        ),
        Item(
            "14",
            "Fairness",
            _if_subgroups_are("sociodemographic", METHODS, analysis),
            "Which groups matter, and what was done for them",
        ),
        Item("15", "The model’s output, and any cutoff", [METHODS], "The reason for the cutoff"),
        Item(
            "16",
            "How the evaluation and development data differ",
            for_authors="Differences in setting, eligibility, outcome and predictors",
        ),
    ]


def _of_results(analysis: Analysis, places: Places) -> list[Item]:
    to_flow = BEFORE_THE_FILE
    if analysis.cohort.timing:
        to_flow += "; the length of follow-up"
    return [
        Item(
            "20a",
            "Flow of participants",
            [RESULTS, places.figures("flow"), places.tables(preparation.FEATURE, rows.FEATURE)],
            to_flow,
        ),
        Item("20b", "Participants’ characteristics", for_authors="A table of them"),
        Item(
            "20c",
            "Participants compared with the development data",
            for_authors="The distribution of predictors and outcome in each",
        ),
        Item(
            "21",
            "Participants and events in each analysis",
            [RESULTS, places.tables(leading="main")],
        ),
        Item(
            "22",
            "The full model",
            [places.tables(model.COEFFICIENTS)],
            "Any limits on its use by others",
        ),
        Item(
            "23a",
            "Performance, with confidence intervals",
            [
                RESULTS,
                places.estimates(model.FEATURE, calibration.FEATURE, *IN_SUBGROUPS),
                places.figures("roc", "calibration", "decision", "forest", "subgroup-scores"),
            ],
            "" if analysis.spec.get(GROUP) else "Performance in any key subgroups",
        ),
        Item(
            "23b",
            "Differences in performance between centres",
            _if_subgroups_are("centres", RESULTS, analysis),
            "Any further comparison of centres",
        ),
        Item("24", "Results of updating a model", for_authors="The results, if one was updated"),
    ]
