"""When two spellings mean the same thing."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any

import numpy as np

from .numbers import read_number

BLANKS = {"", "?", "na", "n/a", "nan", "null", "<na>", "nat"}
BLANKS |= {"#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!", "#spill!", "#calc!"}
GUARD = re.compile(r"^'(?=\s*[-+=@])")  # what `score` puts before a word that looks like a formula


def spell(value: Any) -> str:
    """Write a value as a person would: 3, not 3.0."""
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def as_written(text: str) -> str:
    """Take off only what a file adds: the spaces around a cell, and our own guard."""
    return GUARD.sub("", text.strip()).strip()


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
    point, comma, unit = read_number(text)
    number = comma if math.isnan(point) else point
    return spell(number) if not unit and abs(number) < 1e15 else normalised(text)


def heading(text: str) -> str:
    """As `normalised`, and close up the words, so that "Visit Date" is "visit_date"."""
    return re.sub(r"[\s_.-]", "", normalised(text))


def is_blank(text: str) -> bool:
    """Say whether a cell stands for no value."""
    return normalised(text) in BLANKS


def look_up(
    texts: Sequence[str], known: Sequence[str], loosest: Callable[[str], Hashable] | None = meaning
) -> np.ndarray:
    """Return each text's position in `known`, or -1. The closest unambiguous spelling wins.

    >>> look_up(["AA", "aa", "b"], ["Aa", "AA", "B"]).tolist()
    [1, -1, 2]
    """
    exact = {text: position for position, text in enumerate(known)}
    found = np.array([exact.get(text, -1) for text in texts], dtype=np.int32)
    for form in [as_written, normalised, loosest] if loosest else [as_written]:
        if len(lost := np.flatnonzero(found < 0).tolist()):
            positions: dict[Hashable, int] = {}
            for position, key in enumerate(map(form, known)):
                positions[key] = -1 if key in positions else position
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


def match_headings(wanted: Sequence[str], present: Sequence[str]) -> np.ndarray:
    """Return where each wanted heading is, or -1. No column can stand in for two."""
    found = look_up(wanted, present, heading)
    uses = np.bincount(found + 1)[found + 1]
    for i in np.flatnonzero((found >= 0) & (uses > 1)).tolist():
        if wanted[i] != present[found[i]]:
            found[i] = -1
    return found
