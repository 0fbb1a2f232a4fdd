"""Write a table's rows as CSV, each followed by its prediction."""

import contextlib
import re
import sys
from pathlib import Path

import numpy as np

from ..columns.cells import by_row
from ..columns.numbers import is_number
from ..columns.words import match_headings
from ..decisions import shortest_range
from ..evaluation.metrics import Predictions
from ..safe_write import replacing
from .progress import show
from .reader import Table

CHUNK_ROWS = 10_000


def as_text(cell: str) -> str:
    """Keep a spreadsheet from running a word as a formula. Negative numbers stay numbers."""
    if not cell.lstrip().startswith(("=", "+", "-", "@")):
        return cell
    # A letter comes first in -A$1, which is both money and the address of a cell.
    return cell if is_number(cell) and re.match(r"\W*\d", cell) else f"'{cell}"


def csv_line(cells: list[str]) -> str:
    """Join cells, quoting those that need it. The csv module is several times slower."""
    line = ",".join(cells)
    if line.count(",") < len(cells) and not ('"' in line or "\n" in line or "\r" in line):
        return line
    if len(cells) == 1:
        return '"' + line.replace('"', '""') + '"'
    return ",".join([csv_line([cell]) for cell in cells])


def six_decimals(probabilities: np.ndarray) -> list[str]:
    """Write each row's numbers, each after a comma. Python's % takes ten times as long.

    >>> six_decimals(np.array([[0.25, 1.0]]))
    [',0.250000,1.000000']
    """
    rest = np.rint(probabilities * 1e6).astype(np.uint32)
    text = np.tile(np.frombuffer(b",0.000000", np.uint8), (*rest.shape, 1))
    for place in (8, 7, 6, 5, 4, 3, 1):
        text[:, :, place] += (rest % 10).astype(np.uint8)
        rest //= 10
    ends = np.full((len(text), 1), ord("\n"), np.uint8)
    return np.hstack([text.reshape(len(text), -1), ends]).tobytes().decode().split()


def write_scores(
    path: Path | None,
    table: Table,
    classes: list[str],
    results: Predictions,
    result_of: np.ndarray,
    coverage: float | None,
) -> None:
    """Add each row's class, probabilities and range. A row whose `result_of` is -1 gets blanks."""
    added = ["predicted", *(f"p_{name}" for name in classes if results.probabilities is not None)]
    added += ["range_low", "range_high"] if coverage else []
    while (match_headings(added, table.names) >= 0).any():  # the file has been scored before
        added = [f"new_{name}" for name in added]
    names = np.array([f",{csv_line([as_text(name)])}" for name in classes], dtype=object)
    awkward_texts = [csv_line([as_text(text)]) != text for text in table.texts]
    awkward = np.asarray(by_row(np.array(awkward_texts, bool), table.codes, False).any(axis=0))

    stream = replacing(path, "w", encoding="utf-8", newline="") if path else None
    with stream or contextlib.nullcontext(sys.stdout) as file:
        headings = table.headings if table.header else table.names
        file.write(csv_line([as_text(name) for name in headings + added]) + "\n")
        for start in range(0, len(table), CHUNK_ROWS):
            here = slice(start, start + CHUNK_ROWS)
            rows = result_of[here]
            endings = names[results.predicted[rows]]
            if results.probabilities is not None:
                endings += np.array(six_decimals(results.probabilities[rows]), dtype=object)
                if coverage:
                    low, high = shortest_range(results.probabilities[rows], coverage)
                    endings += names[low] + names[high]
            endings[rows < 0] = "," * len(added)
            lines = []
            for row, is_awkward, ending in zip(
                table.joined[here], awkward[here].tolist(), endings, strict=True
            ):
                if is_awkward or "," in row:
                    row = csv_line([as_text(cell) for cell in row.split("\0")])
                lines.append(f"{row}{ending}\n")
            file.write("".join(lines).replace("\0", ","))
            if not file.isatty():
                show(f"writing row {start:,} of {len(table):,}")
        file.flush()
