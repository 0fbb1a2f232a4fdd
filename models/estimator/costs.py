"""Read a cost matrix that comes as a data frame by its labels, and not by position."""

from typing import Any

import numpy as np

from ..table.cells.words import look_up, spell


def lowest_first(cost: Any, classes: list[Any]) -> Any:
    """Return a frame's costs with the classes in order. Any other `cost` is already so."""
    if not hasattr(cost, "columns"):
        return cost
    across = positions_of(classes, list(cost.columns))
    has_row_labels = hasattr(cost, "index")  # pandas has, and polars has not
    down = positions_of(classes, list(cost.index)) if has_row_labels else None
    in_order = list(range(len(classes)))
    if len(cost) != len(classes) or (down is None and across not in (None, in_order)):
        raise ValueError(f"a cost frame needs one row for each class, labelled as in {classes}")
    return np.asarray(cost, float)[np.ix_(down or in_order, across or in_order)]


def positions_of(classes: list[Any], labels: list[Any]) -> list[int] | None:
    """Return where each class is among an axis's labels, or None if it is only numbered."""
    positions = look_up([spell(name) for name in classes], [spell(label) for label in labels])
    if sorted(positions) == list(range(len(labels))):
        return positions.tolist()
    counting = range(len(classes))
    if labels in (list(counting), [f"column_{number}" for number in counting]):
        return None
    raise ValueError(f"the cost frame's labels {labels} are not the classes {classes}")
