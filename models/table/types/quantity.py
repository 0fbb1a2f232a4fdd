"""What numbers, dates and durations share: values in order, perhaps with words among them."""

from collections import Counter
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from ..cells.words import by_meaning, distinct_names, is_word, look_up, meaning
from ..errors import Fault, Remedy, TableError, quoted
from ..raw import RawColumn, by_row, count_codes
from .base import FORMATS, MAX_LISTED, Column, ColumnType, Encoder, Examples, Readings, commonest

MIN_VALUES = 3  # with fewer numbers among its words, a column is categorical
MAX_NAMED = 3  # bad cells that are worth listing one by one
MAX_STEPS = 7  # an explanation tries every value of a scale this short
LEVELS = [0.1, 0.3, 0.5, 0.7, 0.9]  # and these quantiles of a longer one
# A new value is far if it passes training's range by three times that range, which a long tail
# seldom does; and by a twentieth of its size, which next year's number does not.
FAR_SPANS = 3
FAR_SHARE = 0.05
MAX_MORE_DIGITS = 11  # beyond the usual 6, which makes all that a float has


def answers_among(raw: RawColumn, others: np.ndarray, values: int, is_scale: bool) -> list | None:
    """Return the words, such as "Don't know", that are answers beside a column's values.

    `others` marks the texts that are not values. If they are as varied as the `values`, the
    column is not of this type, and the result is None. Otherwise a text that recurs is an answer,
    and so is any word on a short scale. The rest are mistakes, which reading will report.
    """
    counts: Counter[str] = Counter()
    for position in np.flatnonzero(others):
        counts[meaning(raw.texts[position])] += raw.counts[position]
    if values == 0 or (counts and values < max(MIN_VALUES, len(counts) + 1)):
        return None
    words = [group[0] for group in by_meaning(raw.texts[i] for i in np.flatnonzero(others))]
    return [word for word in words if counts[meaning(word)] > 1 or (is_scale and is_word(word))]


