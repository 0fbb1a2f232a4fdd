"""Find a column that alone keeps copied rows from being identical, such as an export's date."""

import numpy as np

from ..table.dataset import Dataset
from ..table.groups import MIN_SAME_LABEL, has_copies, row_hashes

MIN_COPIED = 0.05  # of the rows. Fewer copies could not flatter a score by much
MAX_SOURCES = 12  # values of such a column: enough for a year of monthly exports
MAX_FOUND = 3  # with more such columns, the table is a grid of all their combinations


def columns_that_hide_copies(dataset: Dataset) -> list[str]:
    """Return the columns without which many more rows would be copies."""
    if len(dataset.columns) < 2 or dataset.weighting == "counts":
        return []
    ranks = dataset.labels.ranks
    # Hashes that add up, so that leaving out some columns is a subtraction.
    hashes = {
        name: row_hashes([np.array([position + 1.0]), *column.arrays()])
        for position, (name, column) in enumerate(dataset.columns.items())
    }
    whole_rows = np.sum(list(hashes.values()), axis=0)
    label_hashes = row_hashes([ranks])
    repeats, labelled_repeats = count_repeats(whole_rows), count_repeats(whole_rows + label_hashes)

    def search(names: list[str]) -> list[str]:
        """Leave out all these columns at once, and halve the list only if that shows copies."""
        rest = whole_rows - sum(hashes[name] for name in names)
        copies = count_repeats(rest + label_hashes) - labelled_repeats
        if copies < MIN_COPIED * len(dataset):
            return []
        if len(names) > 1:
            half = len(names) // 2
            return search(names[:half]) + search(names[half:])
        return names if copies >= MIN_SAME_LABEL * (count_repeats(rest) - repeats) else []

    found = search(list(hashes))
    if len(found) > MAX_FOUND:
        return []
    sources = [name for name in found if len(np.unique(hashes[name])) <= MAX_SOURCES]
    return [name for name in sources if has_copies(arrays_without(dataset, name), ranks)]


def count_repeats(hashes: np.ndarray) -> int:
    """Count the rows that repeat another."""
    return int(np.count_nonzero(np.diff(np.sort(hashes)) == 0))


def arrays_without(dataset: Dataset, name: str) -> list[np.ndarray]:
    """Return what every other column holds."""
    return [*dataset.columns[other].arrays() for other in sorted(dataset.columns) if other != name]
