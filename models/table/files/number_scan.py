"""Read a file's plain numbers many at a time. `float` on each cell takes up to twice as long.

A plain number is digits, perhaps with a minus before them and one point or comma among them.
Any other cell is left for `read_number`, which gives the same values for these.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

MAX_WIDTH = 22  # characters; 10.0 ** 22 is the last exact power of ten
PADDING = bytes(MAX_WIDTH + 1)  # must follow the last cell, so that a window never runs off the end
POWERS = 10.0 ** np.arange(MAX_WIDTH + 1)
GROUP = 3  # digits between two thousands marks


def scan_numbers(data: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """Read the cells data[start:end] with a decimal point and with a decimal comma: (2, cells).

    >>> data = np.frombuffer(b"-7 2.400 0,5 x" + PADDING, np.uint8)
    >>> scan_numbers(data, np.array([0, 3, 9, 13]), np.array([2, 8, 12, 14])).tolist()
    [[-7.0, 2.4, nan, nan], [-7.0, 2400.0, 0.5, nan]]
    """
    starts = starts + (data[starts] == ord(" "))
    is_negative = data[starts] == ord("-")
    starts += is_negative
    lengths = (ends - starts).clip(0, MAX_WIDTH + 1).astype(np.uint8)
    is_plain = (digit_values(data[starts]) < 10) & (lengths > 0) & (lengths <= MAX_WIDTH)
    if not is_plain.any():
        return np.full((2, len(starts)), np.nan)

    width = int((lengths * is_plain).max())
    places = np.arange(width, dtype=np.uint8)[:, None]
    characters = sliding_window_view(data, width)[starts].T.copy()  # (width, cells)
    digits = digit_values(characters)
    is_inside = places < lengths
    is_digit = is_inside & (digits < 10)
    is_mark = is_inside & ~is_digit
    whole = without_marks(digits, is_digit)
    whole *= 1 - 2 * is_negative.view(np.int8)

    mark_counts = is_mark.sum(axis=0, dtype=np.uint8)
    digits_before = (is_mark * places).max(axis=0)
    digits_after = (lengths - digits_before - 1) * (is_plain & (mark_counts == 1))
    mark = data[starts + digits_before]
    has_point = mark == ord(".")
    has_comma = mark == ord(",")
    is_plain &= (mark_counts == 0) | ((has_point | has_comma) & (digits_after > 0))

    as_decimal = np.where(is_plain, whole / POWERS[digits_after], np.nan)
    may_be_thousands = (digits_after == GROUP) & (digits_before <= GROUP) & (digits[0] > 0)
    as_thousands = np.where(may_be_thousands, whole, np.nan)
    with_point = np.where(has_comma, as_thousands, as_decimal)
    with_comma = np.where(has_point, as_thousands, as_decimal)
    return np.stack([with_point, with_comma])


def digit_values(characters: np.ndarray) -> np.ndarray:
    """Return each digit's value. Any other byte wraps round to 10 or more."""
    return characters - np.uint8(ord("0"))


def without_marks(digits: np.ndarray, is_digit: np.ndarray) -> np.ndarray:
    """Return the whole number that each cell's digits spell, as 2.400 spells 2400."""
    shifts = is_digit * np.uint8(9) + 1  # 10 for a digit, and 1 for anything else
    whole = np.zeros(digits.shape[1])
    for shift, digit in zip(shifts, digits * is_digit, strict=True):
        whole *= shift
        whole += digit
    return whole
