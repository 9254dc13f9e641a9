"""Seeded simulations: does each default 95% interval cover, and does the correction correct?"""

from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from pathlib import Path

from benchmarks.coverage import bias
from benchmarks.coverage.table import COLUMNS, Simulation
from benchmarks.measuring import heading, line

# The modules of this package that have SIMULATIONS, in the table's order.
MODULES = [
    "auc",
    "summaries",
    "differences",
    "fitted",
    "added_value",
    "screening",
    "risks",
    "decisions",
    "classes",
    "fixed_cutoffs",
    "chosen_cutoffs",
    "subgroups",
]


def print_table(modules: Sequence[str], processes: int | None = None) -> None:
    simulations = [
        simulation
        for module in modules
        for simulation in import_module(f"{__name__}.{module}").SIMULATIONS
    ]
    heading("Coverage of 95% intervals", COLUMNS)
    with ProcessPoolExecutor(processes) as pool:
        for rows in pool.map(Simulation.rows, simulations):
            for row in rows:
                line(*row)


def run(_folder: Path) -> None:
    print_table(MODULES)
    bias.run()
