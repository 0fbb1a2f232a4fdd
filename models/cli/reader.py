"""Read a delimited text file, as people save it, into named columns of cells."""

import contextlib
import itertools
import shlex
from collections import defaultdict
from collections.abc import Collection, Iterator
from pathlib import Path

import numpy as np

from ..columns.cells import Cells, factorise
from ..columns.faults import Fault, TableError
from ..columns.numbers import is_number
from ..columns.words import distinct_names, is_blank, match_headings
from .headers import extra_headers, filled, first_row, has_row_names, header_row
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
        counting = [str(n) for n in range(len(first) + 1)]  # 0,1,2 and 1,2,3 are headers
        all_numbers = all(is_number(cell) or is_blank(cell) for cell in first)
        if (
            header
            and all_numbers
            and [c for c in first if c] not in (counting[:-1], counting[1:], counting[:-2])
        ):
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

    def read(self, label: str | None, known: Collection[str]) -> None:
        """Read the data rows. A row with a `known` label is data, whatever it looks like."""
        position = self.names.index(label) if label else None
        extra = extra_headers([cells for _, cells in self.sample], position, known)
        if extra := extra * self.header:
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
            count, first = len(self.long_rows), min(self.long_rows)
            self.notes.append(
                f"{count:,} row(s) have line breaks inside quotes, first on line {first}"
            )

    def __len__(self) -> int:
        return len(self.joined)

    def cells(self, name: str, written: bool = False) -> Cells:
        """Return a column. If `written`, its numbers too are kept as the text they were."""
        position = self.names.index(name)
        numbers, codes = self.numbers[:, position], self.codes[position]
        present = np.flatnonzero(np.bincount(codes + 1)[1:])
        texts = [self.texts[i] for i in present]
        # Beside "1,2,4", the cell "1,2" is more likely a list than a number.
        if (written or any(text.count(",") > 1 for text in texts)) and not np.isnan(numbers).all():
            texts, codes = factorise(
                [row.split("\0", position + 1)[position] for row in self.joined]
            )
            return Cells(np.broadcast_to(np.nan, (1, len(self))), codes, texts, "", self.separator)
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


def shell_word(text: str) -> str:
    """Quote text for a shell: with double quotes if possible, which Windows understands too."""
    needless = shlex.quote(text) == text
    return shlex.quote(text) if needless or set(text) & set('"$`\\!') else f'"{text}"'


def worded(fault: Fault, lines: np.ndarray) -> str:
    """Write a fault as it follows the file's name, with flags that can be pasted."""
    ways = []
    for flag, values in fault.remedies.items():
        start = "add"
        if flag in ("order", "classes"):
            quoted = (
                '"' + v.replace('"', '""') + '"' if {",", '"'} & set(v) else v for v in values
            )
            start = "rearrange this, lowest first:" if flag == "order" else "if it is a class, add"
            flag, values = "order", [",".join(quoted)]
        flags = (f"--{flag}{'=' if v[:1] == '-' else ' '}{shell_word(v)}" for v in values)
        ways.append(" ".join([start, *flags]).replace("\n", " "))
    return ("" if fault.row is None else f", line {lines[fault.row]}") + f": {fault.advised(ways)}"


@contextlib.contextmanager
def blame(path: Path, lines: np.ndarray) -> Iterator[None]:
    """Add the file's name and lines to an error from code that knows only of rows."""
    try:
        yield
    except TableError as error:
        raise ValueError(f"{path}{'. Also'.join(worded(f, lines) for f in error.args)}") from None
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
