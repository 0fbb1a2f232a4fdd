"""Write a file's rows as CSV with further cells. The csv module takes 13 times as long."""

import re
from typing import IO

import numpy as np

from ..cells.numbers import is_number
from ..cells.words import in_quotes
from .csv_lines import NUL
from .csv_reader import CsvFile

FORMULA_STARTS = ("=", "+", "-", "@")
# Excel splits at semicolons in much of Europe, which would make a formula of "a;=1+1".
NEEDS_QUOTES = re.compile(r'[,;\t"\r\n]')
# What can make a cell need quotes or a guard: these bytes, or a minus that starts no plain number.
IS_AWKWARD = np.isin(np.arange(256), list(b',;\t"\r\n=+@'))
ODD_MINUS = re.compile(rb"-(?<!\w-)(?!\d+\.?\d*\x00)")
DECIMALS = 6  # of a probability


def guarded(cell: str) -> str:
    """Keep a spreadsheet from running a word as a formula. Negative numbers stay numbers."""
    if not cell.lstrip().startswith(FORMULA_STARTS):
        return cell
    # -A$1 reads as money, but is also a formula, so a digit must come before any letter.
    return cell if is_number(cell) and re.match(r"\W*\d", cell) else f"'{cell}"


def csv_line(cells: list[str]) -> str:
    """Join cells so that a spreadsheet shows them as they are."""
    return ",".join([in_quotes(guarded(cell), NEEDS_QUOTES) for cell in cells])


def probability_cells(probabilities: np.ndarray) -> list[str]:
    """Write each row's numbers, each after a comma. Python's % takes ten times as long.

    >>> probability_cells(np.array([[0.25, 1.0]]))
    [',0.250000,1.000000']
    """
    zero = np.frombuffer(b",0." + b"0" * DECIMALS, np.uint8)
    characters = np.tile(zero, (*probabilities.shape, 1))  # (rows, classes, characters)
    rest = np.rint(probabilities * 10**DECIMALS).astype(np.uint32)
    for place in reversed(np.flatnonzero(zero == ord("0"))):
        characters[:, :, place] += (rest % 10).astype(np.uint8)
        rest //= 10
    line_ends = np.full((len(characters), 1), ord("\n"), np.uint8)
    lines = np.hstack([characters.reshape(len(characters), -1), line_ends])
    return lines.tobytes().decode().split()


def write_header(stream: IO[str], file: CsvFile, added: list[str]) -> None:
    """Start as the input did: without its byte-order mark, Excel would garble "Café"."""
    mark = "\ufeff" if file.has_mark and not stream.isatty() else ""
    headings = file.headings if file.has_header else file.names
    stream.write(mark + csv_line(headings + added) + "\n")


def write_rows(stream: IO[str], file: CsvFile, block: slice, endings: list[str]) -> None:
    """Write neighbouring rows of the file, each followed by its ending."""
    rows = file.joined_rows(block)
    for position in awkward_rows(file, block):
        rows[position] = csv_line(rows[position].split(NUL))
    lines = [f"{row}{ending}\n" for row, ending in zip(rows, endings, strict=True)]
    stream.write("".join(lines).replace(NUL, ","))


def awkward_rows(file: CsvFile, block: slice) -> list[int]:
    """Return the rows of a block in which a cell may need quotes or a guard."""
    first = int(file.bounds[0, block][0])
    row_ends = file.bounds[-1, block].astype(np.int64) - first
    data = file.data[first : first + row_ends[-1] + 1]
    minuses = [match.start() for match in ODD_MINUS.finditer(data.tobytes())]
    places = np.append(np.flatnonzero(IS_AWKWARD[data]), minuses)
    return np.unique(np.searchsorted(row_ends, places)).tolist()
