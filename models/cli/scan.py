"""Read the plain numbers among many cells at once. The rest go to `read_number`, one by one."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

MAX_WIDTH = 22  # characters; 10.0 ** 22 is the last exact power of ten
POWERS = 10.0 ** np.arange(MAX_WIDTH + 1)


def plain_numbers(text: str) -> tuple[np.ndarray, np.ndarray, list[str]]:
    """Read cells joined by NULs. Return their two readings; and the others' places and texts.

    A plain number is digits, perhaps with a minus before them and one point or comma among them.

    >>> plain_numbers("\\0".join(["-7", "2.400", "0,5", "", "x"]))[0].T.tolist()
    [[-7.0, -7.0], [2.4, 2400.0], [nan, 0.5], [nan, nan], [nan, nan]]
    """
    data = np.frombuffer(text.encode(errors="replace") + bytes(MAX_WIDTH + 1), np.uint8)
    ends = np.flatnonzero(data[:-MAX_WIDTH] == 0)
    starts = np.append(0, ends[:-1] + 1)
    sizes, negative = ends - starts, data[starts] == ord("-")
    starts += negative
    lengths = (ends - starts).clip(max=MAX_WIDTH + 1).astype(np.uint8)
    plain = (data[starts] - ord("0") < 10) & (lengths <= MAX_WIDTH)

    width = int((lengths * plain).max(initial=1))
    positions = np.arange(width, dtype=np.uint8)[:, None]
    digits = sliding_window_view(data, width)[starts].T.copy() - ord("0")  # (width, cells)
    inside = positions < lengths
    is_digit = inside & (digits < 10)
    is_mark = inside & ~is_digit
    whole = np.zeros(len(starts))
    for factor, digit in zip(is_digit * np.uint8(9) + 1, digits * is_digit, strict=True):
        whole *= factor
        whole += digit
    whole *= 1 - 2 * negative.view(np.int8)

    marks, before = is_mark.sum(0, np.uint8), (is_mark * positions).max(axis=0)
    decimals = (lengths - before - 1) * (plain & (marks == 1))
    mark = data[starts + before]
    point, comma = mark == ord("."), mark == ord(",")
    plain &= (marks == 0) | ((point | comma) & (decimals > 0))
    # A mark may be for thousands if three digits follow it, and one to three come before.
    thousands = (decimals == 3) & (before <= 3) & (digits[0] > 0)
    readings = np.empty((2, len(starts)))
    for reading, other_mark in zip(readings, (comma, point), strict=True):
        impossible = ~plain | (other_mark & ~thousands)
        divisors = (decimals * ~other_mark + 1) * ~impossible  # 0 picks the NaN
        np.divide(whole, np.append(np.nan, POWERS)[divisors], out=reading)

    others = np.flatnonzero(~plain & (sizes > 0))
    sizes = sizes[others] + 1  # with their NULs
    gathered = data[np.arange(sizes.sum()) + (ends[others] + 1 - sizes.cumsum()).repeat(sizes)]
    return readings, others, gathered.tobytes().decode().split("\0")[:-1]
