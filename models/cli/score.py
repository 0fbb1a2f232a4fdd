"""The score command: write each row with its prediction, and a report if the labels are there."""

import sys
from argparse import Namespace

import numpy as np

from ..evaluation.details import BASELINE, Details
from ..evaluation.metrics import Predictions
from ..table.cells.words import spell
from ..table.errors import quoted
from ..table.files.csv_reader import CsvFile, read_csv
from ..table.files.scoring_file import Truth, read_scoring_file, read_truth
from ..table.files.side_columns import read_weights
from ..table.settings import ReadSettings
from .flags import check_method, missing_from, protect, settings_from
from .predictions_file import write_predictions
from .summary import blanked_notes
from .terminal import say, show
lazy from ..estimator.base import Estimator
lazy from ..estimator.model import Model, Settings
lazy from ..evaluation.validation import guess
lazy from ..methods import METHOD_NAMES
lazy from ..storage.model_file import load


def run(options: Namespace) -> None:
    protect(options.out, options.file, options.model)
    options.file.stat()  # report a missing file now, as loading the model imports torch
    model = load(options.model)
    check_method(METHOD_NAMES[type(model)], options)
    if options.cost:
        model.set_params(cost=options.cost)
    schema = model.learner_.schema
    label, classes = model.label_.name, model.order_.tolist()

    show(f"reading {options.file}")
    names = [*schema.types, label]
    file = read_csv(options.file, options.encoding, schema.is_named, names, options.line_breaks)
    given = ReadSettings.of(settings_from(options, missing_from(options.missing, file, names)))
    settings = given.on_top_of(Settings.of(model).reading)
    scoring = read_scoring_file(file, schema, label, classes, settings, options.drop)
    file = scoring.file
    weights = read_weights(file, options.weight, settings)

    decision = Model.of(model).predict(scoring.table.columns)
    class_names = [spell(label) for label in classes]
    write_predictions(options.out, file, class_names, decision, np.arange(len(file)), options.range)
    lines = file.line_numbers
    notes = file.notes + schema.surprises(scoring.table, 0, lambda row: f"on line {lines[row]}")
    if options.missing or any(scoring.table.blanked.values()):
        notes += blanked_notes(scoring.table.blanked)
    if scoring.label:
        truth = read_truth(
            file, scoring.label, classes, settings, may_add_classes=model.order is None
        )
        notes.append(rows_note(file, truth))
        if weights[truth.ranks >= 0].any():
            results = Predictions(truth.ranks, weights, *decision)
            notes.append(evaluate(model, results, truth.classes, options))
    for note in notes:
        say(note, sys.stderr)


def rows_note(file: CsvFile, truth: Truth) -> str:
    """Say how many rows the report rests on."""
    counts = f"Rows: {len(file):,} scored, {np.count_nonzero(truth.ranks >= 0):,} with a label"
    if not len(truth.unknown_rows):
        return counts
    left_out = f"{len(truth.unknown_rows):,} left out of the report for an unknown label"
    line = file.line_numbers[truth.unknown_rows[0]]
    return f"{counts}, {left_out}, such as {quoted(truth.first_unknown)} on line {line}"


def evaluate(model: Estimator, results: Predictions, classes: list, options: Namespace) -> str:
    """Report on the rows that have a label. There may be more `classes` than the model knows."""
    rows = np.flatnonzero(results.actual >= 0)
    places = np.array([classes.index(label) for label in model.order_.tolist()])
    guesses = guess(model.label_, results.actual, results.weights)
    ours, baseline = ([each.take(rows).spread(places, len(classes))] for each in (results, guesses))
    method = METHOD_NAMES[type(model)]
    details = Details([spell(label) for label in classes], options.range, options.weight)
    measures = details.measures({method: ours, BASELINE: baseline})
    return f"{measures}\n\n{details.of_method(method, ours, baseline)}"
