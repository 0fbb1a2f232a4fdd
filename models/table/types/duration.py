"""Lengths of time, in seconds: 24:10, 25:28:00, or pandas' 12 days 17:00:00."""

import math
import re
from dataclasses import dataclass
from datetime import timedelta
from typing import Self

import numpy as np

from ..cells.dates import is_date
from ..raw import RawColumn
from ..settings import ReadSettings
from .base import Column, Readings
from .quantity import Quantity, answers_among

DURATION = re.compile(
    r"""
    (?: (?P<days> -?\d{1,6} ) \s days? ,? \s* )?
    (?: (?P<sign> [-+]? ) (?: (?P<hours> \d{1,6} ) : (?=[0-5]\d:) )?
        (?P<minutes> \d{1,6} ) : (?P<seconds> [0-5]\d (?:\.\d+)? ) )?
    """,
    re.VERBOSE,
)


def read_duration(text: str) -> float:
    """Return the seconds, or NaN. Two parts are minutes and seconds, as on a stopwatch.

    >>> read_duration("24:10"), read_duration("25:00:00"), read_duration("-1 days +23:00:00")
    (1450.0, 90000.0, -3600.0)
    """
    match = DURATION.fullmatch(text.strip())
    if not match or not match[0]:
        return math.nan
    days, sign, hours, minutes, seconds = match.groups("0")
    clock = timedelta(hours=int(hours), minutes=int(minutes), seconds=float(seconds))
    if sign == "-":
        clock = -clock
    return (timedelta(days=int(days)) + clock).total_seconds()


def parse_durations(texts: list[str]) -> np.ndarray:
    """Return each text's seconds, (1, texts): durations have only one format."""
    return np.array([[read_duration(text) for text in texts]])


def could_be_a_clock(texts: list[str]) -> bool:
    """Say whether these could all be times of day: under 24, and all with or without seconds."""
    forms = {text.count(":") for text in texts}
    return len(forms) == 1 and all(is_date(text) and int(text.split(":")[0]) < 24 for text in texts)


@dataclass
class DurationType(Quantity):
    """A column of lengths of time."""

    name = "duration"
    title = "Durations"
    may_be_id = False
    has_unit = True

    @classmethod
    def recognise(cls, raw: RawColumn) -> Self | None:
        if raw.declared:
            return cls()
        if not any(":" in text and DURATION.fullmatch(text.strip()) for text in raw.sample):
            return None
        raw = raw.as_text
        others = np.isnan(raw.parsed(parse_durations)[0])
        durations = [raw.texts[position] for position in np.flatnonzero(~others)]
        if could_be_a_clock(durations):
            return None
        words = answers_among(raw, others, len(durations), is_scale=False)
        return None if words is None else cls(words)

    def read(self, raw: RawColumn, settings: ReadSettings) -> Readings:
        if raw.declared != self.name:
            raw = raw.as_text
        return self.combine(raw, raw.parsed(parse_durations), [raw.numbers])

    def show(self, value: float, more_digits: int = 0) -> str:
        sign = "-" if value < 0 else ""
        return sign + str(timedelta(seconds=round(abs(value), more_digits)))

    def describe(self, raw: RawColumn, column: Column) -> dict[str, str]:
        return super().describe(raw, column) | {self.title: self.span(column.numbers)}
