"""Write a file's rows, each followed by its prediction."""

import contextlib
import sys
from pathlib import Path
from typing import IO

import numpy as np

from ..decisions import Decision, shortest_range
from ..storage.safe_write import replacing
from ..table.cells.words import match_headings
from ..table.files.csv_reader import CsvFile, in_blocks
from ..table.files.csv_writer import csv_line, probability_cells, write_header, write_rows
from .terminal import show


def write_predictions(
    path: Path | None,
    file: CsvFile,
    classes: list[str],
    decision: Decision,
    result_of: np.ndarray,
    coverage: float | None,
) -> None:
    """Add each row's class, probabilities and range. A row whose `result_of` is -1 gets blanks."""
    added = ["predicted"]
    if decision.probabilities is not None:
        added += [f"p_{name}" for name in classes]
    if coverage:
        added += ["range_low", "range_high"]
    while max(match_headings(added, file.names)) >= 0:  # the file has been scored before
        added = [f"new_{name}" for name in added]

    class_cells = np.array(["," + csv_line([name]) for name in classes], dtype=object)
    with opened(path) as stream:
        write_header(stream, file, added)
        for block in in_blocks(result_of):
            rows = result_of[block]
            endings = class_cells[decision.ranks[rows]]
            if decision.probabilities is not None:
                probabilities = decision.probabilities[rows]
                endings += np.array(probability_cells(probabilities), dtype=object)
                if coverage:
                    low, high = shortest_range(probabilities, coverage)
                    endings += class_cells[low] + class_cells[high]
            endings[rows < 0] = "," * len(added)
            write_rows(stream, file, block, endings.tolist())
            if not stream.isatty():
                show(f"writing row {block.start:,} of {len(file):,}")
        stream.flush()


def opened(path: Path | None) -> contextlib.AbstractContextManager[IO[str]]:
    """Return a file that appears only once it is complete, or else standard output."""
    if path is None:
        return contextlib.nullcontext(sys.stdout)
    return replacing(path, "w", encoding="utf-8", newline="")
