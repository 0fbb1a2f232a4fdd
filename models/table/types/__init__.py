"""The types of column. To add one, write its file and list it here."""

from ..raw import RawColumn
from .base import ColumnType
from .category import CategoryType, OrderedType
from .date import DateType
from .duration import DurationType
from .number import NumberType
from .options import OptionsType

# The first that recognises a column gets it.
TYPES: list[type[ColumnType]] = [
    OrderedType,
    DurationType,
    DateType,
    OptionsType,
    NumberType,
    CategoryType,
]


def recognise(raw: RawColumn) -> ColumnType:
    """Return the type of a training column, whose blanks have been emptied."""
    for candidate in TYPES:
        if raw.declared in ("", candidate.name):
            found = candidate.recognise(raw)
            if found:
                return found
    raise AssertionError("CategoryType takes any column")
