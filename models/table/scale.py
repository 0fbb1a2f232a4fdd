"""Find labels that are probably no classes: codes for "no answer", and rows of totals."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np

from .cells.words import spell
from .errors import Fault, Remedy, TableError
from .labels import Labels
from .order import numbers_of
from .raw import count_codes

NO_ANSWER_CODE = re.compile(r"9*[789]|77+|88+")  # as surveys write "refused" and "don't know"
MIN_SCALE = 3  # classes are needed to show what the scale is
MIN_FAR_STEPS = 4  # a gap of fewer may be a class or two that happen to have no rows
STEP_DIGITS = 9  # so that the steps of 0.1, 0.2 and 0.3 are equal


def check_scale(labels: Labels) -> None:
    """Ask about classes that look like a code for "no answer", or like a row of totals."""
    odd = lone_fractions(labels.classes, count_codes(labels.ranks, len(labels.classes)))
    doubt = "is a lone fraction among whole numbers, as in a row of totals"
    if not odd:
        odd = off_scale(labels.classes)
        doubt = "is off the scale of the others, as a code for no answer is"
    if not odd:
        return
    row = int(np.isin(labels.ranks, [labels.classes.index(label) for label in odd]).argmax())
    remedies = [
        Remedy("order", tuple(labels.names), lead="if it is a class"),
        Remedy("missing", tuple(map(spell, odd)), labels.name, lead="if it is not"),
    ]
    label = spell(labels.classes[labels.ranks[row]])
    raise TableError(Fault(f"the label {label} {doubt}", row, remedies))


def off_scale(classes: list[Any]) -> list[Any]:
    """Return the classes whose numbers stand apart, above or below the others.

    >>> off_scale([-1, 1, 2, 3, 4, 5, 99]), off_scale([1, 2, 3, 5, 8, 13])
    ([-1, 99], [])
    """
    numbers = numbers_of(classes)
    if not numbers:
        return []
    not_negative = [number for number in numbers if number >= 0]  # as codes below hide the steps
    high = beyond_gap(not_negative, is_high_code) or beyond_gap(numbers, is_high_code)
    downwards = [number for number in reversed(numbers) if number not in high]
    is_bipolar = downwards[0] == -downwards[-1]  # as -2, -1, 1, 2 is, with its gap in the middle
    low = [] if is_bipolar else beyond_gap(downwards, lambda number: number < 0)
    return [label for label, number in zip(classes, numbers, strict=True) if number in low + high]


def is_high_code(number: float) -> bool:
    """Say whether a number is one that surveys use for no answer."""
    return bool(NO_ANSWER_CODE.fullmatch(spell(number)))


def beyond_gap(numbers: list[float], is_code: Callable[[float], bool]) -> list[float]:
    """Go along the numbers, and return those after the first gap that has two of three signs."""
    gaps = np.abs(np.diff(numbers)).round(STEP_DIGITS)
    for size in range(MIN_SCALE, len(numbers)):
        steps, gap, others = gaps[: size - 1], gaps[size - 1], numbers[size:]
        is_even = steps.min() == steps.max()
        is_far = gap >= max(steps.sum(), MIN_FAR_STEPS * steps.min())
        are_codes = all(map(is_code, others))
        signs = sum(map(bool, (is_even, is_far, are_codes)))
        if gap > steps.max() and signs >= 2 and (are_codes or len(others) < size):
            return others
    return []


def lone_fractions(classes: list[Any], counts: np.ndarray) -> list[Any]:
    """Return the fractions that occur once among whole-number classes, as a row of averages has."""
    if any(isinstance(label, str) for label in classes):
        return []
    fractions = {label: count for label, count in zip(classes, counts, strict=True) if label % 1}
    is_rare = all(count == 1 for count in fractions.values()) and 2 * len(fractions) < len(classes)
    return list(fractions) if is_rare else []
