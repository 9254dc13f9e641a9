"""Some modules' rows alone, on one core: `python -m benchmarks.coverage auc`."""

import sys

from benchmarks.coverage import print_table

if __name__ == "__main__":
    print_table(sys.argv[1:], processes=1)
