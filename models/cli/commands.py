"""The three commands: train, score and cross-validate."""

import sys
from argparse import Namespace
from pathlib import Path

import numpy as np

from ..columns.layout import surprises
from ..columns.words import spell
from ..estimator import Estimator, ProbabilityEstimator
from ..evaluation.metrics import Predictions, joined
from ..explanation import Explainer
from ..methods import METHODS
from ..model_file import load, save
from ..safe_write import check_output
from ..validation import fitted_folds, guesses, plan_folds, predictions
from .messages import blame
from .new_rows import evaluate, read_new
from .progress import say, show
from .report import report
from .roles import as_labels, read_labelled, read_times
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
    classes = list(map(spell, model.order_.tolist()))
    table, columns, label, weights = read_new(model, options)
    results = predictions(model, columns, np.zeros(0), weights)
    write_scores(options.out, table, classes, results, np.arange(len(table)), options.range)
    notes = table.notes + surprises(columns, tolerated=0)
    if label:
        notes.append(evaluate(model, table, label, results, options))
    for note in notes:
        say(note, sys.stderr)