@dataclass
class Quantity(ColumnType):
    """A subclass parses the texts; this class deals with words, formats and mistakes."""

    formats: ClassVar[tuple[str, ...]] = ("",)
    setting: ClassVar[str] = ""  # that chooses among the formats

    @property
    def expected(self) -> str:
        """What a cell should be, for a message."""
        return f"a {self.name}"

    @property
    def takes_new_words(self) -> bool:
        """Whether a word that training never met is a blank, and not a mistake."""
        return bool(self.words)

    def is_blank(self, column: Column) -> np.ndarray:
        has_no_value = np.isnan(column.numbers)
        return has_no_value & (column.codes < 0) if "codes" in column.parts else has_no_value

    def encode(self, column: Column, encoder: Encoder) -> list[np.ndarray]:
        return [column.numbers]

    def ordered_values(self, column: Column) -> np.ndarray:
        return column.numbers

    def plausible_range(self, lowest: float, highest: float) -> tuple[float, float]:
        reach = max(FAR_SPANS * (highest - lowest), FAR_SHARE * max(-lowest, highest))
        low, high = lowest - reach, highest + reach
        # A sign that training never had is far too.
        return (max(low, 0) if lowest >= 0 else low), (min(high, 0) if highest <= 0 else high)

    def combine(self, raw: RawColumn, per_text: np.ndarray, plain: list[np.ndarray]) -> Readings:
        """Merge the texts' values, (formats, texts), with the plain numbers in each format."""
        is_value = ~np.isnan(per_text).all(axis=0)
        answers, unseen_count = self.read_words(raw, np.flatnonzero(~is_value))
        values = plain
        if raw.texts:
            values = [
                np.where(raw.codes < 0, numbers, by_row(texts, raw.codes, np.nan))
                for texts, numbers in zip(per_text, plain, strict=True)
            ]
        possible = self.possible_formats(raw, values)
        columns = {
            format: Column(self, {"numbers": numbers} | answers, unseen_count)
            for format, numbers in possible.items()
        }
        return Readings(columns, self.setting, first_disagreement(list(possible.values())))

    def read_words(self, raw: RawColumn, others: np.ndarray) -> tuple[dict[str, np.ndarray], int]:
        """Return the part for the answers, if there are any, and how many rows hold a new word."""
        if not (len(others) or self.words):
            return {}, 0
        found = np.full(len(raw.texts), -1, np.int32)
        found[others] = look_up([raw.texts[i] for i in others], self.words)
        unknown = others[found[others] < 0]
        bad = [i for i in unknown if not (self.takes_new_words and is_word(raw.texts[i]))]
        if bad:
            raise self.refusal(raw, bad)
        answers = {"codes": by_row(found, raw.codes, -1)} if self.words else {}
        return answers, int(raw.counts[unknown].sum())

    def possible_formats(self, raw: RawColumn, values: list[np.ndarray]) -> dict[str, np.ndarray]:
        """Keep the formats in which every value can be read."""
        unread = np.array([np.isnan(numbers) for numbers in values])  # (formats, rows)
        unread &= ~unread.all(axis=0)  # a blank rules nothing out
        failures = np.array([np.count_nonzero(rows) for rows in unread])
        if failures.min() == 0:
            return {self.formats[i]: values[i] for i in np.flatnonzero(failures == 0)}
        best = int(failures.argmin())
        text = raw.as_text
        odd = np.unique(text.codes[unread[best]]).tolist()
        raise self.refusal(
            text, odd, f" with {FORMATS[self.formats[best]]}, as most of the others are"
        )

    def refusal(self, raw: RawColumn, bad: list[int], detail: str = "") -> TableError:
        """Name the first of some texts that cannot be read, and the ways out."""
        row = raw.first_row(bad)
        cause = f"{quoted(raw.text_at(row))} in column {raw.name!r} is not {self.expected}{detail}"
        if len(bad) > 1:
            cause += f", nor are {len(bad) - 1:,} other values"
        if len(bad) > MAX_NAMED:
            remedy = Remedy("drop", column=raw.name, lead="correct them, or")
        else:
            texts = tuple(raw.texts[position].strip() for position in bad)
            remedy = Remedy("missing", texts, raw.name, lead="correct the data, or")
        return TableError(Fault(cause, row, [remedy]))

    def examples(self, column: Column) -> Examples:
        known = column.numbers[~np.isnan(column.numbers)]
        values = np.unique(known)
        low, high = np.quantile(known, [LEVELS[0], LEVELS[-1]], method="nearest")
        if low == high:
            low, high = values[0], values[-1]
        if len(values) > MAX_STEPS:
            values = np.union1d(np.quantile(known, LEVELS, method="nearest"), [low, high])
        ends = int(np.searchsorted(values, low)), int(np.searchsorted(values, high))
        names = self.distinct_texts(values.tolist())
        if "codes" not in column.parts:
            return Examples(names, Column(self, {"numbers": values}), ends)

        answers = commonest(count_codes(column.codes))
        names += [self.words[code] for code in answers]
        numbers = np.append(values, np.full(len(answers), np.nan))
        codes = np.append(np.full(len(values), -1), answers)
        return Examples(names, Column(self, {"numbers": numbers, "codes": codes}), ends)

    def distinct_texts(self, values: list[float]) -> list[str]:
        """Write different values with as many more digits as it takes to tell them apart."""
        for more_digits in range(MAX_MORE_DIGITS + 1):
            texts = [self.show(value, more_digits) for value in values]
            if len(set(texts)) == len(texts):
                break
        return distinct_names(texts)

    def describe(self, raw: RawColumn, column: Column) -> dict[str, str]:
        lines = {self.title: ""}
        if self.words:
            lines["Words kept as answers of their own"] = ", ".join(
                map(repr, self.words[:MAX_LISTED])
            )
        return lines


def first_disagreement(readings: list[np.ndarray]) -> int | None:
    """Return the first row that has two different values."""
    for other in readings[1:]:
        if other is not readings[0]:
            differs = np.abs(other - readings[0]) > 0  # which two NaNs do not
            if differs.any():
                return int(differs.argmax())
    return None
