"""What an explanation has found, as data and as text."""

import math
from typing import Any, NamedTuple

import numpy as np

from ..table.cells.words import distinct_names
from .layout import GAP, MAX_NAME, WIDTH, class_headings, grid, paragraph, shortened

RANKING_BAR = 12  # characters, for the most important column
SHARE_BAR = 30  # and for all of the classes together
SCREEN = 30  # lines of shares; the columns that do not fit are named
SHADES = ".-:=+*%#"  # from light to dark
DIGITS = "0123456789"  # in turn, for more classes than there are shades

type Shares = dict[str, dict[Any, float]]  # shares[value][class]
type Words = dict[str, list[str]]  # those that "raise" the rank and those that "lower" it


class Importance(NamedTuple):
    """One column's line of the ranking."""

    column: str
    worsening: float  # of the ranked probability score; for Midpoint, of the error in ranks
    noise: float  # how large that could be by chance, allowing for the number of columns
    lower: str  # the two values that are compared; for free text, both are empty
    higher: str
    shift: float  # in the expected rank, from the first to the second


class Explanation(list[Importance]):
    """The columns, most important first. `shares[column]` says what each value leads to.

    A column of free text has `words[column]` instead.
    """

    def __init__(
        self,
        lines: list[Importance],
        shares: dict[str, Shares],
        words: dict[str, Words],
        classes: list[str],
    ) -> None:
        super().__init__(lines)
        self.shares = shares
        self.words = words
        self._classes = classes

    def __str__(self) -> str:
        return self.text()

    def text(self, every_column: bool = False) -> str:
        """Draw the ranking, and the shares: a screenful for the clear columns, or all of them."""
        real = [line for line in self if line.worsening > line.noise]
        lines = ["Columns, by how much the held-out score worsens when each is shuffled"]
        if real:
            lines.append(ranking(real))
        rest = [line.column for line in self if line.worsening <= line.noise]
        if rest:
            lines.append(paragraph(f"Do not clearly improve the predictions: {', '.join(rest)}"))
        shown = [line.column for line in (self if every_column else real)]
        for column in [column for column in shown if column in self.words]:
            lines.append("")
            for effect, words in self.words[column].items():
                listed = ", ".join(map(shortened, words)) or "none"
                lines.append(paragraph(f"Words in {column} that most {effect} the rank: {listed}"))
        if shares := {column: self.shares[column] for column in shown if column in self.shares}:
            lines += ["", share_tables(shares, self._classes, every_column)]
        return "\n".join(lines)


def ranking(lines: list[Importance]) -> str:
    """Draw a bar for each column."""
    names = [shortened(line.column) for line in lines]
    width = max(map(len, names))
    rows = []
    for name, line in zip(names, lines, strict=True):
        bar = "#" * max(1, round(RANKING_BAR * line.worsening / lines[0].worsening))
        figure = f"{line.worsening:.4f} +- {line.noise:.4f}"
        direction = (
            f"{line.shift:+.2f} ranks from {shortened(line.lower)} to {shortened(line.higher)}"
        )
        if math.isnan(line.shift):
            direction = "see its words below"
        start = f"{name:{width}}  {figure} {bar:{RANKING_BAR}} "
        rows.append(start + (" " if len(start + direction) < WIDTH else f"\n{GAP}") + direction)
    return "\n".join(rows)


def share_tables(shares: dict[str, Shares], classes: list[str], every_column: bool) -> str:
    """Print and draw each value's shares."""
    symbols = class_symbols(len(classes))
    headings, names = class_headings(classes, room=WIDTH - MAX_NAME - SHARE_BAR)
    rows = [["", *headings]]
    bars = [""]
    waiting = list(shares)
    while waiting and (every_column or len(rows) + len(shares[waiting[0]]) < SCREEN):
        column = waiting.pop(0)
        rows.append([shortened(column)] + [""] * len(classes))
        bars.append("")
        values = distinct_names(map(shortened, shares[column]))
        for value, by_class in zip(values, shares[column].values(), strict=True):
            rows.append([GAP + value, *(f"{share:.0%}" for share in by_class.values())])
            bars.append(stacked_bar(list(by_class.values()), symbols))

    table = grid(rows).split("\n")
    if len(table) == len(rows) and len(table[0] + GAP) + SHARE_BAR <= WIDTH:  # the bars fit
        table = [(row + GAP + bar).rstrip() for row, bar in zip(table, bars, strict=True)]
        key = [f" {symbol} {name}" for symbol, name in zip(symbols, names, strict=True)]
    else:
        key = [] if names == headings else [f" {name}" for name in names]
    lines = ["Predicted share of each class, if every row had this value", *table]
    if key:
        lines.append(paragraph("Key:", unbroken=key))
    if waiting:
        lines.append(
            paragraph(f"For {', '.join(waiting)}: --explain-all, or .text(every_column=True)")
        )
    return "\n".join(lines)


def class_symbols(k: int) -> list[str]:
    """Return a character for each class."""
    if k > len(SHADES):
        return [DIGITS[rank % len(DIGITS)] for rank in range(k)]
    return [SHADES[round(place)] for place in np.linspace(0, len(SHADES) - 1, k)]


def stacked_bar(shares: list[float], symbols: list[str]) -> str:
    """Share out one bar among the classes.

    >>> stacked_bar([0.1, 0.6, 0.3], [".", "+", "#"])
    '...++++++++++++++++++#########'
    """
    ends = np.rint(np.cumsum([0, *shares]) * SHARE_BAR).astype(int)
    return "".join(symbol * length for symbol, length in zip(symbols, np.diff(ends), strict=True))
