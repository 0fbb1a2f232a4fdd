"""Read columns by their kinds: the one path for files and frames, training and scoring."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from .cells import Cells, by_row
from .faults import Fault, Faults, TableError
from .kinds import Column, Columns, Kind, decide, fits, is_prose, split_options
from .numbers import is_symbol
from .spelling import evidence, settle
from .unusable import reason_to_leave_out
from .words import look_up, meaning


def learn_columns(
    table: dict[str, Cells], missing: Sequence[str], keep: Sequence[str] = ()
) -> Columns:
    """Decide the kind of each training column, and read it."""
    table = {name: cells.without_blanks(missing) for name, cells in table.items()}
    kinds = {name: decide(cells) for name, cells in table.items()}
    for name, cells in table.items():
        if reason := reason_to_leave_out(name, cells, kinds[name], name in keep):
            kinds[name] = Kind("unused", reason=reason)
    columns = read_all(table, kinds, training=True)
    for column in columns.values():
        if column.kind.type == "number" and column.numbers is not None:
            low, high = np.fmin.reduce(column.numbers), np.fmax.reduce(column.numbers)
            column.kind = replace(column.kind, extent=(float(low), float(high)))
    return columns


def apply_kinds(table: dict[str, Cells], kinds: dict[str, Kind], missing: Sequence[str]) -> Columns:
    """Read new cells as the training ones were read."""
    ready, cleaned = {}, {}
    for name, cells in table.items():
        kind = kinds[name]
        as_is = kind.type == "number" and not (kind.unit or kind.words or missing)
        if as_is and len(cells.numbers) == 1 and not (cells.texts or cells.given):
            ready[name] = Column(kind, cells.numbers[0])  # for speed: a frame's plain numbers
            continue
        if kind.joins_digits:
            cells = replace(cells, texts=[join_digits(text) for text in cells.texts])
        cleaned[name] = cells.without_blanks(missing, kind.words)
    return ready | read_all(cleaned, kinds)


def join_digits(text: str) -> str:
    """Close up 18_24, as Python's `float` does."""
    return text.replace("_", "") if re.fullmatch(r"\s*[-+]?\d+([._]\d+)+\s*", text) else text


def read_all(table: dict[str, Cells], kinds: dict[str, Kind], training: bool = False) -> Columns:
    """Read every column, and report all of those that cannot be read."""
    shown: dict[str, set[int]] = defaultdict(set)  # spellings that differ from training's
    columns, undecided = {}, {}
    with Faults() as faults:
        for name, cells in table.items():
            kind = kinds[name]
            if kind.type not in ("number", "date"):
                columns[name] = read_words(cells, kind)
                continue
            with faults:
                columns[name], readings = read_values(name, cells, kind, training)
                if (spelling := evidence(readings)) is not None:
                    choose(name, columns[name], readings, spelling)
                    if spelling != kind.spelling:
                        shown[kind.type].add(spelling)
                else:
                    undecided[name] = readings
        for name, readings in undecided.items():
            with faults:
                spelling = settle(name, table[name], kinds[name], readings, shown[kinds[name].type])
                choose(name, columns[name], readings, spelling)
    return columns


def choose(name: str, column: Column, readings: np.ndarray, way: int | None) -> None:
    """Give the column one of its readings, which must suit every cell."""
    column.kind = replace(column.kind, spelling=way)
    column.numbers = readings[-1 if way else 0].copy()
    if len(odd := np.flatnonzero(np.isnan(column.numbers) & ~np.isnan(readings).all(axis=0))):
        ways = {
            "number": ["a decimal point", "a decimal comma"],
            "date": ["the day first", "the month first"],
        }
        usual = ways[column.kind.type][way or 0]
        cause = f"most of column {name!r} has {usual}, but this cell does not; correct it"
        raise TableError(Fault(cause, int(odd[0])))


