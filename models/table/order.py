"""Put labels in order, but only where they prove it. The order is never alphabetical."""

import re
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from .cells.numbers import singular
from .cells.words import as_written, by_meaning, meaning, spell
from .errors import Fault, Remedy, TableError

NUMBER = r"\d+ (?:\.\d\d?)?"  # with no thousands mark, which could be a decimal mark
# "3 stars", "$5", "18-24" or "65+".
AMOUNT = re.compile(
    rf"""
    (?P<currency> [$€£]? ) (?P<low> [-+]? {NUMBER} )
    (?: \s* (?:[-_]|to) \s* (?P=currency) (?P<high> {NUMBER} ) | \+ )?
    [\s-]* (?P<unit> (?: % | [^\W\d_] ) \D* )?
    """,
    re.VERBOSE,
)
# "2", "1 - poor", "2: fair" or "3) good": the number is a code, and the words only name it.
CODE = re.compile(r"(?P<low> [-+]?\d+ ) (?: \s* (?:[:=.()]|\s-|-\s) \s* [^\W\d_] .* )?", re.VERBOSE)
NO_ANSWER_CODE = re.compile(r"9*[789]|77+|88+")  # as surveys write "refused" and "don't know"
MIN_SCALE = 3  # classes are needed to show what the scale is
MIN_DISTANCE = 4  # at which a number is far from even a short scale
MAX_STEP = 2  # within a scale: one class may happen to have no rows


class Amount(NamedTuple):
    """What a label measures."""

    low: float
    high: float
    unit: str


def natural_order(name: str, values: list[Any]) -> list[Any]:
    """Sort numbers, numbered answers, and amounts in one unit. For any other labels, ask."""
    if not any(isinstance(value, str) for value in values):
        return sorted(set(values))
    labels = [spellings[0] for spellings in by_meaning(map(spell, values))]
    for pattern in (CODE, AMOUNT):
        amounts = {label: amount_of(label, pattern) for label in labels}
        known = {label: amount for label, amount in amounts.items() if amount}
        if len(known) == len(labels) and are_in_order(sorted(known.values())):
            return sorted(known, key=known.__getitem__)
    raise order_question(name, labels)


def amount_of(label: str, pattern: re.Pattern[str]) -> Amount | None:
    """Read a label by one of the two patterns."""
    match = pattern.fullmatch(meaning(label).replace("\u2013", "-"))
    if not match:
        return None
    parts = match.groupdict("")
    words = [parts.get("currency", ""), *map(singular, parts.get("unit", "").split())]
    return Amount(float(parts["low"]), float(parts.get("high") or parts["low"]), " ".join(words))


def are_in_order(amounts: list[Amount]) -> bool:
    """Say whether sorted amounts share a unit, and each ends before the next begins."""
    return all(
        first.unit == second.unit and first.low < second.low and first.high <= second.low
        for first, second in pairwise(amounts)
    )


def order_question(name: str, labels: list[str]) -> TableError:
    """Ask for the order. If a few words stand beside numbered answers, offer to blank them."""
    amounts = {label: amount_of(label, CODE) or amount_of(label, AMOUNT) for label in labels}
    lows = {label: amount.low for label, amount in amounts.items() if amount}
    labels = sorted(labels, key=lambda label: lows.get(label, np.inf))
    remedies = [Remedy("order", tuple(labels), lead="rearrange these, lowest first, and")]
    words = [label for label in labels if label not in lows]
    if 0 < len(words) < len(lows) and all(amount_of(label, CODE) for label in lows):
        lead = "if the words stand for no answer"
        remedies.append(Remedy("missing", tuple(words), name, lead))
    return TableError(Fault(f"the labels of {name!r} do not show their order", None, remedies))


def as_labels(texts: list[str]) -> list[Any]:
    """Return labels as numbers if they all are, and otherwise as they were written."""
    for text in texts:
        if not (re.fullmatch(r"-?\d+\.?\d*", meaning(text)) and re.search(r"\d", text)):
            return [as_written(text) for text in texts]
    return whole_if_possible([float(meaning(text)) for text in texts])


def whole_if_possible(numbers: list[float]) -> list[Any]:
    """Return 1, 2, 3 for 1.0, 2.0, 3.0."""
    if all(number.is_integer() for number in numbers):
        return [int(number) for number in numbers]
    return numbers


def far_off(classes: list[Any]) -> list[Any]:
    """Return the whole-number classes that look like codes for "no answer".

    >>> far_off([-1, 1, 2, 3, 4, 5, 99]), far_off([1, 2, 3, 4, 5, 8, 9])
    ([-1, 99], [8, 9])
    >>> far_off([1, 2, 3, 5, 8, 13])
    []
    """
    if any(isinstance(label, str) or label != round(label) for label in classes):
        return []
    numbers = [round(label) for label in classes]
    gapless = longest_run(numbers, max_step=1)
    others = [number for number in numbers if number not in gapless]
    are_codes = all(NO_ANSWER_CODE.fullmatch(str(n)) and n > gapless[-1] for n in others)
    if are_codes and len(gapless) >= max(MIN_SCALE, len(others)):
        return others

    positive = [number for number in numbers if number > 0]
    if 0 not in numbers and len(positive) > 2 * (len(numbers) - len(positive)):
        scale = longest_run(positive, MAX_STEP)  # a few negatives under a scale that starts at 1
    else:
        scale = longest_run(numbers, MAX_STEP)
    others = [number for number in numbers if number not in scale]
    reach = max(MIN_DISTANCE, scale[-1] - scale[0])
    are_far = all(n < 0 < scale[0] or not scale[0] - reach < n < scale[-1] + reach for n in others)
    return others if are_far and len(scale) >= max(MIN_SCALE, len(others) + 1) else []


def longest_run(numbers: list[int], max_step: int) -> list[int]:
    """Return the longest stretch of sorted numbers that has no larger step."""
    runs = [[numbers[0]]]
    for previous, number in pairwise(numbers):
        if number - previous > max_step:
            runs.append([])
        runs[-1].append(number)
    return max(runs, key=len)


def lone_fractions(classes: list[Any], counts: np.ndarray) -> list[Any]:
    """Return the fractions that occur once among whole-number classes, as a row of averages has."""
    if any(isinstance(label, str) for label in classes):
        return []
    fractions = {label: count for label, count in zip(classes, counts, strict=True) if label % 1}
    is_rare = all(count == 1 for count in fractions.values()) and 2 * len(fractions) < len(classes)
    return list(fractions) if is_rare else []
