"""Settle what one cell cannot tell: is 2.400 a decimal, and is 03/04 in March?"""

import numpy as np

from .cells import Cells
from .faults import Fault, TableError
from .kinds import Kind


def evidence(readings: np.ndarray) -> int | None:
    """Return the reading that more of a column's cells need, if there is one."""
    if len(readings) == 1:
        return None
    impossible = np.isnan(readings).sum(axis=1)
    return None if impossible[0] == impossible[1] else int(impossible.argmin())


def settle(
    name: str, cells: Cells, kind: Kind, readings: np.ndarray, shown: set[int]
) -> int | None:
    """Choose for a column without evidence, given what the other columns have `shown`."""
    if len(shown) == 1:
        return min(shown)
    if kind.spelling is not None:
        return kind.spelling
    doubtful = np.abs(readings[0] - readings[-1]) > 0
    if kind.type == "number":
        return likelier_mark(readings, doubtful, cells.separator)
    if not doubtful.any():
        return None
    row = int(doubtful.argmax())
    text = cells.texts[cells.codes[row]]
    if text.count(".") >= 2:  # dotted dates put the day first everywhere
        return 0
    for spelling, seconds in enumerate(readings[:, ~np.isnan(readings[0])]):
        days = seconds.astype("datetime64[s]").astype("datetime64[D]")
        months = days.astype("datetime64[M]")
        if (days == months).all() and len(np.unique(months)) > 2:  # monthly figures
            return spelling
    cause = f"{text!r} in column {name!r} may have the day or the month first, and no date tells"
    raise TableError(Fault(f"{cause}; write the year first, as in 2020-12-31", row))


def likelier_mark(readings: np.ndarray, doubtful: np.ndarray, separator: str) -> int:
    """Beside 950, 1.318 is thousands, and beside 2 it is a decimal. Else the separator hints."""
    if separator == ",":
        return 0
    sizes = np.abs(readings)
    certain = sizes[0, ~doubtful & (sizes[0] > 0)]
    if not doubtful.any():
        return int(separator == ";")
    middles = np.median(sizes[:, doubtful], axis=1)
    if len(certain):
        return int(np.abs(np.log(middles / np.median(certain))).argmin())
    return int(middles.argmin()) if separator == ";" else 0
