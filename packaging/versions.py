"""Runs the tests at one end of the versions that pyproject.toml allows, in a new environment.

python3.11 packaging/run.py versions lowest [ARGUMENTS]   each library at its lower bound
python3 packaging/run.py versions newest [ARGUMENTS]      the newest; start it with a new Python

The arguments are pytest's. The environment stays in .venv-lowest or .venv-newest.
"""

import re
import sys
import tomllib

from run import ON_EVERY_CORE, ROOT, pip_install, python_in, quietly, run

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]


def at_lower_bound(requirement: str) -> str:
    """Such as numpy==2.3, for numpy>=2.3,<3."""
    bound = re.match(r"([\w.-]+)>=([\d.]+)", requirement)
    if bound is None:
        sys.exit(f"Give {requirement} a lower bound in pyproject.toml.")
    return f"{bound[1]}=={bound[2]}"


def main() -> None:
    end, *arguments = sys.argv[1:] or [""]
    if end not in ("lowest", "newest"):
        sys.exit(__doc__)
    python_version = f"{sys.version_info.major}.{sys.version_info.minor}"
    pins = []
    if end == "lowest":
        oldest = PROJECT["requires-python"].removeprefix(">=")
        if python_version != oldest:
            sys.exit(f"Start this with Python {oldest}, the lowest that the app allows.")
        pins = [at_lower_bound(requirement) for requirement in PROJECT["dependencies"]]
    print(f"Installing the {end} versions, on Python {python_version}.", file=sys.stderr)
    folder = ROOT / f".venv-{end}"
    quietly(sys.executable, "-m", "venv", "--clear", folder)
    python = python_in(folder)
    pip_install(python, "--editable", f"{ROOT}[dev]", *pins)
    run(python, "-m", "pytest", *ON_EVERY_CORE, *arguments, cwd=ROOT)


if __name__ == "__main__":
    main()
