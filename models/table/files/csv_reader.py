"""Read a delimited text file, as people save it, and hand out its columns."""

import functools
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np

from ..cells.words import distinct_names, look_up, match_headings
from ..errors import FileError, quoted
from ..raw import RawColumn, factorise, no_codes, no_numbers
from .csv_body import read_body
from .csv_layout import SAMPLE_ROWS, find_layout
from .csv_lines import NUL, read_text
from .number_scan import PADDING, scan_numbers

BLOCK_ROWS = 16_384  # are worked on at a time, so that they stay in the processor's cache
MAX_LISTED = 30  # column names in a message


@dataclass
class CsvFile:
    """A file's cells, kept as one run of bytes: a string for each takes eight times the memory."""

    path: Path
    separator: str
    has_header: bool
    has_mark: bool  # a byte-order mark
    headings: list[str]  # as written
    names: list[str]  # distinct, and never empty
    start_line: int
    notes: list[str]
    short_rows: dict[int, FileError]  # padded rows at the top, which only a header may be
    line_numbers: np.ndarray  # (rows,)
    data: np.ndarray  # every cell in UTF-8, with a NUL before and after it
    bounds: np.ndarray  # (columns + 1, rows): where those NULs are

    def __len__(self) -> int:
        return len(self.line_numbers)

    def find(self, names: list[str]) -> list[str]:
        """Return the file's own spelling of some columns' names."""
        positions = match_headings(names, self.names)
        lacking = [repr(name) for name, at in zip(names, positions, strict=True) if at < 0]
        if lacking:
            present = ", ".join(map(quoted, self.names[:MAX_LISTED]))
            cause = f"no column {', '.join(lacking)} among {present}"
            if self.has_header:
                cause += " (if that is not a header, train with --no-header)"
            raise FileError(self.path, cause, self.start_line)
        return [self.names[position] for position in positions]

    def take(self, rows: np.ndarray | slice) -> Self:
        """Keep these rows."""
        return replace(self, line_numbers=self.line_numbers[rows], bounds=self.bounds[:, rows])

    def joined_rows(self, rows: slice) -> list[str]:
        """Return some rows, each with NULs between its cells."""
        data = self.data.data
        starts, ends = self.bounds[0, rows].tolist(), self.bounds[-1, rows].tolist()
        return [
            str(data[start + 1 : end], "utf-8") for start, end in zip(starts, ends, strict=True)
        ]

    def first_rows(self, count: int = SAMPLE_ROWS) -> list[list[str]]:
        """Return the cells of the first rows."""
        return [row.split(NUL) for row in self.joined_rows(slice(count))]

    def column(self, name: str) -> RawColumn:
        """Return a column, with its plain numbers read."""
        position = self.names.index(name)
        starts = self.bounds[position].astype(np.int64) + 1
        ends = self.bounds[position + 1].astype(np.int64)
        blocks = [
            scan_numbers(self.data, starts[block], ends[block]) for block in in_blocks(starts)
        ]
        point, comma = np.concatenate(blocks, axis=1)
        is_number = ~(np.isnan(point) & np.isnan(comma))

        raw = RawColumn(name, no_numbers(len(self)), no_codes(len(self)), source=self.separator)
        raw.written = functools.partial(self.texts, position)
        if is_number.any():
            raw.numbers, raw.comma_numbers = point.copy(), comma.copy()  # so that each can be freed
        text_rows = np.flatnonzero(~is_number & (ends > starts))
        if len(text_rows):
            raw.codes = raw.codes.copy()
            raw.texts, raw.codes[text_rows] = self.texts(position, text_rows)
        return raw

    def holds(self, text: str) -> bool:
        """Say whether any cell is this text."""
        return any(0 in look_up(self.column(name).texts, [text]) for name in self.names)

    def texts(self, position: int, rows: np.ndarray) -> tuple[list[str], np.ndarray]:
        """Return the distinct texts in some rows of a column, and each row's place among them."""
        cells: list[str] = []
        for block in in_blocks(rows):
            starts = self.bounds[position, rows[block]].astype(np.int64)
            sizes = self.bounds[position + 1, rows[block]].astype(np.int64) - starts
            cells += gather(self.data, starts, sizes).decode().split(NUL)[1:]
        return factorise(cells)


def in_blocks(rows: np.ndarray | list[str]) -> list[slice]:
    """Cut some rows into blocks."""
    return [slice(start, start + BLOCK_ROWS) for start in range(0, len(rows), BLOCK_ROWS)]


def gather(data: np.ndarray, starts: np.ndarray, sizes: np.ndarray) -> bytes:
    """Join many stretches of the data."""
    new_starts = sizes.cumsum() - sizes
    return data[np.arange(sizes.sum()) + (starts - new_starts).repeat(sizes)].tobytes()


def read_csv(
    path: Path, encoding: str, has_header: bool, expected: list[str], line_breaks: str | None
) -> CsvFile:
    """Read a file. The `expected` column names help to find its header."""
    lines, has_mark = read_text(path, encoding)
    layout = find_layout(path, lines, has_header, expected)
    body = read_body(path, lines, layout, line_breaks)
    lines.clear()
    data, bounds = pack(body.rows, len(layout.headings))
    numbered = [name.strip() or str(number) for number, name in enumerate(layout.headings, start=1)]
    return CsvFile(
        path=path,
        separator=layout.separator,
        has_header=has_header,
        has_mark=has_mark,
        headings=layout.headings,
        names=distinct_names(numbered),
        start_line=layout.start_line,
        notes=layout.notes + body.notes,
        short_rows=body.short_rows,
        line_numbers=np.array(body.line_numbers),
        data=data,
        bounds=bounds,
    )


def pack(rows: list[str], width: int) -> tuple[np.ndarray, np.ndarray]:
    """Return a CsvFile's `data` and `bounds`."""
    most_bytes = 4 * sum(map(len, rows)) + len(rows) + 1  # a character takes up to four
    bounds = np.zeros((width + 1, len(rows)), np.min_scalar_type(most_bytes))
    content = bytearray(1)
    for block in in_blocks(rows):
        cells = (NUL.join(rows[block]) + NUL).encode(errors="replace")
        ends = len(content) + np.flatnonzero(np.frombuffer(cells, np.uint8) == 0)
        bounds[1:, block] = ends.reshape(-1, width).T
        content += cells
    bounds[0, 1:] = bounds[-1, :-1]  # a row begins where the one before it ends
    content += PADDING
    return np.frombuffer(content, np.uint8), bounds
