"""The three commands: train, score and cross-validate."""

import sys
from argparse import Namespace
from dataclasses import replace
from pathlib import Path

import numpy as np

from ..columns.labels import MAX_CLASSES, far_off
from ..columns.layout import surprises
from ..columns.schema import apply_kinds
from ..columns.words import look_up, match_headings, normalised, spell
from ..estimator import Estimator, ProbabilityEstimator
from ..evaluation.metrics import Predictions, joined
from ..explanation import Explainer
from ..methods import METHODS
from ..model_file import load, save
from ..safe_write import check_output
from ..validation import fitted_folds, guesses, plan_folds, predictions
from .progress import say, show
from .reader import Table, blame
from .report import report
from .roles import as_labels, read_labelled, read_times, read_weights
from .writer import write_scores


def protect(out: Path | None, *inputs: Path) -> None:
    """Refuse, before any work, to replace an input or a file that the shell has opened for us."""
    if out:
        check_output(out, [*inputs, *Path("/dev/fd").glob("*")])


def configured(model: Estimator, options: Namespace) -> Estimator:
    """Apply the flags that only a method with probabilities can follow."""
    if not isinstance(model, ProbabilityEstimator):
        if options.cost or getattr(options, "range", None):
            raise ValueError("--cost and --range need probabilities, which midpoint does not give")
        return model
    return model.set_params(cost=options.cost) if options.cost else model


def make_model(method: str, options: Namespace) -> Estimator:
    """Return an unfitted model with the settings that the flags give."""
    order = options.order and as_labels(options.order)
    settings = {"learner": options.learner, "missing": options.missing, "seed": options.seed}
    return configured(METHODS[method](order=order, **settings), options)


def train(options: Namespace) -> None:
    """Fit one method to a whole file, and save it."""
    # The suffix keeps a file called boston.csv from replacing that demo's model.
    path = options.out or Path("models", f"{options.file.stem}.ordinal.pt")
    protect(path, options.file)
    model = make_model(options.method, options)
    examples = read_labelled(options)[1]
    with blame(options.file, examples.origins):
        model = examples.fit(model, show)
    model.layout_.named = not options.no_header
    save(model, path)
    say(f"Saved {path} ({options.method}, {options.learner})")


def cross_validate(options: Namespace) -> None:
    """Test each method on rows that it was not trained on, with the same folds for all."""
    protect(options.out, options.file)
    models = {method: make_model(method, options) for method in options.method or ["extended"]}
    first = next(iter(models))
    table, examples = read_labelled(options)
    times = options.time and read_times(table, options.time, examples.origins, options.missing)
    results: dict[str, list[Predictions]] = {method: [] for method in models}
    baseline, explainer = [], options.explain and Explainer(examples.columns, options.seed)
    with blame(options.file, examples.origins):
        examples, folds, notes = plan_folds(examples, options.folds, options.seed, times)
        for note in notes:
            say(note)
        for method, model in models.items():
            for fitted, test in fitted_folds(model, examples, folds, show):
                truth = test.labels.ranks, test.weights
                results[method].append(predictions(fitted, test.columns, *truth))
                if method == first:
                    baseline.append(guesses(fitted, *truth))
                if method == first and explainer:
                    explainer.add_fold(fitted, test)

    classes = list(map(spell, examples.labels.classes))
    if options.out:
        tested = examples.origins[np.concatenate([test for _, test in folds])]
        result_of = np.full(len(table), -1)
        result_of[tested] = np.arange(len(tested))
        write_scores(options.out, table, classes, joined(results[first]), result_of, options.range)
    say(f"\nMean +- standard deviation over {options.folds} folds")
    say(report(results, baseline, classes, options.range or 0.8, options.cost))
    if explainer:
        say(f"\n{explainer.table()}")


def score(options: Namespace) -> None:
    """Write each row of a file with its prediction, and a report if the labels are there."""
    protect(options.out, options.file, options.model)
    model = configured(load(options.model), options)
    layout, classes = model.layout_, list(map(spell, model.order_.tolist()))
    table = Table(options.file, options.encoding, layout.named, layout.used)
    if not layout.named:
        table.names = numbered_as(model, table)
    found = dict(zip(layout.used, table.find(layout.used), strict=True))
    (position,) = match_headings([model.label_], table.names)
    label = table.names[position] if position >= 0 else None
    label = None if label in found.values() else label
    words = [
        word for kind in layout.kinds.values() if len(kind.words) < 1000 for word in kind.words
    ]
    missing = model.blanks + options.missing
    table.read(label, set(map(normalised, classes + words + missing)))

    written = {name: kind.exact or kind.type == "options" for name, kind in layout.kinds.items()}
    cells = {name: table.cells(found[name], written[name]) for name in layout.used}
    weight = options.weight and table.find([options.weight])[0]
    with blame(table.path, table.line_numbers):
        columns = apply_kinds(cells, layout.kinds, missing)
        weights = read_weights(weight, table.cells(weight)) if weight else np.ones(len(table))
    del cells  # they are as large as the file
    results = predictions(model, columns, np.zeros(0), weights)
    write_scores(options.out, table, classes, results, np.arange(len(table)), options.range)
    notes = table.notes + surprises(columns, tolerated=0)
    if label:
        notes.append(evaluate(model, table, label, results, options))
    for note in notes:
        say(note, sys.stderr)


def numbered_as(model: Estimator, table: Table) -> list[str]:
    """Name the columns of a file without a header as in training. The label may be absent."""
    names = list(model.layout_.kinds)
    if len(table.names) == len(names) + 1:
        names.insert(
            int(model.label_) - 1 if model.label_.isdecimal() else len(names), model.label_
        )
    if len(table.names) != len(names):
        wanted = f"{len(names) + 1} columns, or {len(names)} without the label"
        raise table.error(f"expected {wanted}; found {len(table.names)}", table.start_line)
    return names


def evaluate(
    model: Estimator, table: Table, label: str, results: Predictions, options: Namespace
) -> str:
    """Return the report on the rows whose label is one of the classes."""
    cells = table.cells(label).without_blanks(model.blanks + options.missing).all_text()
    known = classes = model.order_.tolist()
    if model.order is None and not isinstance(known[0], str):  # make room for a number that is new
        numbers = [
            n for text in cells.texts[:1000] for n in as_labels([text]) if not isinstance(n, str)
        ]
        wider = sorted({*known, *numbers})
        wider = (
            [n for n in wider if n in known or n not in far_off(wider)]
            if len(wider) <= MAX_CLASSES
            else known
        )
        classes = wider
    names = list(map(spell, classes))
    actual = np.append(look_up(cells.texts, names), -1)[cells.codes]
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
    method = next(name for name, kind in METHODS.items() if isinstance(model, kind))
    cost = getattr(model, "cost", None)
    return f"{summary}\n{report({method: [ours]}, [baseline], names, options.range, cost)}"
