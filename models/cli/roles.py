"""Give each column of a training file its role: label, weight, group, time, predictor or none."""

from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ..columns.cells import Cells, by_row, factorise
from ..columns.faults import Fault, Faults, TableError
from ..columns.frames import to_groups
from ..columns.kinds import Column, Columns, Kind, are_compact_dates, by_meaning
from ..columns.labels import Labels, far_off, rank_labels
from ..columns.numbers import read_number
from ..columns.schema import apply_kinds, learn_columns
from ..columns.unusable import ID_NAME, identities
from ..columns.words import as_written, is_blank, meaning, normalised, spell
from ..validation import Examples
from .progress import say
from .reader import Table, blame


def read_labelled(options: Namespace) -> tuple[Table, Examples]:
    """Read a training file, and say what was found."""
    table = Table(options.file, options.encoding, not options.no_header, [options.label])
    (label,) = table.find([options.label])
    drop, keep, categorical, weight, group = (
        table.find([name for name in names if name])
        for names in (
            options.drop,
            options.keep,
            options.categorical,
            [options.weight],
            [options.group],
        )
    )
    table.read(label, set(map(normalised, options.order or [])))
    label_cells = table.cells(label).without_blanks(options.missing).all_text()
    rows = np.flatnonzero(label_cells.codes >= 0)
    if not len(rows):
        raise table.error(f"the label column {label!r} is empty")

    def cells(name: str, written: bool = False) -> Cells:
        found = table.cells(name, written)
        return found if len(rows) == len(table) else found.take(rows)

    left_out, predictors, repeated = dict.fromkeys(drop + weight + group, "dropped"), {}, {}
    with blame(table.path, table.line_numbers[rows]), Faults() as faults:
        for name, heading in zip(table.names, table.headings, strict=True):
            if name == label or name in left_out:
                continue
            column = cells(name, name in categorical)
            with faults:
                if name in categorical:
                    column = replace(column, given="written")
                elif name not in keep and (
                    reason := id_reason(name, column, table.header and not heading.strip())
                ):
                    left_out[name] = reason
                    if reason == "a repeated ID":
                        repeated[name] = group_numbers(cells(name, written=True))
                    continue
                predictors[name] = column
        with faults:
            columns = learn_columns(predictors, options.missing, keep)
        with faults:
            weights = read_weights(weight[0], cells(weight[0])) if weight else np.ones(len(rows))
        with faults:  # last, since its message may end with an order to paste
            labels = read_labels(label, label_cells.take(rows), options.order)

    columns |= {name: Column(Kind("unused", unit=reason)) for name, reason in left_out.items()}
    columns = {name: columns[name] for name in table.names if name != label}
    # Of several IDs, such as pupil and school, the finest names the unit that is repeated.
    grouper = group[0] if group else max(repeated, key=lambda n: len(set(repeated[n])), default="")
    groups = group_numbers(cells(grouper, written=True)) if group else repeated.get(grouper)
    if groups is not None:
        table.notes.append(
            f"Rows with the same {grouper} ({len(set(groups)):,} groups) are held out together"
        )
    say(f"Rows: {len(rows):,} used, {len(table) - len(rows):,} skipped for a blank label")
    for line in [*table.notes, *describe(columns, predictors), describe_classes(labels)]:
        say(line)
    if all(column.kind.type == "unused" for column in columns.values()):
        raise table.error("no predictors are left; see --keep")
    return table, Examples(columns, labels, weights, groups, rows)


def as_labels(texts: Sequence[str]) -> list[Any]:
    """Return labels as numbers if they all are, and otherwise as they were written."""
    numbers = [read_number(meaning(text)) for text in texts]
    if any(np.isnan(n) or unit for n, _, unit in numbers) or any(
        t.strip().isalpha() for t in texts
    ):
        return [as_written(text) for text in texts]
    whole = all(number.is_integer() for number, _, _ in numbers)
    return [int(number) if whole else number for number, _, _ in numbers]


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


def describe(columns: Columns, predictors: dict[str, Cells]) -> list[str]:
    """Say how each column was understood."""
    titles = {
        "number": "Numeric",
        "date": "Dates",
        "category": "Categorical",
        "options": "Ticked options",
    }
    lists: dict[str, list[str]] = {title: [] for title in titles.values()}
    for name, column in columns.items():
        kind = column.kind
        if kind.type == "unused":
            title = (
                "Not predictors" if kind.unit == "dropped" else "Left out, unless you --keep them"
            )
            lists.setdefault(title, []).append(
                name if kind.unit == "dropped" else f"{name} ({kind.unit})"
            )
            continue
        lists[titles[kind.type]].append(name)
        if kind.words and kind.type in ("number", "date"):
            words = ", ".join(map(repr, kind.words[:5]))
            lists.setdefault("Words kept as answers of their own", []).append(f"{name} ({words})")
        if kind.type == "category" and not kind.exact:
            groups = [group for group in by_meaning(predictors[name]) if not is_blank(group[0])]
            if merged := [" = ".join(group) for group in groups if len(group) > 1]:
                lists.setdefault("Spellings merged", []).append(f"{name} ({', '.join(merged[:5])})")
    return [f"{title}: {', '.join(names)}" for title, names in lists.items() if names]


def describe_classes(labels: Labels) -> str:
    """List the classes in order, with their sizes."""
    counts = np.bincount(labels.ranks, minlength=len(labels.classes))
    classes = (f"{spell(name)} ({n})" for name, n in zip(labels.classes, counts, strict=True))
    return f"Classes of {labels.name}: {' < '.join(classes)}"
