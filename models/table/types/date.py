"""Dates and times of day, as seconds since 1970."""

import re
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from ..cells.dates import ORDERS, YEARS, clock_form, is_date, read_day, split_date
from ..cells.numbers import is_number
from ..errors import Fault, Remedy, TableError, quoted
from ..raw import RawColumn, factorise, factorise_numbers
from ..rows import Rows
from ..settings import ReadSettings
from .base import Column, Encoder, Readings
from .cycles import DAY, YEAR, cycle_numbers, find_cycles
from .quantity import Quantity, answers_among

FIRST_COMPACT, LAST_COMPACT = 19000101, 21001231  # eight digits outside these are not a date
FAR_YEARS = 20  # from training's dates. No model is used so long, so the date is a placeholder
# Databases write a day of the year 1 for "always", and of a far year for "still open".
FIRST_REAL, LAST_REAL = np.array(["0002", str(YEARS.stop)], "datetime64[s]").astype(float)
MAX_FOREIGN = 50  # characters; a longer text is prose that mentions a date
DOTTED = re.compile(r"\s*\d\d?\. ?\d\d?\.")  # wherever dates have dots, the day comes first
# A day, a word and a year, as in "22. März 2023" or "3 de mayo de 2021"; or a year and two numbers.
FOREIGN = re.compile(r"\b\d\d?\.?[ -]([^\W\d]+\.?[ -]){1,3}(19|20)\d\d\b|^(19|20)\d\d\D+\d\d?\D+\d")


def parse_dates(texts: list[str]) -> np.ndarray:
    """Return each text's seconds under each order, (orders, texts). Many times share a day."""
    parts = [split_date(text) for text in texts]
    days, positions = factorise([day for day, _ in parts])
    starts = np.array([read_day(day) for day in days]).reshape(-1, len(ORDERS))
    return starts[positions].T + np.array([seconds for _, seconds in parts])


@dataclass
class DateType(Quantity):
    """A column of moments."""

    name = "date"
    title = "Dates"
    may_be_id = False
    formats = ORDERS
    setting = "date_order"

    clock_forms: list[str] = field(default_factory=list)  # if it held bare times of day
    takes_any_year: bool = False  # before format 4, a frame's 9999-12-31 was a date like any other

    @classmethod
    def recognise(cls, raw: RawColumn) -> Self | None:
        if raw.declared:
            return cls(with_placeholders_as_text(raw).texts)
        if are_compact_dates(raw):
            return cls()
        if not any(is_date(text) and not is_number(text) for text in raw.sample):
            return None
        raw = raw.as_text
        others = np.isnan(raw.parsed(parse_dates)).all(axis=0)
        words = answers_among(raw, others, int(np.count_nonzero(~others)), is_scale=False)
        if words is None:
            return None
        has_clocks = any(map(clock_form, raw.sample))
        return cls(words, sorted(set(map(clock_form, raw.texts)) - {""}) if has_clocks else [])

    def read(self, raw: RawColumn, settings: ReadSettings) -> Readings:
        if raw.declared != self.name:
            raw = raw.as_text
        elif not self.takes_any_year:
            raw = with_placeholders_as_text(raw)
        if self.clock_forms:
            self.refuse_stopwatch_times(raw)
        readings = self.combine(raw, raw.parsed(parse_dates), [raw.numbers] * len(ORDERS))
        if any(DOTTED.match(text) for text in raw.texts):
            readings.style = "dotted"
            readings.usual = "dmy"
        return readings

    def refuse_stopwatch_times(self, raw: RawColumn) -> None:
        """A clock may drop its seconds, but 22:00 beside 1:02:10 is how a stopwatch writes too."""
        for position, form in enumerate(map(clock_form, raw.texts)):
            forms = {form, *self.clock_forms}
            differs_in_parts = any(other.count(":") != form.count(":") for other in forms)
            if form and differs_in_parts and not forms <= {"hh:mm", "hh:mm:ss"}:
                cause = (
                    f"column {raw.name!r} has times of two parts and of three, counting training's "
                    f"cells and {quoted(raw.texts[position])}, so they may be durations"
                )
                lead = "write them all with hours, minutes and seconds, in training too, or"
                remedy = Remedy("drop", column=raw.name, lead=lead)
                raise TableError(Fault(cause, raw.first_row([position]), [remedy]))

    def fit_encoder(self, column: Column, rows: Rows) -> tuple[Encoder, list[np.ndarray]]:
        encoder = {"cycles": find_cycles(column.numbers)}
        return encoder, self.encode(column, encoder)

    def encode(self, column: Column, encoder: Encoder) -> list[np.ndarray]:
        inputs = [column.numbers]
        for cycle in encoder["cycles"]:
            inputs += cycle_numbers(column.numbers, cycle)
        return inputs

    def plausible_range(self, lowest: float, highest: float) -> tuple[float, float]:
        reach = max(highest - lowest, FAR_YEARS * YEAR)
        return lowest - reach, highest + reach

    def show(self, value: float, more_digits: int = 0) -> str:
        moment = np.datetime64(round(value), "s")
        if more_digits:
            moment = np.datetime64(round(value * 1e6), "us")
        day, clock = str(moment).split("T")
        clock = clock.removesuffix(":00")
        if 0 <= value < DAY:  # a time without a date
            return clock
        return f"{day} {clock}".removesuffix(" 00:00")

    def describe(self, raw: RawColumn, column: Column) -> dict[str, str]:
        return super().describe(raw, column) | {self.title: self.span(column.numbers)}


def with_placeholders_as_text(raw: RawColumn) -> RawColumn:
    """Turn a frame's 9999-12-31 into the word that it is in a file."""
    is_placeholder = (raw.numbers < FIRST_REAL) | (raw.numbers >= LAST_REAL)
    if not is_placeholder.any():
        return raw
    seconds, codes = factorise_numbers(np.where(is_placeholder, raw.numbers // DAY * DAY, np.nan))
    days = np.array(seconds, int).astype("datetime64[s]").astype("datetime64[D]")
    return replace(raw.without_numbers(is_placeholder), codes=codes, texts=list(map(str, days)))


def are_compact_dates(raw: RawColumn) -> bool:
    """Say whether the cells are all like 20200204."""
    if not all(re.fullmatch(r"\s*\d{8}\s*", text) for text in raw.sample):
        return False
    numbers = raw.distinct_numbers
    if len(numbers) and not FIRST_COMPACT <= numbers[0] <= numbers[-1] <= LAST_COMPACT:
        return False
    return raw.variety > 1 and not np.isnan(raw.as_text.parsed(parse_dates)).any()


def are_foreign_dates(raw: RawColumn) -> bool:
    """Say whether texts that were not recognised plainly hold dates all the same."""
    if raw.declared:
        return False
    short = [text.strip() for text in raw.sample if len(text) <= MAX_FOREIGN]
    dates = list(filter(FOREIGN.search, short))
    return 2 * len(dates) > len(raw.sample)
