"""The largest input that is read. Anything past it is refused before memory is spent."""

from roc_app.errors import InputError

MAX_ROWS = 60_000_000
MAX_COLUMNS = 100_000
MAX_CELLS = 1_000_000_000
MAX_FILE_BYTES = 8 * 10**9
MAX_UNPACKED_BYTES = 2 * 10**9
# A large archive that unpacks to more than this many times its size is taken for a bomb.
MAX_PACKING_RATIO = 100
ALWAYS_UNPACKED_BYTES = 200 * 10**6
MAX_ARCHIVE_LAYERS = 3
MAX_LEVELS = 1000


def check_shape(rows: int, columns: int) -> None:
    if rows > MAX_ROWS:
        raise InputError(
            f"It has more than the limit of {MAX_ROWS:,} rows. Count the rows for each outcome "
            "and score first, and use the counts as weights."
        )
    if columns > MAX_COLUMNS:
        raise InputError(
            f"It has more than the limit of {MAX_COLUMNS:,} columns. Split it into several files."
        )
    if rows * columns > MAX_CELLS:
        raise InputError(
            f"It has more than the limit of {MAX_CELLS:,} cells. Save only the columns you need."
        )


def check_bytes(size: int, limit: int, what: str) -> None:
    if size > limit:
        raise InputError(
            f"{what} {size / 1e9:.1f} GB, past the limit of {limit / 1e9:g} GB. "
            "Save only the columns you need."
        )
