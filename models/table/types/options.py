"""Ticked options, as a form writes them: "Go;Python"."""

import functools
from collections import Counter
from dataclasses import dataclass
from typing import Self

import numpy as np

from ..cells.words import meaning, normalised
from ..raw import RawColumn
from ..settings import ReadSettings
from .base import Column, ColumnType, Examples, Readings, commonest
from .number import parse_numbers

SEPARATORS = ";|,"
MAX_OPTIONS = 200  # the most often ticked; each becomes an input
MIN_LIST_SHARE = 0.02  # of the rows. Fewer are remarks that happen to hold a comma
MIN_LISTS = 2  # different ones. One alone may be a category with a comma in its name

tidy = functools.lru_cache(maxsize=10_000)(normalised)  # the same few options come again and again


def split_options(text: str, separator: str) -> list[str]:
    """Return the options that one cell ticks."""
    return [option for option in map(tidy, text.split(separator)) if option]


@dataclass
class OptionsType(ColumnType):
    """A column of lists. It is read as one yes or no for each option."""

    name = "options"
    title = "Ticked options"

    separator: str = ";"

    @classmethod
    def recognise(cls, raw: RawColumn) -> Self | None:
        for separator in SEPARATORS:
            if has_lists(raw, separator):
                options = ticked_options(raw.as_text, separator)
                if options:
                    return cls(options, separator)
        return None

    def read(self, raw: RawColumn, settings: ReadSettings) -> Readings:
        raw = raw.as_text
        positions = {option: position for position, option in enumerate(self.words)}
        # One more row, for blank cells; and one more column, for options that training never met.
        ticks = np.zeros((len(raw.texts) + 1, len(positions) + 1), bool)
        for row, text in enumerate(raw.texts):
            separator = self.separator
            if separator not in text and meaning(text) not in positions:
                separator = max(SEPARATORS, key=text.count)  # it may have changed since training
            ticked = [positions.get(option, -1) for option in split_options(text, separator)]
            ticks[row, ticked] = True
        knows_all = len(self.words) < MAX_OPTIONS  # otherwise a new option may be a rare old one
        unseen_count = int(raw.counts @ ticks[:-1, -1]) if knows_all else 0
        return Readings.only(Column(self, {"ticks": ticks[raw.codes, :-1]}, unseen_count))

    def is_blank(self, column: Column) -> np.ndarray:
        return np.count_nonzero(column.parts["ticks"], axis=1) == 0

    def examples(self, column: Column) -> Examples:
        ticked = commonest(column.parts["ticks"].sum(axis=0))
        alone = np.eye(len(self.words), dtype=bool)[ticked]
        names = [f"only {self.words[option]}" for option in ticked]
        return Examples(names, Column(self, {"ticks": alone}))


def has_lists(raw: RawColumn, separator: str) -> bool:
    """Say whether enough cells hold the separator, and are not numbers such as 1,250."""
    is_list = np.array([separator in text for text in raw.texts], bool)
    if not is_list.any():
        return False
    is_list &= ~raw.parsed(parse_numbers).is_number
    return bool(
        is_list.sum() >= MIN_LISTS and raw.counts[is_list].sum() >= MIN_LIST_SHARE * len(raw)
    )


def ticked_options(raw: RawColumn, separator: str) -> list[str]:
    """Return the options, if that is what they are.

    A list of options differs from "Lyon, France" in that its later items often come first too.
    """
    first: Counter[str] = Counter()
    later: Counter[str] = Counter()
    for text, count in zip(raw.texts, raw.counts.tolist(), strict=True):
        for position, option in enumerate(split_options(text, separator)):
            counter = later if position else first
            counter[option] += count
        if max(len(first), len(later)) > len(raw.texts):  # stop early on prose
            return []
    ticks = first + later
    also_first = sum(count for option, count in later.items() if option in first)
    if 2 * also_first <= later.total() or len(ticks) > len(raw.texts):
        return []
    by_ticks = sorted(ticks, key=lambda option: (-ticks[option], option))
    return sorted(by_ticks[:MAX_OPTIONS])
