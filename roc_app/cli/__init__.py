"""`roc-app`: the window, or one of the commands that need none."""

import atexit
import gc
import sys
from collections.abc import Sequence

from roc_app import __version__

VERSION_LINE = f"ROC Workbench {__version__}"


def main(arguments: Sequence[str] | None = None) -> int:
    if arguments is None:
        spare_garbage_collections()
    # Imported only now, so that the import is spared them too.
    from roc_app.cli.running import run

    return run(list(sys.argv[1:] if arguments is None else arguments))


def spare_garbage_collections() -> None:
    """Starting and ending make next to no garbage, but searching for it takes a tenth of a run."""
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
