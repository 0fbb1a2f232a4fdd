"""Turn a label column into ranks."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from .cells.words import look_up, meaning, spell
from .errors import Fault, Remedy, TableError
from .order import natural_order
from .raw import by_row

MAX_CLASSES = 100  # a label with more is a measurement
MAX_NAMED = 5  # unknown labels that a message offers to blank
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

    @property
    def names(self) -> list[str]:
        """The classes, as a person would write them."""
        return [spell(label) for label in self.classes]

    def take(self, rows: np.ndarray) -> Self:
        """Keep these rows, and all the classes."""
        return replace(self, ranks=self.ranks[rows])


def rank_labels(name: str, values: list[Any], codes: np.ndarray, order: Sequence | None) -> Labels:
    """Rank a column, given as its distinct values and each row's position among them (or -1)."""
    texts = [spell(value) for value in values]
    if order is None:
        check_count(len(set(map(meaning, texts))))
        classes = natural_order(name, values)
    else:
        classes = list(order)
        check_count(len(classes))
    names = [spell(label) for label in classes]
    check_repeats(names, texts)

    found = look_up(texts, names)
    unknown = np.flatnonzero(found < 0)
    if len(unknown):
        if set(values) <= set(range(len(classes))):
            raise ValueError(RECODED)
        row = int(np.isin(codes, unknown).argmax())
        cause = f"the label {texts[codes[row]]!r} is not one of {', '.join(names)}"
        others = tuple(texts[position].strip() for position in unknown[:MAX_NAMED])
        remedies = [
            Remedy("order", (*names, *others), lead="correct it, or rearrange these and"),
            Remedy("missing", others, name, lead="if it stands for no answer"),
        ]
        raise TableError(Fault(cause, row, remedies))
    check_count(len(set(found.tolist())))
    return Labels(name, classes, by_row(found, codes, -1).astype(np.int64))


def ranks_among(classes: list[Any], values: list[Any], codes: np.ndarray) -> np.ndarray:
    """Rank later labels by known classes. A blank or an unknown label gets -1."""
    found = look_up([spell(value) for value in values], [spell(label) for label in classes])
    return by_row(found, codes, -1)


def check_count(classes: int) -> None:
    """Refuse labels that give nothing to learn, or that are really measurements."""
    if classes < 2:
        found = "only one class" if classes else "no values"
        raise TableError(Fault(f"the label has {found}; add rows of another class"))
    if classes > MAX_CLASSES:
        cause = f"the label has {classes:,} distinct values, and the limit is {MAX_CLASSES}"
        raise TableError(Fault(f"{cause}; if it is continuous, group it or use regression"))


def check_repeats(names: list[str], texts: list[str]) -> None:
    """Refuse an order that lists a class twice. Aa and AA may be two, if the rows use both."""
    meanings = Counter(map(meaning, names))
    for name in names:
        if meanings[meaning(name)] > 1 and (names.count(name) > 1 or name not in texts):
            raise ValueError(f"order must list each label once, but repeats {name!r}")
