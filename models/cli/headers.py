"""Tell a table's header from the titles above it, and from further header rows below it."""

from collections import Counter
from collections.abc import Collection

from ..columns.dates import is_date
from ..columns.numbers import is_number
from ..columns.words import heading, is_blank, normalised

MAX_EXTRA_HEADERS = 3


def filled(cells: list[str]) -> int:
    """Count the cells that hold something."""
    return sum(1 for cell in cells if cell.strip())


def is_value(text: str) -> bool:
    """Say whether a cell is a number or a date."""
    return is_number(text) or is_date(text)


def first_row(sample: list[list[str]]) -> int:
    """In a file without a header, a title is a word alone in the first cell, above fuller rows."""
    if max(map(filled, sample)) < 3:
        return 0
    titles = [not (is_value(row[0]) or is_blank(row[0]) or filled(row[1:])) for row in sample]
    return titles.index(False)


def header_row(sample: list[list[str]], expected: list[str]) -> int:
    """Return the first full row, or one near it that has more of the `expected` names."""
    width = Counter(map(len, sample)).most_common(1)[0][0]
    counts = [filled(row) if len(row) == width else 0 for row in sample]
    fullest = max(counts)
    first_full = next(i for i, count in enumerate(counts) if 2 * count > fullest)
    wanted = {heading(name) for name in expected if not name.isdigit()}
    nearby = [*range(first_full, -1, -1), *range(first_full, len(sample))[1:10]]
    return max(nearby, key=lambda i: len(wanted & set(map(heading, sample[i]))))


def is_data(header: list[str]) -> bool:
    """Say whether a supposed header is all numbers, other than 0, 1, 2 or 1, 2, 3."""
    filled_cells = [cell for cell in header if not is_blank(cell)]
    counting = [str(n) for n in range(len(filled_cells) + 1)]
    return all(map(is_number, filled_cells)) and filled_cells not in (counting[:-1], counting[1:])


def has_row_names(header: list[str], rows: list[list[str]]) -> bool:
    """R leaves out the heading of its row names, which are distinct words or whole numbers."""
    names = [row[0] for row in rows]
    one_wider = {len(row) for row in rows} == {len(header) + 1}
    plausible = all(name.strip().isdecimal() or not is_number(name) for name in names)
    distinct = len(set(names)) == len(rows) >= 3
    return one_wider and plausible and distinct and any(row[-1].strip() for row in rows)


def extra_headers(rows: list[list[str]], known: Collection[str]) -> int:
    """Count the rows at the top that are questions, units or codes, and not data.

    No cell of such a row fits its column, and the columns are regular enough for that to be odd.
    """
    for count, row in enumerate(rows[:MAX_EXTRA_HEADERS]):
        below = [other for other in rows[count + 1 :] if len(other) >= len(row)]
        oddness = 0
        for i, cell in enumerate(row):
            if is_blank(cell):
                continue
            column = [other[i] for other in below if not is_blank(other[i])]
            numeric = 2 * sum(map(is_value, column[:30])) > len(column[:30])
            seen = set(map(normalised, set(column)))
            if len(seen) < 2 and len(column) < len(below):
                continue  # a tick box, whose second heading is the word that a tick leaves
            word = normalised(cell)
            if (numeric and is_value(cell)) or word in seen or word in known:
                return count
            oddness += 2 if numeric else len(column) >= max(20, 4 * len(seen))
        if oddness < 2:
            return count
    return min(len(rows), MAX_EXTRA_HEADERS)
