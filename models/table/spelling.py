"""Settle what one cell cannot tell: is 2.400 a decimal, and is 03/04 in March?

The sizes of the values play no part. Where the clues are absent or disagree, the user is asked.
"""

from collections.abc import Sequence
from typing import NamedTuple

from .errors import Fault, Remedy, TableError, quoted
from .raw import RawColumn
from .types.base import WAYS, Readings


class Spelling(NamedTuple):
    """The way in which a training column was read. It holds for later cells of the same style."""

    way: str
    style: str


def settle(
    readings: dict[str, Readings], chosen: Sequence[str], trained: dict[str, Spelling]
) -> dict[str, str | None]:
    """Return the way to read each column, or None where nothing settles it."""
    proofs = {name: options.proven for name, options in readings.items() if options.proven}
    # The proven ways, and those among them that training did not lead us to expect.
    seen = {Spelling(way, readings[name].style) for name, way in proofs.items()}
    changed = {way for name, way in proofs.items() if name in trained and trained[name].way != way}

    ways = {}
    for name, options in readings.items():
        witnessed = {spelling.way for spelling in seen if spelling.style == options.style}
        is_respelled = not changed.isdisjoint(options.columns)
        clues = best_clues(options, chosen, trained.get(name), witnessed, is_respelled)
        ways[name] = clues.pop() if len(clues) == 1 else None
    return ways


def best_clues(
    readings: Readings,
    chosen: Sequence[str],
    trained: Spelling | None,
    witnessed: set[str],
    is_respelled: bool,
) -> set[str]:
    """Return what the strongest kind of clue says about one column."""
    possible = set(readings.columns)
    if len(possible) == 1:
        return possible
    if possible & set(chosen):
        return possible & set(chosen)

    as_trained = possible & {trained.way} if trained else set()
    if trained and as_trained and trained.style == readings.style and not is_respelled:
        return as_trained

    usual = possible & {readings.usual}
    borrowed = (possible & witnessed) - {readings.never_borrowed}
    if borrowed:
        return borrowed | usual
    if usual:
        return usual | as_trained
    return set()


def question(raw: RawColumn, readings: Readings, row: int) -> TableError:
    """Ask which way a column is to be read."""
    ways = " or ".join(WAYS[way] for way in readings.columns)
    cause = f"{quoted(raw.text_at(row))} in column {raw.name!r} may have {ways}, and no cell tells"
    remedies = [Remedy(readings.setting, (way,)) for way in readings.columns]
    return TableError(Fault(cause, row, remedies))


def difference(name: str, readings: Readings, way: str, trained: Spelling | None) -> str | None:
    """Say so if a column's values depend on a way that was not training's."""
    matters = readings.proven or readings.doubt is not None
    expected = trained.way if trained else "point"
    if not matters or way == expected:
        return None
    return f"{name}: spelled differently from training's, and read with {WAYS[way]}"