def read_words(cells: Cells, kind: Kind) -> Column:
    """Read categories, ordered or not, or ticked options."""
    if kind.type == "unused":
        return Column(kind)
    loosest = None if kind.exact and cells.texts else meaning  # a frame's numbers have no spelling
    cells = cells.all_text()
    if kind.type == "options":
        positions = {option: i for i, option in enumerate(kind.words)}
        ticks = np.zeros((len(cells.texts) + 1, len(positions) + 1), bool)  # last: blank; unknown
        for i, text in enumerate(cells.texts):
            whole = kind.separator in text or meaning(text) in positions
            separator = kind.separator if whole else max(";|,", key=text.count)
            ticks[i, [positions.get(o, -1) for o in split_options(text, separator)]] = True
        return Column(kind, ticks[cells.codes, :-1], None, int(cells.counts @ ticks[:-1, -1]))
    found = look_up(cells.texts, kind.words, loosest)
    codes, strangers = by_row(found, cells.codes, -1), int(cells.counts[found < 0].sum())
    if kind.type == "ordered":
        return Column(kind, np.where(codes < 0, np.nan, codes), None, strangers)
    return Column(kind, None, codes, strangers)


def read_values(name: str, cells: Cells, kind: Kind, training: bool) -> tuple[Column, np.ndarray]:
    """Read numbers or dates, and the words among them. Also return the rows' readings."""
    if (kind.type == "date") != (cells.given == "date"):
        if kind.type == "date":
            cells = cells.all_text()
        elif not np.isnan(cells.values).all():
            raise TableError(Fault(f"column {name!r} held numbers in training, but now has dates"))
    if not cells.texts:
        numbers = cells.numbers
        if kind.unit == "%":
            numbers = numbers * percent_scale(numbers, kind, "")
        return Column(kind, numbers[0], cells.codes if kind.words else None), numbers

    per_text, units = read = cells.as_dates if kind.type == "date" else cells.as_numbers
    unit = kind.unit or next(filter(is_symbol, sorted(set(units))), "")
    found = np.full(len(units), -1, np.int32)
    others = np.flatnonzero(~fits(read, unit))
    found[others] = look_up([cells.texts[i] for i in others], kind.words)
    unknown = others[found[others] < 0]
    # A word that recurs, or stands among few numbers, is an answer even if it is new.
    likely = (cells.counts > 1) | kind.scale
    slips = [i for i in unknown if not (likely[i] and is_prose(cells.texts[i]))]
    if 2 * cells.counts[unknown].sum() > len(cells):
        slips = list(unknown)
    if slips:
        raise TableError(slip(name, cells, kind, slips, training))
    per_text = per_text.copy()
    per_text[:, others] = np.nan
    readings = np.stack([by_row(way, cells.codes, np.nan) for way in per_text])
    readings = np.where(cells.codes < 0, cells.numbers, readings)
    readings *= percent_scale(readings, kind, unit if unit in units else "")
    codes = by_row(found, cells.codes, -1) if kind.words else None
    return Column(kind, readings[0], codes, int(cells.counts[unknown].sum())), readings


def percent_scale(readings: np.ndarray, kind: Kind, unit: str) -> float:
    """54% may be written 54 or 0.54 elsewhere. Go by which is nearer the size seen in training."""
    trained = np.abs(kind.extent).max()
    if (unit == "%") == (kind.unit == "%") or np.isinf(trained):
        return 1
    size = np.fmax.reduce(np.abs(readings), None, initial=0)
    if unit:
        return 0.01 if trained <= 1 or size > 10 * trained else 1
    return 100 if size <= trained / 33 else 1


def slip(name: str, cells: Cells, kind: Kind, slips: list[int], training: bool) -> Fault:
    """Describe the first cell that is not of its column's kind."""
    row = int(np.isin(cells.codes, slips).argmax())
    what = f"a {kind.type} in {kind.unit}" if kind.unit else f"a {kind.type}"
    cause = f"{cells.texts[cells.codes[row]][:60]!r} in column {name!r} is not {what}"
    if len(slips) > 1:
        cause += f", nor are {len(slips) - 1:,} other values"
    if len(slips) <= 3:
        texts = [cells.texts[i].strip()[:60] for i in slips]
        return Fault(f"{cause}, and needs correcting", row, {"missing": texts})
    if training and not any(cells.as_numbers[1][slips]):
        cause += ", and they need correcting unless the column holds codes"
        return Fault(cause, row, {"categorical": [name], "drop": [name]})
    return Fault(f"{cause}; write them all as {kind.type}s in one unit", row)
