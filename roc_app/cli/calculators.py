"""`roc-app plan` and `roc-app table`."""

import argparse
import json
from dataclasses import replace
from itertools import chain
from pathlib import Path

from roc_app.calculators import outputs
from roc_app.calculators.calculator import Calculator
from roc_app.calculators.messages import with_options
from roc_app.calculators.plans import PLANS
from roc_app.calculators.table import TABLE
from roc_app.cli.help import Example, examples_listing, new_parser, paragraph
from roc_app.cli.parser import JSON, Groups, add_group, given_in
from roc_app.command import terms
from roc_app.command.streams import notify, printing, show
from roc_app.core.kinds import Kind
from roc_app.core.options import Option
from roc_app.errors import InputError

OUT = Option[str](
    "out", Kind("PATH"), f"also save a figure or a report: {' '.join(outputs.EXTENSIONS)}"
)
_OUTPUT_GROUPS: Groups = {"output": (JSON, OUT, terms.OPTION), "the figure": outputs.OPTIONS}
# By the calculator's key. A plan's first example is also in the help of `roc-app plan`.
_EXAMPLES = {
    "table": (
        Example("Every measure, from the four counts", "table --tp 44 --fp 13 --fn 7 --tn 45"),
        Example(
            "The probability after the test, for a patient who had 10% before it",
            "table --tp 44 --fp 13 --fn 7 --tn 45 --pre-test 10%",
        ),
        Example("Save a report", "table --tp 44 --fp 13 --fn 7 --tn 45 --out table.docx"),
    ),
    "auc": (
        Example("An AUC of 0.75, with two controls for each case", "plan auc --auc 0.75 --ratio 2"),
        Example("The power that 60 people give", "plan auc --auc 0.75 --total 60"),
    ),
    "compare": (
        Example(
            "Two scores measured in the same people",
            "plan compare --auc 0.8 --auc 0.9 --correlation 0.4",
        ),
        Example("Each score in its own group", "plan compare --auc 0.8 --auc 0.9 --unpaired"),
    ),
    "precision": (
        Example("An AUC of 0.8, to within 0.05", "plan precision --auc 0.8 --half-width 0.05"),
        Example("The width that 200 people give", "plan precision --auc 0.8 --total 200"),
    ),
    "accuracy": (
        Example(
            "A sensitivity of 90%, to within 5 points, where 20% have the condition",
            "plan accuracy --sensitivity 90% --prevalence 20%",
        ),
        Example(
            "A specificity of 85%, allowing for 10% who drop out",
            "plan accuracy --specificity 85% --prevalence 20% --dropout 10%",
        ),
    ),
}


def build_parser(calculator: Calculator) -> argparse.ArgumentParser:
    parser = new_parser(
        calculator.key if calculator is TABLE else f"plan {calculator.key}",
        "INPUTS [--json] [--out PATH]",
        paragraph(f"{calculator.about} Give a proportion as 0.8 or as 80%."),
        examples_listing(_EXAMPLES[calculator.key]),
    )
    described = [
        replace(field, help=f"{field.help} (default {field.default})") if field.default else field
        for field in calculator.fields
    ]
    for title, options in {"inputs": described, **_OUTPUT_GROUPS}.items():
        add_group(parser, title, options)
    return parser


def _chosen_plan(words: list[str]) -> Calculator:
    parser = new_parser(
        "plan",
        "PLAN INPUTS",
        paragraph(
            "Work out how many people a study needs. For a plan's inputs, add --help: "
            "`roc-app plan auc --help`."
        ),
        examples_listing([_EXAMPLES[key][0] for key in PLANS]),
    )
    plans = parser.add_subparsers(title="plans", dest="plan", required=True)
    for plan in PLANS.values():
        plans.add_parser(plan.key, help=plan.about)
    return PLANS[parser.parse_args(words[:1]).plan]


def run_calculator(command: str, words: list[str]) -> None:
    # It prints --help.
    with printing():
        calculator = TABLE if command == TABLE.key else _chosen_plan(words)
        inputs = words if calculator is TABLE else words[1:]
        parser = build_parser(calculator)
        options = [*calculator.fields, *chain(*_OUTPUT_GROUPS.values())]
        given = given_in(parser, parser.parse_args(inputs), options)
    try:
        worked = calculator.work(given)
    except InputError as error:
        raise InputError(with_options(error)) from None
    if OUT in given:
        outputs.save(worked, Path(given[OUT][0]), given)
        notify(f"Saved {given[OUT][0]}.")
    if JSON in given:
        show(json.dumps(outputs.as_json(worked), indent=2, allow_nan=False))
    else:
        show(outputs.as_text(worked))
