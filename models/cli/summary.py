"""Say how a training file was understood."""

import numpy as np

from ..evaluation.details import amount
from ..evaluation.layout import paragraph
from ..table.files.training_file import TrainingFile
from ..table.types import TITLES
from ..table.types.base import Unused


def summary(training: TrainingFile) -> str:
    """Count the rows, list the columns by type, and give the classes in order."""
    rows = f"Rows: {len(training.rows):,} used"
    rows += f", {training.unlabelled_count:,} skipped for a blank label"
    if training.weightless_count:
        rows += f", {training.weightless_count:,} for a weight of 0"
    lines = [rows, *training.file.notes, *column_lists(training)]
    if training.blanked:
        lines += blanked_notes(training.blanked)

    dataset = training.dataset
    labels = dataset.labels
    counts = np.bincount(labels.ranks, dataset.weights, len(labels.classes))
    classes = [f"{name} ({amount(n)})" for name, n in zip(labels.names, counts, strict=True)]
    weighted = f", weighted by {training.roles.weight}" if training.roles.weight else ""
    lines.append(f"Classes of {labels.name}{weighted}: {' < '.join(classes)}")
    if dataset.weighting == "shares":
        lines.append(
            "This is a frequency table, and would be learned better from counts than shares"
        )
    return "\n".join(map(paragraph, lines))


def column_lists(training: TrainingFile) -> list[str]:
    """List the columns under what each type has to say of them."""
    lists: dict[str, list[str]] = {title: [] for title in TITLES}
    table = training.table
    for name, column_type in training.dataset.schema.types.items():
        if not isinstance(column_type, Unused):
            remarks = column_type.describe(table.raws[name], table.columns[name])
        elif column_type.reason == Unused.DROPPED:
            remarks = {"Not predictors": ""}
        else:
            remarks = {"Left out, unless you --keep them": column_type.reason}
        for title, remark in remarks.items():
            lists.setdefault(title, []).append(f"{name} ({remark})" if remark else name)
    return [f"{title}: {', '.join(names)}" for title, names in lists.items() if names]


def blanked_notes(blanked: dict[str, int]) -> list[str]:
    """Say how many cells of each column --missing has emptied."""
    counts = [f"{name} ({count:,})" for name, count in blanked.items() if count]
    return [f"Cells blanked by --missing: {', '.join(counts) or 'none'}"]
