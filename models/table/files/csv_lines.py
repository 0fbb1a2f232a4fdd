"""Split a text file into rows of cells. What a CSV writer wrote comes back exactly."""

import codecs
import csv
import functools
import io
import itertools
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, cast

from ..errors import FileError

MAX_CELL = 1_000_000  # characters
MAX_LINE = 4_000_000
BATCH = 100  # lines are checked this many at a time, so that an endless one is met early
# How xlsx and zip, xls, gzip, bzip2, xz, 7z and rar files begin.
NOT_TEXT = (b"PK\3\4", b"\xd0\xcf\x11", b"\x1f\x8b", b"BZh9", b"\xfd7z", b"7z\xbc", b"Rar!\x1a")
BYTE_ORDER_MARKS = (b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff")
NUL = "\0"  # stands between cells from here on, as no text file has one
QUOTED_CELL = re.compile(r'"(?:[^"]|"")*+(?:"|$)')
ENCODINGS = ("cp1252", "latin-1", "utf-16")

# A byte that cannot be decoded becomes a NUL, so that its line can be named.
codecs.register_error("as_nul", lambda error: (NUL, cast(UnicodeDecodeError, error).end))


class Text(NamedTuple):
    """A file's lines, each with its line ending."""

    lines: list[str]
    has_mark: bool  # a byte-order mark, by which Excel knows the encoding


class Row(NamedTuple):
    """One row, which takes several lines if a quoted cell holds line breaks."""

    line: int  # the first, counted from 1
    cells: list[str]
    line_count: int = 1
    has_stray_quote: bool = False


def read_text(path: Path, encoding: str) -> Text:
    """Read a file, or say why it is not the text of a table."""
    lines: list[str] = []
    with path.open("rb") as file:
        start = file.peek()
        if start.startswith(NOT_TEXT):
            raise FileError(path, "this is a workbook or an archive; open it, and save it as CSV")
        text = io.TextIOWrapper(file, encoding, errors="as_nul", newline="")
        unread = iter(functools.partial(text.readline, MAX_LINE + 1), "")
        try:
            for batch in itertools.batched(unread, BATCH, strict=False):
                lines += batch
                if NUL in "".join(batch):
                    index = next(index for index, line in enumerate(lines) if NUL in line)
                    raise not_text(path, encoding, index + 1)
                longest = max(batch, key=len)
                if len(longest) > MAX_LINE:
                    cause = f"this line is over the limit of {MAX_LINE:,} characters"
                    raise FileError(path, cause, lines.index(longest) + 1)
        except UnicodeError:  # UTF-16 without its byte-order mark
            raise not_text(path, encoding, 1) from None
    csv.field_size_limit(MAX_LINE)
    return Text(lines, start.startswith(BYTE_ORDER_MARKS))


def not_text(path: Path, encoding: str, line: int) -> FileError:
    """Say that a line cannot be decoded, and offer the usual encodings but the one that failed."""
    failed = codecs.lookup(encoding)
    others = " or ".join(name for name in ENCODINGS if codecs.lookup(name).name != failed.name)
    advice = f"save it as CSV UTF-8, or give --encoding (such as {others})"
    return FileError(path, f"this is not {encoding.removesuffix('-sig')} text; {advice}", line)


def split_plainly(line: str, separator: str) -> list[str]:
    """Split one line, and take any quotes for ordinary characters."""
    line = line.rstrip("\r\n")
    return line.split(separator) if separator else [line]


def is_padded(line: str, separator: str) -> bool:
    """Say whether a space comes before a cell's opening quote. Only typed files have that."""
    if not separator or f'{separator} "' not in line:
        return False
    before_quotes = QUOTED_CELL.split(line)[:-1]
    return any(text.endswith(f"{separator} ") for text in before_quotes)


def parse_row(lines: list[str], index: int, separator: str, width: int | None = None) -> Row:
    """Read the row that starts on a line. Quotes that break the rules of CSV are kept as text."""
    line = lines[index]
    if '"' not in line:
        return Row(index + 1, split_plainly(line, separator))

    following = (lines[later] for later in range(index, len(lines)))
    reader = csv.reader(
        following,
        delimiter=separator or NUL,
        skipinitialspace=is_padded(line, separator),
        strict=True,
    )
    try:
        row = Row(index + 1, next(reader), reader.line_num)
    except csv.Error:
        return Row(index + 1, split_plainly(line, separator), has_stray_quote=True)
    if row.line_count > 1 and width not in (None, len(row.cells)):
        plain = split_plainly(line, separator)
        if len(plain) == width:
            return Row(index + 1, plain, has_stray_quote=True)
    return row


def filled_rows(lines: list[str], separator: str) -> Iterator[Row]:
    """Yield every row that is not empty."""
    index = 0
    while index < len(lines):
        row = parse_row(lines, index, separator)
        index += row.line_count
        if any(cell.strip() for cell in row.cells):
            yield row
