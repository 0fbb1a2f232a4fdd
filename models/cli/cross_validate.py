"""The cross-validate command: test each method on rows that it was not trained on."""

from argparse import Namespace

import numpy as np

from ..decisions import Decision
from ..evaluation.folds import Fold, make_folds
from ..evaluation.metrics import concatenate
from ..evaluation.suspects import find_suspects
from ..table.dataset import Dataset
from ..table.errors import on_lines
from ..table.files.training_file import TrainingFile
from .flags import check_method, make_model, protect, read_for_training
from .predictions_file import write_predictions
from .report import Outcome, Report, periods, verdict
from .summary import grouping_notes
from .terminal import say, show
lazy from ..estimator.model import Settings
lazy from ..evaluation.explanation import Explainer
lazy from ..evaluation.newcomers import try_newcomers
lazy from ..evaluation.validation import Estimate, cross_validate

COVERAGE = 0.8  # of the range that is checked, unless --range gives another
EVERYONE = ""  # the audience of an estimate that stands alone
type Estimates = dict[str, Estimate]  # by method


def run(options: Namespace) -> None:
    protect(options.out, options.file)
    methods = options.method or ["extended"]
    for method in methods:
        check_method(method, options)
    training, missing = read_for_training(options, will_validate=True)
    dataset = training.dataset
    models = {method: Settings.of(make_model(method, options, missing)) for method in methods}
    explainer = Explainer(dataset, options.seed) if options.explain or options.explain_all else None

    with on_lines(options.file, training.file.line_numbers):
        times = training.times.values if training.times else None
        folds = make_folds(dataset, options.folds, options.seed, times)
        for note in time_notes(dataset) if training.times else fold_notes(dataset, folds):
            say(note)
        estimates = {}
        for method, model in models.items():
            inspect = explainer.add_fold if explainer and method == methods[0] else None
            estimates[method] = cross_validate(model, dataset, folds, show, inspect)
        by_audience = {EVERYONE: estimates}
        if not training.times:
            by_audience = with_newcomers(models, dataset, estimates)

    if options.out:
        write_out_of_fold(options, training, estimates[methods[0]])
    print_report(options, training, by_audience)
    if explainer:
        say("\n" + explainer.explanation().text(options.explain_all))


def fold_notes(dataset: Dataset, folds: list[Fold]) -> list[str]:
    """Say what was done to keep random folds fair."""
    notes = grouping_notes(dataset.groups)
    repeats = np.count_nonzero(dataset.copies != np.arange(len(dataset)))
    if dataset.is_crossed:
        tested = sum(len(fold.test) for fold in folds)
        notes.append(f"The groups cross, so only {tested:,} rows can be tested as new in every way")
    elif repeats:
        notes.append(f"{repeats:,} row(s) repeat an earlier one, and stay in its fold")
    if dataset.weighting == "counts":
        notes.append("The weights are counts, so each row is shared out among the folds")
    return notes


def time_notes(dataset: Dataset) -> list[str]:
    """Say what a split by time does, and what it does not."""
    notes = ["Each fold tests on later rows than it trains on"]
    repeated = list(dataset.groups) + [suspect.name for suspect in find_suspects(dataset)[:1]]
    for name in repeated:
        notes.append(f"Rows with the same {name} can be in both the training and the test rows")
    return notes


def with_newcomers(
    models: dict[str, Settings], dataset: Dataset, estimates: Estimates
) -> dict[str, Estimates]:
    """Add a second set of estimates, if new people or the like would clearly fare worse."""
    first, *others = models
    found = try_newcomers(models[first], dataset, estimates[first], show)
    for name in found.untestable:
        say(f"Rows with the same {name} have alike labels, but are too few to test a new {name}")
    if not found.names:
        return {EVERYONE: estimates}
    names = " and ".join(found.names)
    say(f"Rows with the same {names} have alike labels, so there are two estimates")
    say(f"If the model will meet a new {names}, trust the second, and train with --group")
    second = {first: found.estimate}
    for method in others:
        second[method] = cross_validate(models[method], found.dataset, found.estimate.folds, show)
    return {f"same {names}": estimates, f"new {names}": second}


def write_out_of_fold(options: Namespace, training: TrainingFile, estimate: Estimate) -> None:
    """Write each row with the prediction of a model that had not seen it."""
    dataset = training.dataset
    tested = training.rows[dataset.source_rows[estimate.tested]]
    result_of = np.full(len(training.file), -1)
    result_of[tested] = np.arange(len(tested))
    results = concatenate(estimate.results)
    decision = Decision(results.predicted, results.probabilities)
    classes = dataset.labels.names
    write_predictions(options.out, training.file, classes, decision, result_of, options.range)


def print_report(
    options: Namespace, training: TrainingFile, by_audience: dict[str, Estimates]
) -> None:
    """Print the measures side by side, and then each estimate in detail."""
    classes = training.dataset.labels.names
    report = Report(classes, options.range or COVERAGE, options.cost, training.roles.weight)
    outcomes, details = [], []
    for audience, estimates in by_audience.items():
        for method, estimate in estimates.items():
            outcome = Outcome(method, estimate.results, audience)
            outcomes.append(outcome)
            lines = [report.details(outcome)]
            if training.times:
                lines.append(periods(estimate, training.times))
            details.append("\n".join([*lines, verdict(outcome.title, estimate)]))
        outcomes.append(Outcome(Report.BASELINE, estimate.guesses, audience))
    say(f"\nMean +- standard deviation over {options.folds} folds")
    say("\n\n".join([report.measures(outcomes), *details]))
