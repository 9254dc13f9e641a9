"""`roc-app self-test`: does an installed copy read, work out, draw and write all that it should?"""

import sys
import tempfile
from itertools import chain
from pathlib import Path

from roc_app.command.streams import printing
from roc_app.gui.app import start
from roc_app.gui.self_test.check import Check
from roc_app.gui.self_test.exports import export_checks
from roc_app.gui.self_test.reading import reading_checks
from roc_app.gui.self_test.studies import study_checks
from roc_app.gui.self_test.window import window_checks


def run_self_test() -> int:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        folder = Path(name)
        _app, window = start(None, {}, folder)
        # Qt hands an error in a slot to this hook, and not to the check that caused it.
        errors: list[BaseException] = []
        sys.excepthook = lambda _kind, error, _trace: errors.append(error)
        try:
            checks = chain(
                window_checks(window),
                reading_checks(folder),
                study_checks(folder),
                export_checks(folder),
            )
            results = [_passes(check) for check in checks]
        finally:
            sys.excepthook = sys.__excepthook__
            window.close_without_asking()
    for error in errors:
        _say(f"FAILED  {error!r}")
    failed = results.count(False) + len(errors)
    _say(f"{results.count(True)} passed, {failed} failed")
    return int(failed > 0)


def _passes(check: Check) -> bool:
    fault = check.fault()
    _say(f"FAILED  {check.name}: {fault}" if fault else f"ok  {check.name}")
    return not fault


def _say(line: str) -> None:
    # Unlike a command, this still runs where there is no console.
    with printing():
        print(line, flush=True)
