"""Write a table's rows as CSV, each followed by its prediction."""

from typing import IO

import numpy as np

from . import progress
from .columns import spell
from .estimator import Estimator, ProbabilityEstimator
from .table import Table, is_word

CHUNK_ROWS = 5000


def as_text(cell: str) -> str:
    """Keep a spreadsheet from running a word as a formula. Negative numbers stay numbers."""
    if not cell.lstrip().startswith(("=", "+", "-", "@")):
        return cell
    return f"'{cell}" if is_word(cell) else cell


def csv_line(cells: list[str]) -> str:
    """Join cells, quoting only if some cell needs it. The csv module is several times slower."""
    line = ",".join(cells)
    if line.count(",") < len(cells) and not ('"' in line or "\n" in line or "\r" in line):
        return line
    if len(cells) == 1:
        return '"' + line.replace('"', '""') + '"'
    return ",".join([csv_line([cell]) for cell in cells])


def write_scores(
    file: IO[str], table: Table, with_words: list[int], estimator: Estimator, outputs: np.ndarray
) -> None:
    """Add each row's class and, if the method has them, its probabilities."""
    classes = [spell(label) for label in estimator.classes_]
    probabilities = estimator.probabilities if isinstance(estimator, ProbabilityEstimator) else None
    added = ["predicted", *(f"p_{name}" for name in classes if probabilities)]
    while any(map(table.has, added)):  # the file has been scored before
        added = [f"new_{name}" for name in added]
    headings = table.headings if table.header else table.names
    file.write(csv_line([as_text(name) for name in headings + added]) + "\n")

    rows, classes = table.rows(), [as_text(name) for name in classes]
    ending = ",%.6f" * (len(added) - 1) + "\n"
    for start in range(0, len(outputs), CHUNK_ROWS):
        chunk, lines = outputs[start : start + CHUNK_ROWS], []
        chances = probabilities(chunk) if probabilities else chunk[:, :0]
        ranks = estimator.decode(chunk).tolist()
        for rank, numbers, (_, cells) in zip(ranks, chances.tolist(), rows, strict=False):
            for i in with_words:
                cells[i] = as_text(cells[i])
            lines.append(csv_line([*cells, classes[rank]]) + ending % tuple(numbers))
        file.writelines(lines)
        if not file.isatty():
            progress.show(f"writing row {start:,} of {len(outputs):,}")
    file.flush()
