"""Read a file for a saved model, and measure the predictions against any labels that it has."""

from argparse import Namespace
from dataclasses import replace
from typing import Any

import numpy as np

from ..columns.cells import by_row
from ..columns.kinds import Columns
from ..columns.labels import MAX_CLASSES, far_off
from ..columns.schema import apply_kinds
from ..columns.words import look_up, match_headings, spell
from ..estimator import Estimator
from ..evaluation.metrics import Predictions
from ..methods import METHOD_NAMES
from ..validation import guesses
from .messages import blame
from .reader import Table
from .report import report
from .roles import as_labels, read_weights


def read_new(model: Estimator, options: Namespace) -> tuple[Table, Columns, str | None, np.ndarray]:
    """Return the file, the model's columns, the label's name if it is there, and the weights."""
    used, kinds, missing = model.layout_.used, model.layout_.kinds, model.blanks + options.missing
    table = Table(options.file, options.encoding, model.layout_.named, used)
    if not table.header:
        table.names = numbered_as(model, table)
    found = table.find(used)
    others = [name for name in table.names if name not in found]
    (position,) = match_headings([model.label_], others)
    weight = options.weight and table.find([options.weight])[0]
    words = [word for kind in kinds.values() for word in kind.words[:1000]]
    table.read([*map(spell, model.order_.tolist()), *words, *missing])
    cells = {
        name: table.cells(spelled, written=kinds[name].exact or kinds[name].type == "options")
        for name, spelled in zip(used, found, strict=True)
    }
    with blame(table.path, table.line_numbers):
        columns = apply_kinds(cells, kinds, missing)
        weights = read_weights(weight, table.cells(weight)) if weight else np.ones(len(table))
    return table, columns, others[position] if position >= 0 else None, weights


def numbered_as(model: Estimator, table: Table) -> list[str]:
    """Name the columns of a file without a header as in training. The label may be absent."""
    names, label = list(model.layout_.kinds), model.label_
    if len(table.names) == len(names) + 1:
        names.insert(int(label) - 1 if label.isdecimal() else len(names), label)
    if len(table.names) != len(names):
        wanted = f"{len(names) + 1} columns, or {len(names)} without the label"
        raise table.error(f"expected {wanted}; found {len(table.names)}", table.start_line)
    return names


def widened(classes: list[Any], texts: list[str]) -> list[Any]:
    """Make room for numeric labels that training happened not to have, but not for codes."""
    labels = (as_labels([text])[0] for text in texts[: 2 * MAX_CLASSES])
    wider = sorted({*classes, *(label for label in labels if not isinstance(label, str))})
    if len(wider) > MAX_CLASSES:
        return classes
    codes = far_off(wider)
    return [label for label in wider if label in classes or label not in codes]


def evaluate(
    model: Estimator, table: Table, label: str, results: Predictions, options: Namespace
) -> str:
    """Return the report on the rows whose label is one of the classes."""
    cells = table.cells(label).without_blanks(model.blanks + options.missing).all_text()
    known = classes = model.order_.tolist()
    if model.order is None and not isinstance(known[0], str):
        classes = widened(known, cells.texts)
    names = list(map(spell, classes))
    actual = by_row(look_up(cells.texts, names), cells.codes, -1)
    rows, odd = np.flatnonzero(actual >= 0), np.flatnonzero((actual < 0) & (cells.codes >= 0))
    summary = f"Rows: {len(table):,} scored, {len(rows):,} with a label"
    if len(odd):
        example = f"{cells.texts[cells.codes[odd[0]]][:60]!r} on line {table.line_numbers[odd[0]]}"
        summary += f", {len(odd):,} left out of the report for an unknown label, such as {example}"
    if not results.weights[rows].any():
        return summary
    place = np.array([classes.index(name) for name in known])
    ours, baseline = (
        replace(said, actual=actual).take(rows).spread(place, len(classes))
        for said in (results, guesses(model, actual, results.weights))
    )
    method = METHOD_NAMES[type(model)]
    cost = getattr(model, "cost", None)
    return f"{summary}\n{report({method: [ours]}, [baseline], names, options.range, cost)}"
