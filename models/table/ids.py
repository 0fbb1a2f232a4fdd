"""Find the columns that cannot help a prediction, or would only seem to."""

import re

import numpy as np

from .errors import Fault, Remedy, TableError
from .raw import RawColumn
from .types.base import ColumnType
from .types.category import UNREADABLE_DATES, CategoryType
from .types.date import are_compact_dates, are_foreign_dates

ID_NAME = re.compile(
    r"""
    (.*[\W_])? id | id [\W_].* | (?-i:.*[a-z]I[Dd])             # user_id, id_user, UserID
    | id (no|num|number|code)                                   # closed up, but not "idle"
    | (u|p|hh|case|study|child|student|employee|household) id   # nor "paid"
    | index | row [\W_]* (id|names?)? | unnamed:\ 0.* | \#      # as programs number their rows
    | (subject|participant|respondent|patient|person|customer|user) [\W_]* (id|no|number)?
    """,
    re.VERBOSE | re.IGNORECASE,
)
MIN_ROWS = 10  # among fewer, it is no surprise that all the cells differ
NEARLY_ALL = 0.9  # of the cells are different, so a new row's will almost surely be new too
MAX_CODES = 20  # a "product_id" with no more values than this is a category that can be learned

# Reasons to leave a column out.
EMPTY = "empty"
CONSTANT = "constant"
AN_ID = "an ID"
REPEATED_ID = "a repeated ID"
ROW_NUMBER = "a row number"


def identities(raw: RawColumn) -> int:
    """Count the different names or whole numbers. Fractions identify nothing."""
    numbers = raw.distinct_numbers
    if not raw.texts and (numbers != numbers.round()).any():
        return 0
    return raw.variety


def are_all_different(raw: RawColumn) -> bool:
    """Say whether a column has nearly as many identities as filled cells."""
    return identities(raw) >= max(MIN_ROWS, NEARLY_ALL * int(raw.is_filled.sum()))


def reason_to_leave_out(raw: RawColumn, column_type: ColumnType) -> str | None:
    """Say why a column of a file or a frame tells nothing about a new row, if that is plain."""
    if raw.variety == 1 and raw.is_filled.all():
        return CONSTANT
    if ID_NAME.fullmatch(raw.name) and are_all_different(raw):
        return AN_ID
    if isinstance(column_type, CategoryType) and not raw.declared and are_all_different(raw):
        return UNREADABLE_DATES if are_foreign_dates(raw) else "an ID or free text"
    return None


def file_reason(raw: RawColumn, lacks_heading: bool) -> str | None:
    """Find the further IDs that files come with, or ask. A frame holds what its owner chose."""
    if ID_NAME.fullmatch(raw.name):
        raw = raw.without_blanks()
        filled = np.count_nonzero(raw.is_filled)
        if identities(raw) <= min(MAX_CODES, filled / 2):
            return None
        return REPEATED_ID if raw.variety < filled else AN_ID

    is_distinct = not raw.texts and identities(raw) == len(raw) >= MIN_ROWS
    if not is_distinct or are_compact_dates(raw):
        return None
    lowest, highest = raw.distinct_numbers[[0, -1]]
    is_gapless = highest - lowest == len(raw) - 1
    if lacks_heading or (is_gapless and lowest in (0, 1)):
        return ROW_NUMBER
    steps = np.diff(raw.values)
    if is_gapless or (steps > 0).all() or (steps < 0).all():
        cause = f"column {raw.name!r} holds a sequence of whole numbers, as an ID does"
        remedies = [Remedy("drop", column=raw.name), Remedy("keep", column=raw.name)]
        raise TableError(Fault(cause, None, remedies))
    return None
