"""When two spellings mean the same thing."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from .numbers import read_number

BLANKS = {"", "?", "na", "n/a", "nan", "null", "<na>", "nat"}
BLANKS |= {"#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!", "#spill!", "#calc!"}
GUARD = re.compile(r"^'(?=\s*[-+=@])")  # what `score` puts before a word that looks like a formula
MAX_EXACT = 1e15  # above this, a float cannot tell neighbouring whole numbers apart


def spell(value: Any) -> str:
    """Write a value as a person would: 3, not 3.0."""
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def as_written(text: str) -> str:
    """Take off only what a file adds: the spaces around a cell, and our own guard."""
    return GUARD.sub("", text.strip()).strip()


def in_quotes(text: str, special: re.Pattern[str]) -> str:
    """Quote a cell as CSV does, if it has a special character."""
    return '"' + text.replace('"', '""') + '"' if special.search(text) else text


def normalised(text: str) -> str:
    """Take off letter case, spacing, curly apostrophes and a final full stop too.

    >>> normalised(" Very  High.")
    'very high'
    """
    text = unicodedata.normalize("NFKC", as_written(text)).replace("\u2019", "'")
    return " ".join(text.split()).casefold().removesuffix(".")


def meaning(text: str) -> str:
    """As `normalised`, and write all the spellings of one bare number alike.

    >>> meaning("2,50"), meaning("TRUE"), meaning("18_24")
    ('2.5', '1', '18_24')
    """
    number = read_number(text)
    if not number.unit and abs(number.value) < MAX_EXACT:
        return spell(number.value)
    return normalised(text)


def heading(text: str) -> str:
    """As `normalised`, and remove the gaps, so that "Visit Date" is "visit_date"."""
    return re.sub(r"[\s_.-]", "", normalised(text))


def is_blank(text: str) -> bool:
    """Say whether a cell stands for no value."""
    return normalised(text) in BLANKS


def is_word(text: str) -> bool:
    """Say whether a text is plainly a word, and not a number gone wrong."""
    return not any(map(str.isdigit, text))


def by_meaning(texts: Iterable[str]) -> list[list[str]]:
    """Group the spellings that mean the same, in an order that does not depend on the rows'."""
    groups: dict[str, set[str]] = {}
    for text in texts:
        groups.setdefault(meaning(text), set()).add(as_written(text))
    return [sorted(groups[key]) for key in sorted(groups)]


def look_up(
    texts: Sequence[str],
    known: Sequence[str],
    forms: Sequence[Callable[[str], str]] = (as_written, normalised, meaning),
) -> np.ndarray:
    """Return each text's position in `known`, or -1. Looser `forms` are tried in turn.

    >>> look_up(["AA", "aa", "b"], ["Aa", "AA", "B"]).tolist()
    [1, -1, 2]
    """
    exact = {text: position for position, text in enumerate(known)}
    found = np.array([exact.get(text, -1) for text in texts], dtype=np.int32)
    for form in forms:
        lost = np.flatnonzero(found < 0).tolist()
        if not lost or not known:
            break
        positions: dict[str, int] = {}
        for position, key in enumerate(map(form, known)):
            positions[key] = -1 if key in positions else position  # an ambiguous match is no match
        found[lost] = [positions.get(form(texts[i]), -1) for i in lost]
    return found


def distinct_names(names: Iterable[str]) -> list[str]:
    """Number repeated headings as pandas does.

    >>> distinct_names(["Other", "Other", "x"])
    ['Other', 'Other.1', 'x']
    """
    repeats: Counter[str] = Counter()
    result: dict[str, None] = {}
    for name in names:
        candidate = name
        while candidate in result:
            repeats[name] += 1
            candidate = f"{name}.{repeats[name]}"
        result[candidate] = None
    return list(result)


def match_headings(wanted: Sequence[str], present: Sequence[str]) -> list[int]:
    """Return where each wanted heading is, or -1. No column is matched twice."""
    found = look_up(wanted, present, (as_written, normalised, heading)).tolist()
    uses = Counter(found)
    for i, position in enumerate(found):
        if position >= 0 and uses[position] > 1 and wanted[i] != present[position]:
            found[i] = -1
    return found
