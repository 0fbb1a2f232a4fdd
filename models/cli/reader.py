"""Read a delimited text file, as people save it, into named columns of cells."""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from ..columns.cells import Cells, count_codes, factorise
from ..columns.words import distinct_names, match_headings, normalised
from .headers import extra_headers, filled, first_row, has_row_names, header_row, is_data
from .lines import Lines, Row
from .progress import show
from .scan import plain_numbers

MAX_COLUMNS = 2000
SAMPLE_ROWS = 300  # the header is judged on these
CHUNK_CELLS = 30_000


class Table(Lines):
    """A file's column names and rows. `expected` names help to tell the header from a title."""

    def __init__(self, path: Path, encoding: str, header: bool, expected: list[str]) -> None:
        super().__init__(path, encoding)
        self.header, self.notes = header, list[str]()
        if not (sample := self._sample()):
            raise self.error("the file is empty")
        texts = [cells for _, cells in sample]
        start = header_row(texts, expected) if header else first_row(texts)
        if header and len(texts[start]) == 1:  # one column: a comma in a cell is part of the cell
            self.separator = "\x1f"
            sample = [row for row in self._sample() if row[0] >= sample[start][0]]
            texts, start = [cells for _, cells in sample], 0
        (self.start_line, first), self.sample = sample[start], sample[start + header :]
        if len(first) > MAX_COLUMNS:
            raise self.error(f"there are too many columns; the limit is {MAX_COLUMNS:,}")
        if not self.sample:
            raise self.error("there are no rows below the header", self.start_line)
        if self.start_line > 1:
            self.notes.append(f"The table starts on line {self.start_line}")
        if header and is_data(first):
            raise self.error("numbers where a header should be; see --no-header", self.start_line)
        self.headings = first if header else [""] * len(first)
        if header and has_row_names(first, texts[start + 1 :]):
            self.headings = ["rownames", *first]
            self.notes.append("The header is one cell short, so the first column is row names")
        numbered = (name.strip() or str(i) for i, name in enumerate(self.headings, 1))
        self.names = distinct_names(numbered)

    def find(self, names: list[str]) -> list[str]:
        """Return the file's own spelling of some columns' names."""
        positions = match_headings(names, self.names)
        if lacking := [name for name, at in zip(names, positions, strict=True) if at < 0]:
            found = ", ".join(repr(known[:50]) for known in self.names[:30])
            advice = " (if that is not a header, train with --no-header)" if self.header else ""
            cause = f"no column {', '.join(map(repr, lacking))} among {found}{advice}"
            raise self.error(cause, self.start_line)
        return [self.names[at] for at in positions]

    def read(self, known: Iterable[str]) -> None:
        """Read the data rows. One that holds a `known` word is data, whatever it looks like."""
        first_rows = [cells for _, cells in self.sample]
        if extra := self.header and extra_headers(first_rows, set(map(normalised, known))):
            passed = ", ".join(str(line) for line, _ in self.sample[:extra])
            self.notes.append(f"Passed over line {passed}: more of the header")
        width, room = len(self.names), len(self.lines)
        self.numbers = np.empty((2, width, room))
        self.codes = np.empty((width, room), np.int32)
        self.joined: list[str] = []  # each row's cells, with NULs between
        positions: dict[str, int] = defaultdict(itertools.count().__next__)
        rows, line_numbers = self._data_rows(self.sample[extra][0]), list[int]()
        while chunk := list(itertools.islice(rows, CHUNK_CELLS // width + 1)):
            lines, joined = zip(*chunk, strict=True)
            readings, where, texts = plain_numbers("\0".join(joined))
            codes = np.full(readings.shape[1], -1, np.int32)
            codes[where] = np.fromiter(map(positions.__getitem__, texts), np.int32, len(texts))
            here = slice(len(self.joined), len(self.joined) + len(chunk))
            self.numbers[:, :, here] = readings.reshape(2, -1, width).transpose(0, 2, 1)
            self.codes[:, here] = codes.reshape(-1, width).T
            self.lines[lines[0] - 1 : lines[-1] - 1] = [""] * (lines[-1] - lines[0])  # free them
            self.joined += joined
            line_numbers += lines
            show(f"reading row {len(self.joined):,}")
        self.texts, self.line_numbers = list(positions), np.array(line_numbers)
        self.numbers, self.codes = self.numbers[..., : len(self)], self.codes[:, : len(self)]
        if self.long_rows:
            cause = f"{len(self.long_rows):,} row(s) have line breaks inside quotes"
            self.notes.append(f"{cause}, first on line {min(self.long_rows)}")

    def __len__(self) -> int:
        return len(self.joined)

    def cells(self, name: str, written: bool = False) -> Cells:
        """Return a column. If `written`, its numbers too are kept as the text they were."""
        position = self.names.index(name)
        numbers, codes = self.numbers[:, position], self.codes[position]
        present = np.flatnonzero(count_codes(codes))
        texts = [self.texts[i] for i in present]
        # Beside "1,2,4", the cell "1,2" is more likely a list than a number.
        if (written or any(text.count(",") > 1 for text in texts)) and not np.isnan(numbers).all():
            column = [row.split("\0", position + 1)[position] for row in self.joined]
            texts, codes = factorise(column)
            return Cells.of_texts(texts, codes, separator=self.separator)
        if texts:
            codes = np.where(codes < 0, -1, np.searchsorted(present, codes)).astype(np.int32)
        return Cells(numbers, codes, texts, separator=self.separator)

    def _sample(self) -> list[tuple[int, list[str]]]:
        first_rows = itertools.islice(self.rows(self.separator), SAMPLE_ROWS)
        return [(line, row.split("\0", MAX_COLUMNS)) for line, row in first_rows]

    def _data_rows(self, first_line: int) -> Iterator[Row]:
        """Yield the data rows, each exactly as wide as the header."""
        width = len(self.names)
        for line, row in self.rows(self.separator):
            if line < first_line:
                continue
            if row.count("\0") != width - 1:  # forgiven only if a trailing separator explains it
                cells = row.split("\0")
                short_by_one = len(cells) == width - 1 and self.header and not self.headings[-1]
                if filled(cells[width:]) or (len(cells) < width and not short_by_one):
                    quote = "; is a quote out of place?" * ('"' in self.lines[line - 1])
                    raise self.error(f"expected {width} cells, found {len(cells)}{quote}", line)
                row = "\0".join([*cells, ""][:width])
            yield line, row
