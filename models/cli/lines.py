"""Split a text file into rows of cells, and never lose one silently."""

import contextlib
import csv
import functools
import io
import itertools
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from ..columns.numbers import is_number
from ..columns.words import is_blank

MAX_CELL = 1_000_000  # characters
MAX_LINE = 4_000_000
# How xlsx and zip, xls, gzip, bzip2, xz, 7z and rar files begin.
NOT_TEXT = (b"PK\3\4", b"\xd0\xcf\x11", b"\x1f\x8b", b"BZh9", b"\xfd7z", b"7z\xbc", b"Rar!\x1a")

Row = tuple[int, str]  # the line in the file, from 1, and the cells as written with NULs between


class Lines:
    """A file's lines, and its separator."""

    def __init__(self, path: Path, encoding: str) -> None:
        self.path, self.lines = path, list[str]()
        self.long_rows: set[int] = set()  # the lines on which a row of several lines starts
        with path.open("rb") as file:
            if file.peek(8).startswith(NOT_TEXT):
                raise self.error("this is a workbook or an archive; open it, and save it as CSV")
            self._read(io.TextIOWrapper(file, encoding, newline=""), encoding)
        csv.field_size_limit(MAX_CELL)
        self.separator = max("\t;,|", key=self._regularity)
        self.long_rows.clear()

    def error(self, cause: str, line: int | None = None) -> ValueError:
        """Make an error that names the file and the place."""
        return ValueError(f"{self.path}{f', line {line}' if line else ''}: {cause}")

    def rows(self, separator: str) -> Iterator[Row]:
        """Yield every row that is not empty."""
        dialect = csv.reader([], delimiter=separator, skipinitialspace=True).dialect
        lines, padded, line = iter(self.lines), f"{separator} ", 0
        try:
            for text in lines:
                line += 1
                if '"' in text or padded in text or text[0] == " " or len(text) > MAX_CELL:
                    reader = csv.reader(itertools.chain([text], lines), dialect)
                    cells = next(reader)
                    if reader.line_num > 1 or cells[-1].endswith(("\n", "\r")):
                        yield from self._long_row(line, reader.line_num, cells, separator)
                        line += reader.line_num - 1
                        continue
                    row = "\0".join(cells)
                else:  # there is nothing to parse, and making each cell a string is slow
                    row = text.rstrip("\r\n").replace(separator, "\0")
                if row.lstrip("\0 \t\xa0"):
                    yield line, row
        except csv.Error as error:
            cause = f"a quote is out of place or never closed ({error})"
            if len(self.lines[line - 1]) > MAX_CELL:
                cause = f"a cell is over the limit of {MAX_CELL:,} characters"
            raise self.error(cause, line) from None

    def _long_row(self, first: int, count: int, cells: list[str], separator: str) -> Iterator[Row]:
        """A quoted cell may hold line breaks. But if each line is a row, the quotes were stray."""
        lines = self.lines[first - 1 : first - 1 + count]
        rows = {
            number: [cell.strip().strip('"') for cell in line.split(separator)]
            for number, line in enumerate(lines, first)
            if line.strip()
        }
        widths = set(map(len, rows.values()))
        if len(widths) == 1 and min(widths) >= max(2, len(cells)):
            numeric = [i for i, cell in enumerate(cells) if is_number(cell)]
            alike = all(
                is_number(row[i]) or is_blank(row[i]) for row in rows.values() for i in numeric
            )
            if separator == "\t" or (numeric and alike):
                yield from ((number, "\0".join(row)) for number, row in rows.items())
                return
        self.long_rows.add(first)
        strictly = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
        yield first, "\0".join(next(strictly))

    def _read(self, text: io.TextIOWrapper, encoding: str) -> None:
        lines = iter(functools.partial(text.readline, MAX_LINE + 1), "")
        with contextlib.suppress(UnicodeError):
            while True:
                batch = list(itertools.islice(lines, 100))
                if not batch:
                    return
                if "\0" in "".join(batch):
                    break
                self.lines += batch
                if len(longest := max(batch, key=len)) > MAX_LINE:
                    cause = f"this line is over the limit of {MAX_LINE:,} characters"
                    raise self.error(cause, self.lines.index(longest) + 1)
        advice = "save it as CSV UTF-8, or give --encoding (such as cp1252 or utf-16)"
        raise self.error(f"this is not {encoding.removesuffix('-sig')} text; {advice}")

    def _regularity(self, separator: str) -> int:
        """Count the first rows that this separator cuts into the same number of cells."""
        widths: Counter[int] = Counter()
        with contextlib.suppress(ValueError):  # a real fault comes up again with the winner
            for _, row in itertools.islice(self.rows(separator), 100):
                widths[row.count("\0")] += "\0" in row
        return max(widths.values(), default=0)
