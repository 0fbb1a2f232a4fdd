"""The types of column. To add one, write its file and list it here."""

from ..raw import RawColumn
from .base import ColumnType, Unused
from .category import CategoryType, OrderedType
from .date import DateType
from .duration import DurationType
from .number import NumberType
from .options import OptionsType
from .text import TextType

# The first that recognises a column gets it.
TYPES: list[type[ColumnType]] = [
    OrderedType,
    DurationType,
    DateType,
    OptionsType,
    TextType,
    NumberType,
    CategoryType,
]
TITLES = [NumberType.title, *(each.title for each in TYPES)]  # in the order of a file's summary


def recognise(raw: RawColumn) -> ColumnType:
    """Return the type of a training column, whose blanks have been emptied."""
    for candidate in TYPES:
        if raw.declared in ("", candidate.name):
            found = candidate.recognise(raw)
            if found:
                return found
    raise AssertionError("CategoryType takes any column")


def type_named(name: str) -> type[ColumnType]:
    """Return the type that a model file names."""
    by_name = {each.name: each for each in TYPES} | {Unused.name: Unused}
    return by_name[name]


def as_categories(raw: RawColumn) -> ColumnType:
    """Return the type that makes each spelling in a column a category."""
    return CategoryType.as_written(raw)


def as_numbers(unit: str = "") -> ColumnType:
    """Return the type for a column that must hold numbers, such as weights."""
    return NumberType(unit=unit)
