"""Collect the rows below a file's header, each exactly as wide as it, and lose none silently."""

from dataclasses import dataclass, field
from pathlib import Path

from ..cells.numbers import is_number
from ..errors import FileError
from .csv_layout import MAX_EXTRA_HEADERS, Layout, filled, is_value
from .csv_lines import MAX_CELL, NUL, Row, parse_row, split_plainly

EMPTINESS = NUL + " \t\r\n\xa0"
MIN_JOINED = 3  # lines of text must look like rows before we ask, as two often do by chance


@dataclass
class Body:
    """The rows, and what was noticed while splitting them."""

    rows: list[str] = field(default_factory=list)  # each with NULs between its cells
    line_numbers: list[int] = field(default_factory=list)
    empty_count: int = 0
    # Short rows at the top, by position. Each is an error unless it proves to be a header.
    short_rows: dict[int, FileError] = field(default_factory=dict)
    long_rows: list[Row] = field(default_factory=list)  # with line breaks inside quotes
    has_quoting: bool = False  # whether any row on one line quotes a cell properly
    has_stray_quotes: bool = False

    @property
    def notes(self) -> list[str]:
        """What the user should know."""
        notes = []
        if self.empty_count:
            notes.append(f"Passed over {self.empty_count:,} empty row(s)")
        if self.long_rows:
            count, line = len(self.long_rows), self.long_rows[0].line
            notes.append(f"{count:,} row(s) have line breaks inside quotes, first on line {line}")
        return notes


def read_body(path: Path, lines: list[str], layout: Layout, line_breaks: str | None) -> Body:
    """Split the rows. `line_breaks` says whether those inside quotes are in "cells" or end "rows".

    Two stray quotes make the rows between them one valid cell. If what lies inside quotes looks
    like rows, the file's other quotes must show which it is, or else the user.
    """
    body = split_rows(path, lines, layout, may_join=line_breaks != "rows")
    doubtful = [row for row in body.long_rows if looks_like_rows(row, lines, layout.separator)]
    if line_breaks or not doubtful or (body.has_quoting and not body.has_stray_quotes):
        return body
    if body.has_stray_quotes and not body.has_quoting:
        return split_rows(path, lines, layout, may_join=False)
    cause = (
        f"quotes join {doubtful[0].line_count:,} lines that each look like a row; "
        "if they are one row add --line-breaks cells, or if not add --line-breaks rows"
    )
    raise FileError(path, cause, doubtful[0].line)


def split_rows(path: Path, lines: list[str], layout: Layout, may_join: bool) -> Body:
    """Go through the lines once."""
    body = Body()
    separator = layout.separator
    width = len(layout.headings)
    index = layout.data_line - 1
    while index < len(lines):
        line = lines[index]
        line_number = index + 1
        if '"' in line:
            row = parse_row(lines, index, separator, width)
            if row.line_count > 1 and not may_join:
                row = Row(line_number, split_plainly(line, separator), has_stray_quote=True)
            note_quotes(body, row, line, separator)
            text = NUL.join(row.cells)
            index += row.line_count
        else:  # there is nothing to parse, and making each cell a string is slow
            text = line.rstrip("\r\n").replace(separator or NUL, NUL)
            index += 1

        if not text.lstrip(EMPTINESS):
            body.empty_count += 1
            continue
        if text.count(NUL) != width - 1 or len(text) > MAX_CELL:
            try:
                text = checked(path, line_number, text, layout)
            except FileError as error:
                if not may_be_short_header(text, len(body.rows), layout):
                    raise
                body.short_rows[len(body.rows)] = error
                text += NUL * (width - 1 - text.count(NUL))
        body.rows.append(text)
        body.line_numbers.append(line_number)
    return body


def note_quotes(body: Body, row: Row, line: str, separator: str) -> None:
    """Keep what one row shows of how its file uses quotes."""
    if row.line_count > 1:
        body.long_rows.append(row)
    elif row.has_stray_quote:
        body.has_stray_quotes = True
    elif not body.has_quoting:
        body.has_quoting = row.cells != split_plainly(line, separator)


def checked(path: Path, line_number: int, text: str, layout: Layout) -> str:
    """Return a row at the header's width, if a separator at the end of a line explains the gap."""
    width = len(layout.headings)
    cells = text.split(NUL)
    if max(map(len, cells)) > MAX_CELL:
        raise FileError(path, f"a cell is over the limit of {MAX_CELL:,} characters", line_number)
    if len(cells) == width - 1 and layout.has_header and not layout.headings[-1].strip():
        cells.append("")
    if len(cells) < width or filled(cells[width:]):
        cause = f"expected {width} cells, found {len(cells)}"
        if '"' in text or "\n" in text:
            cause += "; is a quote out of place?"
        raise FileError(path, cause, line_number)
    return NUL.join(cells[:width])


def may_be_short_header(text: str, position: int, layout: Layout) -> bool:
    """Say whether a row could be one of units, typed without its last separators."""
    cells = text.split(NUL)
    is_near_header = layout.has_header and position < MAX_EXTRA_HEADERS
    is_short = len(cells) < len(layout.headings) and len(text) <= MAX_CELL
    return is_near_header and is_short and not any(map(is_value, cells))


def looks_like_rows(row: Row, lines: list[str], separator: str) -> bool:
    """Say whether each line of a long row is as wide as it, with numbers in the same places."""
    own_lines = lines[row.line - 1 : row.line - 1 + row.line_count]
    parts = [split_plainly(line, separator) for line in own_lines if line.strip()]
    if not separator or any(len(cells) != len(row.cells) for cells in parts):
        return False
    numeric = [position for position, cell in enumerate(row.cells) if is_number(cell)]
    if not numeric:
        return len(parts) >= MIN_JOINED
    with_numbers = [cells for cells in parts if any(is_number(cells[i]) for i in numeric)]
    return 2 * len(with_numbers) > len(parts)
