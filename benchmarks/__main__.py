"""Prints each part as a Markdown table."""

import argparse
import os
import platform
import tempfile
from importlib.metadata import version
from pathlib import Path

import psutil

from benchmarks import coverage, designs, features, growth, many, peers, reading, steps, window

PARTS = {
    "peers": peers.run,
    "reading": reading.run,
    "steps": steps.run,
    "window": window.run,
    "many": many.run,
    "features": features.run,
    "designs": designs.run_speed,
    "growth": growth.run,
    "coverage": coverage.run,
    "design-coverage": designs.run_coverage,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="run.py benchmark")
    parser.add_argument(
        "parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)} (default: all)"
    )
    chosen = parser.parse_args().parts or list(PARTS)
    if unknown := set(chosen) - set(PARTS):
        parser.error(f"there is no part {unknown.pop()}")
    memory = psutil.virtual_memory().total / 2**30
    libraries = ", ".join(
        f"{name} {version(name)}" for name in ("numpy", "pandas", "rapidstats", "scikit-learn")
    )
    print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, {memory:.0f} GiB.")
    if switched_off := os.environ.get("NPY_DISABLE_CPU_FEATURES"):
        print(f"Processor features switched off: {switched_off}.")
    print(f"Python {platform.python_version()}, {libraries}.")
    for part in chosen:
        with tempfile.TemporaryDirectory() as folder:
            PARTS[part](Path(folder))


if __name__ == "__main__":
    main()
