"""Each score against readers who have a column each."""

from roc_app.core.feature import Feature, Part, Tab, Topic
from roc_app.features.against_readers.columns import READER_CUTOFF, READER_SCORE, READERS_LOWER
from roc_app.features.against_readers.result import AgainstReaders

FEATURE = Feature(
    AgainstReaders,
    options=(READER_SCORE, READERS_LOWER, READER_CUTOFF),
    tab=Tab("against readers", "Against readers", Part.COMPARISONS, announces=True),
    topic=Topic.COMPARISONS,
    key_tables=1,
)

__all__ = ["FEATURE", "READER_SCORE"]
