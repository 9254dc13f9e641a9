"""python3 packaging/run.py windows [STAGE]

With no stage, it runs them all:

set-up                  Wine, NSIS, and Windows' builds of Python and the locked packages
build                   the installer, into dist/
install                 installs, upgrades, uses and uninstalls it in a fresh prefix
test [ARGUMENTS]        the tests; takes the arguments of pytest

Everything else goes into .wine-lab, or the folder that ROC_WINE_LAB names.
"""

import os
import sys
import time
from collections.abc import Callable

from wine import checkout, installing, setting_up

STAGES: dict[str, Callable[..., None]] = {
    "set-up": setting_up.set_up,
    "build": checkout.build,
    "install": installing.try_installer,
    "test": checkout.test,
}


def main() -> None:
    chosen, arguments = sys.argv[1:2], sys.argv[2:]
    if not set(chosen) <= set(STAGES) or (arguments and chosen != ["test"]):
        sys.exit(__doc__)
    if os.geteuid() != 0:
        sys.exit("Run this as root: Wine runs in a Debian of its own, by way of chroot.")
    for stage in chosen or STAGES:
        print(f"== {stage}", flush=True)
        started = time.monotonic()
        STAGES[stage](*arguments)
        print(f"== {stage} passed in {(time.monotonic() - started) / 60:.1f} minutes", flush=True)


if __name__ == "__main__":
    main()
