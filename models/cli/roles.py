"""Give each column of a training file its role: label, weight, group, time, predictor or none."""

import re
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ..columns.cells import Cells, by_row, factorise
from ..columns.faults import Fault, Faults, TableError
from ..columns.frames import to_groups
from ..columns.kinds import Column, Kind, are_compact_dates, is_prose
from ..columns.labels import Labels, far_off, rank_labels
from ..columns.schema import apply_kinds, learn_columns
from ..columns.unusable import ID_NAME, identities
from ..columns.words import as_written, is_blank, meaning, normalised, spell
from ..validation import Examples
from .messages import blame
from .progress import say
from .reader import Table
from .summary import describe


def read_labelled(options: Namespace) -> tuple[Table, Examples]:
    """Read a training file, and say what was found."""
    table = Table(options.file, options.encoding, not options.no_header, [options.label])

    def find(*names: str | None) -> list[str]:
        return [found for name in names if name for found in table.find([name])]

    (label,), weight, group = table.find([options.label]), find(options.weight), find(options.group)
    categorical = find(*options.categorical)
    keep = find(*options.keep, getattr(options, "time", None))
    others = [name for name in weight + group if name not in keep + categorical]
    left_out = dict.fromkeys(find(*options.drop) + others, "dropped")
    table.read((options.order or []) + options.missing)
    label_cells = table.cells(label).without_blanks(options.missing).all_text()
    if not len(rows := np.flatnonzero(label_cells.codes >= 0)):
        raise table.error(f"the label column {label!r} is empty")

    def cells(name: str, written: bool = False) -> Cells:
        found = table.cells(name, written)
        return found if len(rows) == len(table) else found.take(rows)

    predictors = {name: cells(name) for name in table.names if name not in [label, *left_out]}
    with blame(table.path, table.line_numbers[rows]), Faults() as faults:
        for name in list(predictors):
            nameless = table.header and not table.headings[table.names.index(name)].strip()
            with faults:
                if name in categorical:
                    predictors[name] = replace(cells(name, written=True), given="written")
                elif name not in keep and (reason := id_reason(name, predictors[name], nameless)):
                    left_out[name] = reason
                    del predictors[name]
        with faults:
            columns = learn_columns(predictors, options.missing, keep)
        with faults:
            weights = read_weights(weight[0], cells(weight[0])) if weight else np.ones(len(rows))
        with faults:  # last, since its message may end with an order to paste
            labels = read_labels(label, label_cells.take(rows), options.order)
    columns |= {name: Column(Kind("unused", reason=why)) for name, why in left_out.items()}
    columns = {name: columns[name] for name in table.names if name != label}

    # Of several IDs, such as pupil and school, the finest names the unit that is repeated.
    groups, most = None, 0
    for name in group or [name for name in left_out if left_out[name] == "a repeated ID"]:
        numbers = group_numbers(cells(name, written=True))
        if (count := np.count_nonzero(np.bincount(numbers))) > most:
            groups, most, grouper = numbers, int(count), name
    if most:
        table.notes.append(f"Rows with the same {grouper} ({most:,} groups) are held out together")
    say(f"Rows: {len(rows):,} used, {len(table) - len(rows):,} skipped for a blank label")
    say("\n".join(table.notes + describe(columns, predictors, labels)))
    if all(column.kind.type == "unused" for column in columns.values()):
        raise table.error("no predictors are left; see --keep")
    return table, Examples(columns, labels, weights, groups, rows)


def as_labels(texts: Sequence[str]) -> list[Any]:
    """Return labels as numbers if they all are, and otherwise as they were written."""
    if not all(re.fullmatch(r"-?\d+\.?\d*", meaning(t)) and not is_prose(t) for t in texts):
        return [as_written(text) for text in texts]
    numbers = [float(meaning(text)) for text in texts]
    return list(map(int, numbers)) if all(map(float.is_integer, numbers)) else numbers


def read_labels(name: str, cells: Cells, order: list[str] | None) -> Labels:
    """Rank a file's labels, and ask about one that looks like a code for "no answer"."""
    if order:
        if any(map(is_blank, order)):
            raise ValueError("--order must list each label once, and no blank (such as NA)")
        return rank_labels(name, cells.texts, cells.codes, as_labels(order), [])
    labels = rank_labels(name, as_labels(cells.texts), cells.codes, None, [])
    if codes := far_off(labels.classes):
        row = int(np.isin(labels.ranks, [labels.classes.index(code) for code in codes]).argmax())
        cause = f"the label {labels.classes[labels.ranks[row]]} is far off the scale of the others"
        remedies = {"missing": list(map(spell, codes)), "classes": list(map(spell, labels.classes))}
        raise TableError(Fault(f"{cause}, as a code for no answer is", row, remedies))
    return labels


def read_weights(name: str, cells: Cells) -> np.ndarray:
    """Return a column of weights."""
    weights = np.asarray(apply_kinds({name: cells}, {name: Kind("number")}, [])[name].numbers)
    if len(bad := np.flatnonzero(~(weights >= 0))):
        raise TableError(Fault(f"the weight in {name!r} must be a number, 0 or more", int(bad[0])))
    if not weights.any():
        raise TableError(Fault(f"the weights in {name!r} are all 0"))
    return weights


def read_times(table: Table, name: str, rows: np.ndarray, missing: list[str]) -> np.ndarray:
    """Return a column of dates or numbers that puts these rows in order."""
    (name,) = table.find([name])
    with blame(table.path, table.line_numbers[rows]):
        times = learn_columns({name: table.cells(name).take(rows)}, missing, [name])[name].numbers
        times = np.full(len(rows), np.nan) if times is None or times.ndim > 1 else times
        if len(bad := np.flatnonzero(np.isnan(times))):
            raise TableError(Fault(f"--time needs a date or a number in {name!r}", int(bad[0])))
    return times


def group_numbers(cells: Cells) -> np.ndarray:
    """Number the groups from 0. A row without one is a group of its own."""
    cells = cells.without_blanks([]).all_text()
    names = factorise([normalised(text) for text in cells.texts])[1]
    return to_groups(by_row(names.astype(float), cells.codes, np.nan), len(cells))


def id_reason(name: str, cells: Cells, nameless: bool) -> str | None:
    """Say whether a column only identifies rows, or ask if that is not plain to see."""
    if ID_NAME.fullmatch(name):
        distinct, filled = identities(cells.without_blanks([]))
        if distinct <= min(20, filled / 2):
            return None
        return "a repeated ID" if distinct < filled else "an ID"
    values = cells.values
    if len(values) < 10 or (values != values.round()).any() or are_compact_dates(cells):
        return None
    if len(np.unique(values)) < len(values):
        return None
    gapless = np.ptp(values) == len(values) - 1
    if nameless or (gapless and values.min() in (0, 1)):
        return "a row number"
    if gapless or abs(np.sign(np.diff(values)).sum()) == len(values) - 1:  # or sorted
        cause = f"column {name!r} holds a sequence of whole numbers, as an ID does"
        raise TableError(Fault(cause, None, {"drop": [name], "keep": [name]}))
    return None
