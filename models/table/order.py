"""Put labels in order, but only where they prove it. The order is never alphabetical."""

import math
import re
from itertools import pairwise
from typing import Any, NamedTuple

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
ANY_NUMBER = re.compile(r"(?:(?<!\w)-)?\d+(?:\.\d+)?(?:e\+\d+)?")  # the dash of 5-10 is no minus
THOUSANDS_MARK = re.compile(r",(?=\d{3}\b)")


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
    labels = sorted(labels, key=lambda label: numbers_within(label) or [math.inf])
    remedies = [Remedy("order", tuple(labels), lead="rearrange these, lowest first, and")]
    words = [label for label in labels if not numbers_within(label)]
    codes = [label for label in labels if amount_of(label, CODE)]
    if 0 < len(words) < len(codes) and len(words) + len(codes) == len(labels):
        lead = "if the words stand for no answer"
        remedies.append(Remedy("missing", tuple(words), name, lead))
    return TableError(Fault(f"the labels of {name!r} do not show their order", None, remedies))


def numbers_within(label: str) -> list[float]:
    """Return the numbers that a label seems to hold. They only sort the order that is offered.

    >>> numbers_within("(-5,100]"), numbers_within("$5,000-9,999")
    ([-5.0, 100.0], [5000.0, 9999.0])
    """
    is_interval = label.startswith(("(", "["))
    text = label if is_interval else THOUSANDS_MARK.sub("", label)
    return [float(number) for number in ANY_NUMBER.findall(text)]


def numbers_of(classes: list[Any]) -> list[float] | None:
    """Return each class's number, however it is written, unless one is a band or has none."""
    numbers = []
    for label in classes:
        if isinstance(label, str):
            amount = amount_of(label, CODE) or amount_of(label, AMOUNT)
            if amount is None or amount.low != amount.high:
                return None
            label = amount.low
        numbers.append(float(label))
    return numbers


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
