"""Numbers: bare, or money, percentages or measurements in one unit."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from typing import ClassVar, NamedTuple, Self

import numpy as np

from ..cells.numbers import is_symbol, read_number
from ..cells.words import look_up
from ..errors import Fault, Remedy, TableError, quoted
from ..raw import FRAME, RawColumn, by_row
from ..settings import ReadSettings
from .base import MAX_LISTED, Column, Readings
from .quantity import Quantity, answers_among

MAX_SCALE = 20  # distinct numbers make a rating scale, on which a stray word is an answer
MIN_UNIT_TEXTS = 21  # must share a unit if there are other units too, unlike seats 3A, 3B and 4A
DIGITS, WHOLE_DIGITS = 6, 10  # that are shown of a fraction, and of a whole number
BOUND = re.compile(r"\s*(<=|>=|[<>≤≥])")  # as in <2, for a value below what can be measured
# Such a unit may be a multiple, as in 15K, or a real one, as in 15 m.
MULTIPLE = re.compile(r"(.*\W)?(k|m|mn|mil|mio|b|bn|thousand|million|billion|lakh|cr|crore)")
# A decimal comma is not expected where commas separate cells, or where nothing does.
POINT_SOURCES = (",", "", FRAME)


class NumberTexts(NamedTuple):
    """A column's texts, read as numbers."""

    values: np.ndarray  # (2, texts): with a decimal point, and with a decimal comma
    units: np.ndarray  # (texts,)
    is_bound: np.ndarray  # (texts,)

    @property
    def is_number(self) -> np.ndarray:
        """Which texts are a number in some unit."""
        return ~np.isnan(self.values).all(axis=0)

    def are_in(self, units: set[str]) -> np.ndarray:
        """Say which texts are numbers, bare or in one of these units."""
        allowed = units | {""}
        return self.is_number & np.array([unit in allowed for unit in self.units], bool)


def parse_numbers(texts: list[str]) -> NumberTexts:
    """Read each text as a number, and a censored one at its bound."""
    bounds = [BOUND.match(text) for text in texts]
    numbers = [
        read_number(text[bound.end() :] if bound else text)
        for text, bound in zip(texts, bounds, strict=True)
    ]
    values = np.array([[number.point for number in numbers], [number.comma for number in numbers]])
    units = np.array([number.unit for number in numbers], object)
    return NumberTexts(values, units, np.array([bool(bound) for bound in bounds], bool))


