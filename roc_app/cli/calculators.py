"""`roc-app plan` and `roc-app table`."""

import argparse
import json
from dataclasses import replace
from pathlib import Path

from roc_app.calculators import outputs
from roc_app.calculators.calculator import Calculator
from roc_app.calculators.messages import with_options
from roc_app.calculators.plans import PLANS
from roc_app.calculators.table import TABLE
from roc_app.cli.parser import JSON, add_options, given_in
from roc_app.command import terms
from roc_app.command.streams import notify, printing, show
from roc_app.core.kinds import Kind
from roc_app.core.options import Option
from roc_app.errors import InputError

OUT = Option[str]("out", Kind("PATH"), f"a figure or a report: {' '.join(outputs.EXTENSIONS)}")
_OUTPUT = (JSON, OUT, terms.OPTION, *outputs.OPTIONS)


def build_parser(calculator: Calculator) -> argparse.ArgumentParser:
    command = calculator.key if calculator is TABLE else f"plan {calculator.key}"
    parser = argparse.ArgumentParser(
        prog=f"roc-app {command}",
        usage="%(prog)s INPUTS [--json] [--out PATH]",
        description=calculator.about,
        epilog="A proportion may be given as 0.8 or as 80%. Options marked + are given twice.",
        allow_abbrev=False,
    )
    described = [
        replace(field, help=f"{field.help} (default {field.default})") if field.default else field
        for field in calculator.fields
    ]
    add_options(parser, {"inputs": described, "output": _OUTPUT})
    return parser


def _chosen_plan(words: list[str]) -> Calculator:
    parser = argparse.ArgumentParser(
        prog="roc-app plan", description="Sample size. Each plan has a --help of its own."
    )
    plans = parser.add_subparsers(dest="plan", required=True)
    for plan in PLANS.values():
        plans.add_parser(plan.key, help=plan.about)
    return PLANS[parser.parse_args(words[:1]).plan]


def run_calculator(command: str, words: list[str]) -> None:
    # It prints --help.
    with printing():
        calculator = TABLE if command == TABLE.key else _chosen_plan(words)
        inputs = words if calculator is TABLE else words[1:]
        parser = build_parser(calculator)
        given = given_in(parser, parser.parse_args(inputs), (*calculator.fields, *_OUTPUT))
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
