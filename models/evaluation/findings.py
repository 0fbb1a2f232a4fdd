"""What an explanation has found, as data and as text."""

from typing import Any, NamedTuple

import numpy as np

from .layout import grid

MAX_NAME = 40  # characters of a column's name or value
RANKING_BAR = 12  # characters, for the most important column
SHARE_BAR = 30  # and for all of the classes together
SCREEN = 30  # lines of shares; the columns that do not fit are named
SHADES = ".-:=+*%#"  # from light to dark
DIGITS = "0123456789"  # in turn, for more classes than there are shades

type Shares = dict[str, dict[Any, float]]  # shares[value][class]


class Importance(NamedTuple):
    """One column's line of the ranking."""

    column: str
    worsening: float  # of the ranked probability score; for Midpoint, of the error in ranks
    noise: float  # how large that could be by chance, allowing for the number of columns
    lower: str  # the two values that are compared
    higher: str
    shift: float  # in the expected rank, from the first to the second


class Explanation(list[Importance]):
    """The columns, most important first. `shares[column]` says what each value leads to."""

    def __init__(
        self, lines: list[Importance], shares: dict[str, Shares], classes: list[str]
    ) -> None:
        super().__init__(lines)
        self.shares = shares
        self._classes = classes

    def __str__(self) -> str:
        return self.text()

    def text(self, every_column: bool = False) -> str:
        """Draw the ranking, and then the shares for as many columns as fit a screen."""
        real = [line for line in self if line.worsening > line.noise]
        lines = ["Columns, by how much the held-out score worsens when each is shuffled"]
        if real:
            lines.append(ranking(real))
        rest = [line.column for line in self if line.worsening <= line.noise]
        if rest:
            lines.append(f"Within noise of nothing: {', '.join(rest)}")
        if real:
            shares = {line.column: self.shares[line.column] for line in real}
            lines += ["", share_tables(shares, self._classes, every_column)]
        return "\n".join(lines)


def ranking(lines: list[Importance]) -> str:
    """Draw a bar for each column."""
    names = [line.column[:MAX_NAME] for line in lines]
    width = max(map(len, names))
    rows = []
    for name, line in zip(names, lines, strict=True):
        bar = "#" * max(1, round(RANKING_BAR * line.worsening / lines[0].worsening))
        figure = f"{line.worsening:.4f} +- {line.noise:.4f}"
        direction = f"{line.shift:+.2f} ranks from {line.lower} to {line.higher}"
        rows.append(f"{name:{width}}  {figure} {bar:{RANKING_BAR}}  {direction}")
    return "\n".join(rows)


def share_tables(shares: dict[str, Shares], classes: list[str], every_column: bool) -> str:
    """Print and draw each value's shares."""
    symbols = class_symbols(len(classes))
    key = "  ".join(f"{symbol} {name}" for symbol, name in zip(symbols, classes, strict=True))
    rows = [["", *classes]]
    bars = [key]
    waiting = list(shares)
    while waiting and (every_column or len(rows) + len(shares[waiting[0]]) < SCREEN):
        column = waiting.pop(0)
        rows.append([column[:MAX_NAME]] + [""] * len(classes))
        bars.append("")
        for value, by_class in shares[column].items():
            rows.append([f"  {value[:MAX_NAME]}", *(f"{share:.0%}" for share in by_class.values())])
            bars.append(stacked_bar(list(by_class.values()), symbols))

    lines = ["Predicted share of each class, if every row had this value"]
    for row, bar in zip(grid(rows).split("\n"), bars, strict=True):
        lines.append(f"{row}  {bar}".rstrip())
    if waiting:
        lines.append(f"For {', '.join(waiting)}: --explain-all, or .text(every_column=True)")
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
