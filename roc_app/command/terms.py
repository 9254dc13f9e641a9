"""The option that chooses clinical or machine-learning terms."""

from roc_app.command.given import Given
from roc_app.core.kinds import OneOf
from roc_app.core.options import Option
from roc_app.stats.terms import TERMS, Terms

OPTION = Option[str](
    "terms",
    OneOf.words(*TERMS),
    "write sensitivity and PPV (clinical, the default), or recall and precision",
)


def given_or(terms: Terms, given: Given) -> Terms:
    return TERMS[OPTION.read(given[OPTION], None)] if OPTION in given else terms
