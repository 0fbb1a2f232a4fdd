"""Find the columns that cannot help a prediction, or would only seem to."""

import re

import numpy as np

from .cells import Cells
from .kinds import Kind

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


def identities(cells: Cells) -> tuple[int, int]:
    """Return how many distinct names or whole numbers there are, and in how many cells."""
    values = cells.values[~np.isnan(cells.values)]
    if not cells.texts and (values != values.round()).any():
        return 0, 0
    return len(np.unique(values)) + len(cells.texts), len(values) + int(cells.counts.sum())


def reason_to_leave_out(name: str, cells: Cells, kind: Kind, keep: bool) -> str | None:
    """Say why a column tells nothing about a new row, if that is plain to see."""
    values = cells.values
    if not cells.texts and np.isnan(values).all():
        return "empty"
    if keep:
        return None
    one_word = kind.type == "category" and len(kind.words) == 1 and (cells.codes >= 0).all()
    if one_word or (values == values[0]).all() or len(cells) in cells.counts:
        return "constant"
    named = ID_NAME.fullmatch(name)
    if named or (kind.type == "category" and not kind.exact):
        distinct, filled = identities(cells)
        if distinct >= max(10, 0.9 * filled):
            return "an ID" if named else "an ID or free text"
    return None
