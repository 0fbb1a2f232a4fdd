"""Lengths of time, in seconds."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Self

import numpy as np

from ..cells.dates import clock_form
from ..cells.durations import DURATION, read_duration
from ..raw import RawColumn
from ..settings import ReadSettings
from .base import Column, Readings
from .quantity import Quantity, answers_among


def parse_durations(texts: list[str]) -> np.ndarray:
    """Return each text's seconds, (1, texts): durations have only one format."""
    return np.array([[read_duration(text) for text in texts]])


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
        if all(map(clock_form, durations)):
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
