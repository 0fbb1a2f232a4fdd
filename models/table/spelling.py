"""Settle what one cell cannot tell: is 2.400 a decimal, and is 03/04 in March?

The sizes of the values play no part. Where the clues are absent or disagree, the user is asked.
"""

from collections.abc import Sequence
from typing import NamedTuple

from .errors import Fault, Remedy, quoted
from .raw import RawColumn
from .settings import ReadSettings
from .types.base import FORMATS, Readings


class Spelling(NamedTuple):
    """The format in which a training column was read. It holds for later cells of that style."""

    format: str
    style: str


def settle(
    columns: dict[str, Readings],
    settings: ReadSettings,
    trained: dict[str, Spelling],
    witnesses: Sequence[Readings],
) -> dict[str, str | None]:
    """Return the format of each column, or None where nothing settles it."""
    proofs = {Spelling(each.proven, each.style) for each in [*columns.values(), *witnesses]}
    unlike_training = {
        readings.proven
        for name, readings in columns.items()
        if name in trained and readings.proven != trained[name].format
    }
    formats = {}
    for name, readings in columns.items():
        witnessed = {
            proof.format for proof in proofs if proof.format and proof.style == readings.style
        }
        is_respelled = not unlike_training.isdisjoint(readings.columns)
        clues = best_clues(readings, settings, trained.get(name), witnessed, is_respelled)
        formats[name] = clues.pop() if len(clues) == 1 else None
    return formats


def best_clues(
    readings: Readings,
    settings: ReadSettings,
    trained: Spelling | None,
    witnessed: set[str],
    is_respelled: bool,
) -> set[str]:
    """Return the formats that the strongest kind of clue gives for one column."""
    possible = set(readings.columns)
    if len(possible) == 1:
        return possible
    if chosen := possible & set(settings.formats):
        return chosen

    as_trained = possible & {trained.format} if trained else set()
    if not is_respelled:
        if saved := possible & set(settings.saved_formats):
            return saved
        if trained and as_trained and trained.style == readings.style:
            return as_trained

    usual = possible & {readings.usual}
    borrowed = possible & witnessed
    if borrowed:
        return borrowed | usual
    if usual:
        return usual | as_trained
    return set()


def question(raw: RawColumn, readings: Readings, row: int) -> Fault:
    """Ask which format a column has."""
    either = " or ".join(FORMATS[format] for format in readings.columns)
    cell = f"{quoted(raw.text_at(row))} in column {raw.name!r}"
    remedies = [Remedy(readings.setting, (format,)) for format in readings.columns]
    return Fault(f"{cell} may have {either}, and no cell tells", row, remedies)


def difference(
    readings: Readings, format: str, trained: Spelling | None, settings: ReadSettings
) -> str | None:
    """Say so if a column's values depend on a format that a reader may not expect."""
    is_ambiguous = readings.first_ambiguous_row is not None
    expected = trained or Spelling("point", readings.style)
    if format != expected.format and (readings.proven or is_ambiguous):
        return f"spelled differently from training's, and read with {FORMATS[format]}"
    is_saved = format in settings.saved_formats and format not in settings.formats
    if is_saved and is_ambiguous and readings.style != expected.style:
        return f"read with {FORMATS[format]}, as the model's saved setting says"
    return None
