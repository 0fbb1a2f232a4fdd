"""The score command: write each row with its prediction, and a report if the labels are there."""

import sys
from argparse import Namespace
from dataclasses import replace

import numpy as np

from ..estimator.base import Decision, Estimator, built_in
from ..evaluation.metrics import Predictions
from ..evaluation.validation import guess, predict
from ..methods import METHOD_NAMES
from ..storage.model_file import load
from ..table.choices import Choices, listed
from ..table.csv_reader import CsvFile, read_csv
from ..table.errors import on_lines, quoted
from ..table.raw import by_row
from ..table.scoring_file import read_scoring_file, widened
from ..table.side_columns import read_label_values, read_weights
from ..table.text import look_up, spell
from .flags import check_method, choices_from, missing_from, protect
from .report import Outcome, Report
from .scores import write_scores
from .summary import blanked_notes
from .terminal import say, show


def run(options: Namespace) -> None:
    protect(options.out, options.file, options.model)
    model = load(options.model)
    check_method(type(model), options)
    if options.cost:
        model.set_params(cost=options.cost)
    schema = built_in(model).schema
    label, classes = model.label_.name, model.order_.tolist()

    show(f"reading {options.file}")
    names = [*schema.types, label]
    file = read_csv(options.file, options.encoding, schema.is_named, names, options.line_breaks)
    missing = listed(model.missing) + missing_from(options.missing, names).as_setting()
    choices = choices_from(options, missing)
    scoring = read_scoring_file(file, schema, label, classes, choices, options.drop)
    file = scoring.file
    weights = np.ones(len(file))
    if options.weight:
        with on_lines(file.path, file.line_numbers):
            weights = read_weights(file, file.find([options.weight])[0], choices)

    decision = predict(model, scoring.table.columns)
    write_scores(
        options.out, file, list(map(spell, classes)), decision, np.arange(len(file)), options.range
    )
    notes = file.notes + schema.surprises(scoring.table, tolerated=0)
    if options.missing or any(scoring.table.blanked.values()):
        notes += blanked_notes(scoring.table.blanked)
    if scoring.label:
        notes.append(evaluate(model, file, scoring.label, choices, decision, weights, options))
    for note in notes:
        say(note, sys.stderr)


def evaluate(
    model: Estimator,
    file: CsvFile,
    label: str,
    choices: Choices,
    decision: Decision,
    weights: np.ndarray,
    options: Namespace,
) -> str:
    """Return the report on the rows whose label is one of the classes."""
    with on_lines(file.path, file.line_numbers):
        choices = replace(choices, missing=choices.missing.for_columns([label]))
        values, codes, _ = read_label_values(file, label, choices)
    known = classes = model.order_.tolist()
    if model.order is None and not isinstance(known[0], str):
        classes = widened(known, values)
    names = list(map(spell, classes))
    actual = by_row(look_up(list(map(spell, values)), names), codes, -1)

    rows = np.flatnonzero(actual >= 0)
    unknown = np.flatnonzero((actual < 0) & (codes >= 0))
    counts = f"Rows: {len(file):,} scored, {len(rows):,} with a label"
    if len(unknown):
        example = (
            f"{quoted(spell(values[codes[unknown[0]]]))} on line {file.line_numbers[unknown[0]]}"
        )
        counts += (
            f", {len(unknown):,} left out of the report for an unknown label, such as {example}"
        )
    if not weights[rows].any():
        return counts

    places = np.array([classes.index(name) for name in known])
    ours = Predictions(actual, weights, *decision).take(rows).spread(places, len(classes))
    guesses = guess(model, actual, weights).take(rows).spread(places, len(classes))
    outcome = Outcome(METHOD_NAMES[type(model)], [ours])
    report = Report(names, options.range, model.get_params().get("cost"), options.weight)
    measures = report.measures([outcome, Outcome(Report.BASELINE, [guesses])])
    return f"{counts}\n{measures}\n\n{report.details(outcome)}"