@dataclass
class NumberType(Quantity):
    """A column of amounts."""

    name = "number"
    title = "Numeric"
    has_unit = True
    saved_as: ClassVar = {"is_scale": "scale"}
    formats = ("point", "comma")
    setting = "decimal"

    unit: str = ""
    is_scale: bool = False  # whether it has few values, as a rating has
    joins_digits: bool = False  # format 1 read 18_24 as 1824, and its models still need that

    @classmethod
    def recognise(cls, raw: RawColumn) -> Self | None:
        plain = len(raw.distinct_numbers)
        if not raw.texts:
            return cls(is_scale=plain <= MAX_SCALE)
        texts = raw.parsed(parse_numbers)
        unit = common_unit(texts, plain)
        fits = texts.are_in({unit})
        # Bounds prove nothing: "<10", "<20" and ">20" are three categories.
        values = plain + np.count_nonzero(fits & ~texts.is_bound)
        is_scale = bool(values <= MAX_SCALE)
        words = answers_among(raw, ~fits, int(values), is_scale)
        return None if words is None else cls(words, unit, is_scale)

    @property
    def expected(self) -> str:
        return f"a number in {self.unit}" if self.unit else "a number"

    @property
    def takes_new_words(self) -> bool:
        return self.is_scale or bool(self.words)

    def read_quickly(self, raw: RawColumn) -> Column | None:
        is_plain = raw.source == FRAME and not (raw.texts or raw.declared)
        if is_plain and not (self.words or self.unit == "%" or MULTIPLE.fullmatch(self.unit)):
            return Column(self, {"numbers": raw.numbers})
        return None

    def read(self, raw: RawColumn, settings: ReadSettings) -> Readings:
        if raw.declared == "date" and raw.is_filled.any():
            cause = f"column {raw.name!r} held numbers in training, but now has dates"
            raise TableError(Fault(cause, None, [Remedy("drop", column=raw.name)]))
        if self.joins_digits:
            raw = replace(raw, texts=[join_digits(text) for text in raw.texts])
        texts = raw.parsed(parse_numbers)
        readings = self.combine(raw, self.text_values(raw, texts), plain_values(raw))
        if self.unit == "%" or "%" in texts.units:
            has_sign = by_row(texts.units == "%", raw.codes, False)
            self.convert_percent(raw, readings, has_sign, settings.percent)
        if MULTIPLE.fullmatch(self.unit):
            self.refuse_bare_numbers(raw, texts)
        for column in readings.columns.values():
            blank_ambiguous_numbers(raw, column, settings.missing.numbers_in(raw.name))

        readings.style = raw.source
        readings.usual = "point" if raw.source in POINT_SOURCES else None
        return readings

    def text_values(self, raw: RawColumn, texts: NumberTexts) -> np.ndarray:
        """Return the texts' values, with NaN for those in another unit."""
        # A spreadsheet can add a currency or a percent sign as a mere format.
        units = {self.unit} if self.unit else set(filter(is_symbol, set(texts.units)))
        fits = texts.are_in(units)
        for position in np.flatnonzero(texts.is_bound):  # format 2 kept "<5" as a word
            fits[position] &= look_up([raw.texts[position]], self.words)[0] < 0
        return np.where(fits, texts.values, np.nan)

    def refuse_bare_numbers(self, raw: RawColumn, texts: NumberTexts) -> None:
        """Beside 15K, nothing tells whether 850 is in thousands. Only 0 is the same either way."""
        is_bare_text = (texts.units == "") & (np.abs(texts.values) > 0).any(axis=0)
        is_bare = by_row(is_bare_text, raw.codes, False) | (np.abs(raw.values) > 0)
        if is_bare.any():
            row = int(is_bare.argmax())
            cause = (
                f"{quoted(raw.text_at(row))} in column {raw.name!r} lacks the {self.unit!r} that "
                "the column is written with, which may be a multiple or a unit"
            )
            remedy = Remedy("drop", column=raw.name, lead="write all its numbers alike, or")
            raise TableError(Fault(cause, row, [remedy]))

    def convert_percent(
        self, raw: RawColumn, readings: Readings, has_sign: np.ndarray, percent: str | None
    ) -> None:
        """Bring 54% and bare numbers to one scale. Only the user knows if 54% is 54 or 0.54."""
        is_other = ~has_sign if self.unit == "%" else has_sign
        factor = 100 if self.unit == "%" else 0.01
        for column in readings.columns.values():
            numbers = column.numbers
            is_unclear = is_other & (np.abs(numbers) > 0)
            if percent is None and is_unclear.any():
                raise percent_question(raw, int(is_unclear.argmax()))
            if percent == "fraction":
                column.parts["numbers"] = np.where(is_other, factor * numbers, numbers)

    def describe(self, raw: RawColumn, column: Column) -> dict[str, str]:
        lines = super().describe(raw, column)
        texts = raw.parsed(parse_numbers)
        positions = np.flatnonzero(texts.is_bound & texts.are_in({self.unit}))
        bounds = sorted({quoted(raw.texts[position]) for position in positions})
        if bounds:  # as <1 and 1 are then the same to the model
            lines["Read at their bound"] = ", ".join(bounds[:MAX_LISTED])
        return lines

    def show(self, value: float, more_digits: int = 0) -> str:
        digits = WHOLE_DIGITS if value == round(value) else DIGITS
        return f"{value:.{digits + more_digits}g}"


def blank_ambiguous_numbers(raw: RawColumn, column: Column, blanks: list[float]) -> None:
    """Apply `missing` to cells such as 9.000, whose value is known only once they are read."""
    if blanks:
        is_missing = raw.is_ambiguous & np.isin(column.numbers, blanks)
        column.parts["numbers"] = np.where(is_missing, np.nan, column.numbers)
        column.blanked_count = int(is_missing.sum())


def plain_values(raw: RawColumn) -> list[np.ndarray]:
    """Return the plain numbers with a decimal point, and with a decimal comma."""
    return [raw.numbers, raw.numbers if raw.comma_numbers is None else raw.comma_numbers]


def common_unit(texts: NumberTexts, plain: int) -> str:
    """Return the column's unit, if it has one. "5more" beside 2, 3 and 4 is not a unit."""
    units = Counter(unit for unit in texts.units if unit)
    if not units:
        return ""
    unit = max(sorted(units), key=units.__getitem__)
    is_usual = units[unit] > max(1, plain)
    is_proven = len(units) == 1 or units[unit] >= MIN_UNIT_TEXTS
    return unit if is_symbol(unit) or (is_usual and is_proven) else ""


def percent_question(raw: RawColumn, row: int) -> TableError:
    """Ask what a number without a percent sign means."""
    cause = (
        f"column {raw.name!r} is written both with and without a percent sign, counting training's "
        f"cells and {quoted(raw.text_at(row))}, and a bare 1 may be 1% or 100%"
    )
    remedies = [
        Remedy("percent", ("points",), lead="for 1%"),
        Remedy("percent", ("fraction",), lead="for 100%"),
    ]
    return TableError(Fault(cause, row, remedies))


def join_digits(text: str) -> str:
    """Close up 18_24, as Python's `float` does."""
    return text.replace("_", "") if re.fullmatch(r"\s*[-+]?\d+([._]\d+)+\s*", text) else text
