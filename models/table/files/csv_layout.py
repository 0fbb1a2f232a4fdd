"""Find a file's separator and its header, among any titles above and further header rows below."""

import itertools
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from ..cells.dates import is_date
from ..cells.numbers import is_number
from ..cells.words import heading, is_blank
from ..errors import FileError
from .csv_lines import filled_rows

SEPARATORS = "\t;,|"  # a tie goes to the first, as a comma may also be a decimal mark
MAX_COLUMNS = 2000
SAMPLE_ROWS = 300  # the layout is judged on these
SEPARATOR_ROWS = 100  # and the separator on these, as there are four to try
MAX_TITLE_ROWS = 10  # how far past the first full row a header may be
MIN_ROW_NAMES = 3  # fewer rows that are one cell too wide may well be mistakes
MAX_EXTRA_HEADERS = 3  # Qualtrics writes two, and SurveyMonkey one
TYPE_ROWS = 30  # enough cells to see whether a column holds values
ROW_NAMES = "rownames"  # the heading that we give to R's row names


@dataclass
class Layout:
    """Where a file's table is."""

    separator: str  # "" if there is only one column
    headings: list[str]  # as written; all empty if there is no header
    start_line: int  # of the header, or else of the first row
    data_line: int  # the first after the header
    notes: list[str]

    @property
    def has_header(self) -> bool:
        """Whether a header stands above the rows."""
        return self.data_line > self.start_line


def find_layout(path: Path, lines: list[str], has_header: bool, expected: list[str]) -> Layout:
    """Find the table. The `expected` column names help to tell its header from a title."""
    wanted = {heading(name) for name in expected if not name.isdigit()} if has_header else set()
    separator = max(SEPARATORS, key=lambda candidate: fitness(lines, candidate, wanted))
    sample = list(itertools.islice(filled_rows(lines, separator), SAMPLE_ROWS))
    if not sample:
        raise FileError(path, "the file is empty")
    cells = [row.cells for row in sample]
    start = header_row(cells, wanted) if has_header else first_row(cells)
    first = sample[start]
    if len(first.cells) > MAX_COLUMNS:
        raise FileError(path, f"there are too many columns; the limit is {MAX_COLUMNS:,}")
    notes = [f"The table starts on line {first.line}"] if first.line > 1 else []
    if len(first.cells) == 1:  # a comma in a cell is then part of the cell
        separator = ""
    if not has_header:
        return Layout(separator, [""] * len(first.cells), first.line, first.line, notes)

    below = cells[start + 1 :]
    if not below:
        raise FileError(path, "there are no rows below the header", first.line)
    if is_data(first.cells):
        raise FileError(path, "numbers where a header should be; see --no-header", first.line)
    headings = first.cells
    if separator and has_row_names(headings, below, is_expected=ROW_NAMES in expected):
        headings = [ROW_NAMES, *headings]
        notes.append("The header is one cell short, so the first column is row names")
    return Layout(separator, headings, first.line, first.line + first.line_count, notes)


def fitness(lines: list[str], separator: str, wanted: set[str]) -> tuple[int, float]:
    """Return how many wanted names a separator reveals, and the share of rows it cuts alike."""
    rows = list(itertools.islice(filled_rows(lines, separator), SEPARATOR_ROWS))
    found = max((names_in(row.cells, wanted) for row in rows[:MAX_TITLE_ROWS]), default=0)
    widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
    return found, max(widths.values(), default=0) / max(1, len(rows))


def names_in(cells: list[str], wanted: set[str]) -> int:
    """Count the wanted names among some cells."""
    return len(wanted & set(map(heading, cells[: MAX_COLUMNS + 1])))


def filled(cells: list[str]) -> int:
    """Count the cells that hold something."""
    return sum(1 for cell in cells if cell.strip())


def is_value(text: str) -> bool:
    """Say whether a cell is a number or a date."""
    return is_number(text) or is_date(text)


def holds_values(cells: list[str]) -> bool:
    """Say whether most of a column's filled cells are numbers or dates."""
    some = [cell for cell in cells if not is_blank(cell)][:TYPE_ROWS]
    return 2 * sum(map(is_value, some)) > len(some)


def usual_width(rows: list[list[str]]) -> int:
    """Return the commonest number of cells; of two that tie, the larger."""
    widths = Counter(map(len, rows))
    return max(widths, key=lambda width: (widths[width], width))


def first_row(rows: list[list[str]]) -> int:
    """In a file without a header, a title is a lone word that cannot be a row of the table."""
    width = usual_width(rows)
    starts_with_values = holds_values([row[0] for row in rows])
    for position, row in enumerate(rows):
        is_lone_word = not (is_value(row[0]) or is_blank(row[0]) or filled(row[1:]))
        misfits = len(row) != width or (starts_with_values and width > 1)
        if not (is_lone_word and misfits):
            return position
    return 0


def header_row(rows: list[list[str]], wanted: set[str]) -> int:
    """Return the first full row, or one near it that has more of the `wanted` names."""
    width = usual_width(rows)
    counts = [filled(row) if len(row) == width else 0 for row in rows]
    first_full = next(position for position, count in enumerate(counts) if 2 * count > max(counts))
    upwards = range(first_full, -1, -1)
    downwards = range(first_full + 1, min(first_full + MAX_TITLE_ROWS, len(rows)))
    return max([*upwards, *downwards], key=lambda position: names_in(rows[position], wanted))


def is_data(header: list[str]) -> bool:
    """Say whether a supposed header is all numbers, other than 0, 1, 2 or 1, 2, 3."""
    cells = [cell.strip() for cell in header if not is_blank(cell)]
    counting = [str(number) for number in range(len(cells) + 1)]
    return all(map(is_number, cells)) and cells not in (counting[:-1], counting[1:])


def has_row_names(header: list[str], rows: list[list[str]], is_expected: bool) -> bool:
    """R leaves out the heading of its row names, which are distinct words or whole numbers."""
    names = [row[0] for row in rows]
    is_one_wider = {len(row) for row in rows} == {len(header) + 1}
    are_names = all(name.strip().isdecimal() or not is_number(name) for name in names)
    if not (is_one_wider and are_names and len(set(names)) == len(rows)):
        return False
    ends_with_separator = not any(row[-1].strip() for row in rows)
    return not ends_with_separator and (is_expected or len(rows) >= MIN_ROW_NAMES)
