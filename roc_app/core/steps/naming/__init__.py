"""Steps that say what things are called."""

from roc_app.core.steps.naming.columns import Rename, Unit
from roc_app.core.steps.naming.levels import RenameLevels
from roc_app.core.steps.naming.row_noun import RowNoun
from roc_app.core.steps.step import Step

STEPS: tuple[type[Step], ...] = (Rename, RenameLevels, Unit, RowNoun)
