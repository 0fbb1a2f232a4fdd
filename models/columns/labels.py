"""Put the classes in order, and turn labels into ranks. The order is never alphabetical."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from .cells import by_row
from .faults import Fault, TableError
from .numbers import singular
from .words import as_written, look_up, meaning, spell

MAX_CLASSES = 100
# A number, perhaps the rest of a range, and perhaps words: "2 - fair", "18-24", "3 stars".
LEADING = re.compile(
    r"([-+]?\d+(?:\.\d\d?)?)(?![.,]?\d)(?:\s*(?:[-_]|to)\s*\d+|\+)?\s*([^\W\d_].*)?"
)
RECODED = (
    "y holds 0, 1, 2..., which are not in order=. scikit-learn's voting, stacking, bagging and "
    "cross_val_predict recode labels alphabetically before we see them; leave out order= and pass "
    "integer ranks: y.map(order.index)"
)


@dataclass
class Labels:
    """A label column that has been read."""

    name: str
    classes: list[Any]  # lowest first
    ranks: np.ndarray  # (rows,): a position in `classes`, or -1 for a row without a label

    def take(self, rows: np.ndarray) -> Self:
        """Keep these rows, and all the classes."""
        return replace(self, ranks=self.ranks[rows])


def rank_labels(
    name: str,
    values: list[Any],
    codes: np.ndarray,
    order: Sequence[Any] | None,
    missing: Sequence[str],
) -> Labels:
    """Rank a column, given as its distinct values and each row's position among them (or -1)."""
    texts = [spell(value) for value in values]
    used = np.ones(len(texts), bool)
    for blank in missing:
        used &= look_up(texts, [blank]) < 0
    present = [value for value, is_used in zip(values, used, strict=True) if is_used]
    classes = natural_order(name, present) if order is None else list(order)
    check_count(len(classes))
    spelled = [spell(label) for label in classes]
    meanings = Counter(map(meaning, spelled))
    for label in spelled:  # Aa and AA may be two classes, if the rows use both
        if meanings[meaning(label)] > 1 and (spelled.count(label) > 1 or label not in texts):
            raise ValueError(f"order must list each label once, but repeats {label!r}")

    found = np.where(used, look_up(texts, spelled), -1)
    if len(outside := np.flatnonzero(used & (found < 0))):
        if set(present) <= set(range(len(classes))):
            raise ValueError(RECODED)
        row = int(np.isin(codes, outside).argmax())
        cause = f"the label {texts[codes[row]]!r} is not one of {', '.join(spelled)}"
        cause += ", so correct it or add it to the order"
        raise TableError(Fault(cause, row, {"missing": [texts[i] for i in outside[:5]]}))
    check_count(len(set(found[used].tolist())))
    return Labels(name, classes, by_row(found, codes, -1).astype(np.int64))


def check_count(classes: int) -> None:
    """Refuse labels that give nothing to learn, or that are really measurements."""
    if classes < 2:
        found = "only one class" if classes else "no values"
        raise TableError(Fault(f"the label has {found}; add rows of another class"))
    if classes > MAX_CLASSES:
        cause = f"the label has {classes:,} distinct values, and the limit is {MAX_CLASSES}"
        raise TableError(Fault(f"{cause}; if it is continuous, group it or use regression"))


def natural_order(name: str, values: list[Any]) -> list[Any]:
    """Sort numbers, or labels that begin with their number. For any others, ask."""
    if not any(isinstance(value, str) for value in values):
        return sorted(set(values))
    spellings = {meaning(spell(value)): value for value in sorted(values, key=str, reverse=True)}
    check_count(len(spellings))
    labels = [as_written(spell(value)) for value in reversed(spellings.values())]
    matches = {
        label: LEADING.match(meaning(label).replace("\u2013", "-").lstrip("$€£"))
        for label in labels
    }
    numbers = {label: float(match[1]) for label, match in matches.items() if match}
    labels.sort(key=lambda label: numbers.get(label, np.inf))
    if len(set(numbers.values())) == len(labels):
        units = {tuple(map(singular, m[2].split())) for m in matches.values() if m and m[2]}
        steps = np.diff(sorted(numbers.values()))
        if len(units) <= 1 or (steps == 1).all():  # "3 days" is less than "2 weeks"
            return labels
    words = [label for label in labels if label not in numbers]
    remedies = {"missing": words} if 0 < len(words) < len(numbers) else {}
    cause = f"the labels of {name!r} do not show their order"
    raise TableError(Fault(cause, None, remedies | {"order": labels}))


def far_off(classes: list[Any]) -> list[Any]:
    """Return the numeric classes that look like codes for "no answer", as 99 does above 1 to 5.

    >>> far_off([-1, 1, 2, 3, 4, 5, 99]), far_off([1, 2, 3, 5, 8, 13])
    ([-1, 99], [])
    """
    if any(isinstance(label, str) or label != round(label) for label in classes):
        return []
    numbers = np.array(classes, float)
    positive = numbers[numbers > 0]
    if 0 not in classes and len(positive) > 2 * (numbers < 0).sum():
        numbers = positive  # a few negatives under a scale that starts at 1
    scale = max(np.split(numbers, np.flatnonzero(np.diff(numbers) > 2) + 1), key=len)
    others = [label for label in classes if label not in scale]
    reach = max(4, np.ptp(scale))
    far = all(label < 0 < scale[0] or np.abs(scale - label).min() >= reach for label in others)
    return others if far and len(scale) > max(2, len(others)) else []
