"""Read a delimited text file, as people save it, into named columns."""

import contextlib
import csv
import functools
import io
import itertools
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from . import progress

MAX_COLUMNS = 2000
SAMPLE_ROWS = 1000  # the separator, the header and the decimal mark are judged on these
BLANKS = {"", "?", "na", "n/a", "#n/a", "nan", "null"}

Cell = float | str  # a number, NaN for a blank, or a word
Row = tuple[int, list[str]]  # the line in the file, and the cells as written


def key(cell: Cell) -> Cell:
    """Return the form in which cells and names are compared.

    >>> key(" Very  High.")
    'very high'
    """
    if not isinstance(cell, str):
        return cell
    return " ".join(unicodedata.normalize("NFKC", cell).split()).casefold().removesuffix(".")


@functools.lru_cache(maxsize=100_000)  # also keeps one copy of a word, however often it occurs
def parse_word(text: str) -> Cell:
    """Read a cell that is not a number."""
    return math.nan if key(text) in BLANKS else text.strip()


def comma_to_point(text: str) -> str:
    """Rewrite a decimal comma. A point may then mark thousands, so it must not parse."""
    return text.replace(".", "!").replace(",", ".")


def parse_cell(text: str, decimal_comma: bool = False) -> Cell:
    """Read one cell.

    >>> parse_cell(" 7,5", decimal_comma=True), parse_cell("N/A"), parse_cell(" Low ")
    (7.5, nan, 'Low')
    """
    try:
        return float(comma_to_point(text) if decimal_comma else text)
    except ValueError:
        return parse_word(text)


def is_word(text: str) -> bool:
    """Say whether a cell is a word, whichever decimal mark is in use."""
    return isinstance(parse_cell(text.replace(",", ".")), str)


def has_words(cells: Iterable[Cell]) -> bool:
    """Say whether any cell is neither a number nor a blank."""
    return any(isinstance(cell, str) for cell in cells)


def parse_cells(texts: Sequence[str], decimal_comma: bool) -> np.ndarray:
    """Read a run of one column's cells: as floats if there is no word, otherwise as objects."""
    try:  # for speed: most columns are plain numbers
        return np.array([*map(comma_to_point, texts)] if decimal_comma else texts, dtype=float)
    except ValueError:
        cells = {text: parse_cell(text, decimal_comma) for text in set(texts)}
        dtype = object if has_words(cells.values()) else float
        return np.array([cells[text] for text in texts], dtype=dtype)


def filled(cells: list[str]) -> int:
    """Count the cells that hold something."""
    return sum(1 for cell in cells if cell.strip())


