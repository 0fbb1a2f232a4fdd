"""Find the columns that cannot help a prediction, or would only seem to."""

import re

import numpy as np

from .errors import Fault, Remedy, TableError
from .raw import MIN_DIFFERENT, RawColumn
from .types import recognise
from .types.base import ColumnType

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
MAX_CODES = 20  # a "product_id" with no more values than this is a category that can be learned

# Reasons to leave a column out.
EMPTY = "empty"
CONSTANT = "constant"
AN_ID = "an ID"
REPEATED_ID = "a repeated ID"
ROW_NUMBER = "a row number"


def reason_to_leave_out(raw: RawColumn, column_type: ColumnType) -> str | None:
    """Say why a column of a file or a frame tells nothing about a new row, if that is plain."""
    if raw.variety == 1 and raw.is_filled.all():
        return CONSTANT
    if ID_NAME.fullmatch(raw.name) and raw.are_all_different:
        return AN_ID
    return column_type.reason_to_leave_out(raw)


def file_reason(raw: RawColumn, lacks_heading: bool) -> str | None:
    """Find row numbers and repeated IDs in a file, or ask. In a frame, the user drops these."""
    if ID_NAME.fullmatch(raw.name):
        raw = raw.without_blanks()
        filled = np.count_nonzero(raw.is_filled)
        if raw.name_count <= min(MAX_CODES, filled / 2):
            return None
        return REPEATED_ID if raw.variety < filled else AN_ID

    is_distinct = not raw.texts and raw.name_count == len(raw) >= MIN_DIFFERENT
    if not is_distinct or not recognise(raw).may_be_id:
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
