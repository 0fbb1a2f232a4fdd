"""Say how a training file was understood."""

from collections import defaultdict

import numpy as np

from ..columns.cells import Cells
from ..columns.kinds import Columns, by_meaning
from ..columns.labels import Labels
from ..columns.words import is_blank, spell

TITLES = {
    "number": "Numeric",
    "date": "Dates",
    "category": "Categorical",
    "options": "Ticked options",
}


def describe(columns: Columns, cells: dict[str, Cells], labels: Labels) -> list[str]:
    """List the columns by kind, and the classes in order."""
    lists = defaultdict[str, list[str]](list, {title: [] for title in TITLES.values()})
    for name, column in columns.items():
        kind = column.kind
        if kind.reason == "dropped":
            lists["Not predictors"].append(name)
        elif kind.type == "unused":
            lists["Left out, unless you --keep them"].append(f"{name} ({kind.reason})")
        else:
            lists[TITLES[kind.type]].append(name)
        if kind.words and kind.type in ("number", "date"):
            words = ", ".join(map(repr, kind.words[:5]))
            lists["Words kept as answers of their own"].append(f"{name} ({words})")
        if kind.type == "category" and not kind.exact:
            groups = (group for group in by_meaning(cells[name]) if len(group) > 1)
            if merged := [" = ".join(group) for group in groups if not is_blank(group[0])]:
                lists["Spellings merged"].append(f"{name} ({', '.join(merged[:5])})")
    counts = np.bincount(labels.ranks, minlength=len(labels.classes))
    classes = (f"{spell(name)} ({n})" for name, n in zip(labels.classes, counts, strict=True))
    lines = [f"{title}: {', '.join(names)}" for title, names in lists.items() if names]
    return [*lines, f"Classes of {labels.name}: {' < '.join(classes)}"]