class Table:
    """A file's column names and rows. `expected` names help to tell the header from a title."""

    def __init__(self, path: Path, encoding: str, header: bool, expected: list[str]) -> None:
        self.path, self.encoding, self.header = path, encoding, header
        self.content = path.read_bytes()  # kept, so that a pipe too can be gone through twice
        self.separator = max("\t;,|", key=self._regularity)
        sample = list(itertools.islice(self._split(self.separator), SAMPLE_ROWS))
        if not sample:
            raise self.error("the file is empty")
        start = self._skip_titles([cells for _, cells in sample], expected)
        self.start_line, first = sample[start]
        if len(first) > MAX_COLUMNS:
            raise self.error(f"{len(first):,} columns; the limit is {MAX_COLUMNS:,}")
        parsed = parse_cells(first, decimal_comma=False)
        if header and not has_words(parsed) and set(np.diff(parsed)) != {1}:  # 0,1,2 is a header
            raise self.error("numbers where a header should be; see --no-header", self.start_line)
        self.headings = first if header else [""] * len(first)
        self.names = [name.strip() or str(i) for i, name in enumerate(self.headings, 1)]
        self.positions = {key(name): i for i, name in enumerate(self.names)}
        for i, name in enumerate(self.names):
            if self.positions[key(name)] != i:
                advice = "rename one or, if this is not a header, use --no-header"
                raise self.error(f"two columns are named {name!r}; {advice}", self.start_line)
        self.decimal_comma = self._has_decimal_commas(sample[start + header :])

    def error(self, cause: str, line: int | None = None) -> ValueError:
        """Make an error that names the file and the place."""
        return ValueError(f"{self.path}{f', line {line}' if line else ''}: {cause}")

    @contextlib.contextmanager
    def blame(self) -> Iterator[None]:
        """Add the file's name to an error from code that knows nothing of files."""
        try:
            yield
        except ValueError as error:
            raise self.error(str(error)) from None

    def has(self, name: str) -> bool:
        """Say whether there is a column of this name."""
        return key(name) in self.positions

    def renumber(self, names: list[str], optional: str) -> None:
        """Number the columns as in another file without a header; one of them may be absent."""
        if len(self.names) not in (len(names), len(names) - 1):
            wanted = f"{len(names)} columns, or {len(names) - 1} without the label"
            raise self.error(f"expected {wanted}; found {len(self.names)}", self.start_line)
        self.names = [name for name in names if name != optional or len(self.names) == len(names)]
        self.positions = {key(name): i for i, name in enumerate(self.names)}

    def find(self, name: str) -> str:
        """Return the file's own spelling of a column's name."""
        if not self.has(name):
            found = ", ".join(repr(known[:50]) for known in self.names[:30])
            advice = " (if that is not a header, train with --no-header)" if self.header else ""
            raise self.error(f"no column {name!r} among {found}{advice}", self.start_line)
        return self.names[self.positions[key(name)]]

    def rows(self) -> Iterator[Row]:
        """Yield the data rows, each exactly as wide as the header."""
        width = len(self.names)
        for line, cells in self._split(self.separator, strict=True):
            if line < self.start_line + self.header:
                continue
            if len(cells) != width:  # forgiven only if a trailing separator explains it
                short_by_one = len(cells) == width - 1 and self.header and not self.headings[-1]
                if filled(cells[width:]) or (len(cells) < width and not short_by_one):
                    raise self.error(f"expected {width} cells, found {len(cells)}", line)
                cells = [*cells, ""][:width]
            yield line, cells

    def read(self) -> tuple[dict[str, np.ndarray], np.ndarray]:
        """Return the columns by name, and each row's line in the file."""
        rows, lines, count = self.rows(), [], 0
        pieces: dict[str, list[np.ndarray]] = {name: [] for name in self.names}
        while chunk := list(itertools.islice(rows, 250)):  # text is bulky: convert as we go
            numbers, cells = zip(*chunk, strict=True)
            lines.append(np.array(numbers))
            for name, texts in zip(self.names, zip(*cells, strict=True), strict=True):
                pieces[name].append(parse_cells(texts, self.decimal_comma))
            count += len(chunk)
            progress.show(f"reading row {count:,}")
        if not lines:
            raise self.error("there are no rows below the header", self.start_line)
        columns = {name: np.concatenate(pieces.pop(name)) for name in self.names}
        return columns, np.concatenate(lines)

    def _split(self, separator: str, strict: bool = False) -> Iterator[Row]:
        """Yield every row that is not empty."""
        text = io.TextIOWrapper(io.BytesIO(self.content), self.encoding, newline="")
        reader = csv.reader(text, delimiter=separator, skipinitialspace=True, strict=strict)
        line = 1
        try:
            for cells in reader:
                if any(map(str.strip, cells)):
                    yield line, cells
                line = reader.line_num + 1
        except csv.Error as error:
            raise self.error(f"a quote is out of place or never closed ({error})", line) from None
        except UnicodeError:
            encoding = self.encoding.removesuffix("-sig")
            advice = "save it as CSV UTF-8, or give --encoding (such as cp1252 or utf-16)"
            raise self.error(f"this is not {encoding} text; {advice}") from None

    def _regularity(self, separator: str) -> int:
        """Count the first rows that this separator cuts into the same number of cells."""
        widths: Counter[int] = Counter()
        with contextlib.suppress(ValueError):  # a real fault comes up again with the winner
            for _, cells in itertools.islice(self._split(separator), 100):
                widths[len(cells)] += len(cells) > 1
        return max(widths.values(), default=0)

    def _skip_titles(self, sample: list[list[str]], expected: list[str]) -> int:
        """Return the position of the header, or of the first row in a file without one."""
        if not self.header:  # a title is a word alone in the first cell, above fuller rows
            if max(map(filled, sample)) < 3:
                return 0
            titles = [is_word(row[0]) and not filled(row[1:]) for row in sample]
            return titles.index(False)
        width = Counter(map(len, sample)).most_common(1)[0][0]
        counts = [filled(row) if len(row) == width else 0 for row in sample]
        fullest = max(counts)
        first_full = next(i for i, count in enumerate(counts) if 2 * count > fullest)
        wanted = {key(name) for name in expected if not name.isdigit()}
        nearby = [*range(first_full, -1, -1), *range(first_full, len(sample))[1:10]]
        return max(nearby, key=lambda i: len(wanted & set(map(key, sample[i]))))

    def _has_decimal_commas(self, sample: list[Row]) -> bool:
        """Go by the majority. Only beside semicolons is 1,234 taken for a decimal on its own."""
        text = "\n".join(cell.strip() for _, cells in sample for cell in cells[:100])
        points, commas = (len(re.findall(rf"(?mi)^[-+]?\d*[{m}]\d+(?:e.*)?$", text)) for m in ".,")
        thousands = len(re.findall(r"(?m)^[-+]?[1-9]\d{0,2},\d{3}$", text))
        return commas >= points if self.separator == ";" else commas - thousands > points
