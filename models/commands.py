"""The three commands: train, score and cross-validate."""

import sys
from argparse import Namespace
from pathlib import Path

import numpy as np

from . import progress, storage
from .columns import Labels, check_numbers, choose_predictors, find_labels, spell
from .estimator import Estimator
from .inputs import Columns, check_classes, to_codes
from .methods import METHODS
from .output import write_scores
from .report import confusion_matrix, median_rank, report
from .table import Table

BASELINE = "always the median"


def take(columns: Columns, rows: np.ndarray) -> Columns:
    """Keep the rows where the mask is true."""
    return columns if rows.all() else {name: column[rows] for name, column in columns.items()}


def understand(options: Namespace) -> tuple[Table, Columns, Labels, np.ndarray]:
    """Read a labelled file, say what was found, and return it with its predictors and ranks."""
    table = Table(options.file, options.encoding, not options.no_header, [options.label])
    label = table.find(options.label)
    drop, keep, categorical = (
        [table.find(name) for name in names]
        for names in (options.drop, options.keep, options.categorical)
    )
    columns, lines = table.read()
    labelled = columns[label] == columns[label]  # a blank is NaN, which equals nothing
    column, lines = columns[label][labelled], lines[labelled]
    labels = find_labels(table, label, column, options.order)
    ranks = labels.ranks(table, column, lines)
    columns = take({n: c for n, c in columns.items() if n != label and n not in drop}, labelled)
    columns, left_out = choose_predictors(table, columns, lines, keep, categorical)

    counts = np.bincount(ranks, minlength=len(labels.classes))
    classes = (f"{spell(name)} ({n})" for name, n in zip(labels.classes, counts, strict=True))
    progress.show("")
    print(f"Rows: {len(ranks):,} used, {(~labelled).sum():,} skipped for a blank label")
    if table.start_line > 1:
        print(f"The table starts on line {table.start_line}")
    for title, names in {
        "Numeric": [name for name in columns if columns[name].dtype != object],
        "Categorical": [name for name in columns if columns[name].dtype == object],
        "Dropped": drop,
        "Left out, unless you --keep them": left_out,
    }.items():
        if names:
            print(f"{title}: {', '.join(names)}")
    print(f"Classes of {label}: {' < '.join(classes)}", flush=True)
    return table, columns, labels, ranks


def fit(method: str, options: Namespace, columns: Columns, ranks: np.ndarray, k: int) -> Estimator:
    """Fit a method, and all its preparation, to these rows alone."""
    estimator = METHODS[method](learner=options.learner, seed=options.seed)
    by_name = sorted(columns, key=str.casefold)  # so that moving a column changes nothing
    return estimator.fit_ranks({name: columns[name] for name in by_name}, ranks, np.arange(k))


def train(options: Namespace) -> None:
    """Fit one method to a whole file, and save it."""
    table, columns, labels, ranks = understand(options)
    # The suffix keeps a file called boston.csv from replacing that demo's model.
    path = options.out or Path("models", f"{options.file.stem}.ordinal.pt")
    with storage.replacing(path, [options.file], "wb") as file, table.blame():
        estimator = fit(options.method, options, columns, ranks, len(labels.classes))
        numbered = None if table.header else table.names
        model = storage.Model(options.method, estimator, labels, median_rank(ranks), numbered)
        storage.save(model, file)
    progress.show("")
    print(f"Saved {path} ({options.method}, {options.learner})")


def stratified_folds(ranks: np.ndarray, folds: int, seed: int) -> np.ndarray:
    """Give each row a fold, by dealing the shuffled rows out class by class."""
    shuffled = np.random.default_rng(seed).permutation(len(ranks))
    dealt = shuffled[np.argsort(ranks[shuffled], kind="stable")]
    return np.argsort(dealt) % folds


def cross_validate(options: Namespace) -> None:
    """Test each method on rows that it was not trained on, with the same folds for all."""
    table, columns, labels, ranks = understand(options)
    if options.folds > len(ranks):
        raise table.error(f"{len(ranks)} rows cannot fill {options.folds} folds; lower --folds")
    k, fold_of = len(labels.classes), stratified_folds(ranks, options.folds, options.seed)
    methods = options.method or ["extended"]
    results: dict[str, list[np.ndarray]] = {name: [] for name in [*methods, BASELINE]}
    for fold in range(options.folds):
        test = fold_of == fold
        for method, confusions in results.items():
            with progress.stage(f"fold {fold + 1} of {options.folds}, {method}"), table.blame():
                if method == BASELINE:
                    predicted = np.full(test.sum(), median_rank(ranks[~test]))
                else:
                    estimator = fit(method, options, take(columns, ~test), ranks[~test], k)
                    predicted = estimator.decode(estimator.outputs(take(columns, test)))
            confusions.append(confusion_matrix(ranks[test], predicted, k))
    print(f"\nMean +- standard deviation over {options.folds} folds")
    print(report(results, list(map(spell, labels.classes))))


def score(options: Namespace) -> None:
    """Write each row of a file with its prediction, and a report if the labels are there."""
    model = storage.load(options.model)
    estimator, label = model.estimator, model.labels.name
    table = Table(options.file, options.encoding, not model.numbered, estimator.columns_)
    if model.numbered:
        table.renumber(model.numbered, optional=label)
    names = {name: table.find(name) for name in estimator.columns_}
    columns, lines = table.read()
    predictors, notes = {name: columns[found] for name, found in names.items()}, []
    if not table.header and table.start_line > 1:
        notes.append(f"The table starts on line {table.start_line}")
    for name, column in predictors.items():
        if name not in estimator.features_.categories:
            predictors[name] = check_numbers(table, name, column, lines)
            continue
        codes = to_codes(column, estimator.features_.categories[name])
        if unknown := (np.isnan(codes) & (column == column)).sum():
            notes.append(f"{name}: {unknown:,} cell(s) with a new category were treated as blank")
    outputs = estimator.outputs(predictors)
    if table.has(label):
        notes.append(evaluate(model, table, columns[table.find(label)], lines, outputs))

    with_words = [i for i, column in enumerate(columns.values()) if column.dtype == object]
    if options.out:
        inputs = [options.file, options.model]
        with storage.replacing(options.out, inputs, "w", encoding="utf-8", newline="") as file:
            write_scores(file, table, with_words, estimator, outputs)
    else:
        write_scores(sys.stdout, table, with_words, estimator, outputs)
    progress.show("")
    for note in notes:
        print(note, file=sys.stderr)


def evaluate(
    model: storage.Model, table: Table, column: np.ndarray, lines: np.ndarray, outputs: np.ndarray
) -> str:
    """Return the report on the rows that have a label."""
    labelled = column == column
    summary = f"Rows: {len(column):,} scored, {labelled.sum():,} with a label"
    if not labelled.any():
        return summary
    labels = model.labels.widened(column[labelled])
    with table.blame():
        check_classes(len(labels.classes))
    actual, k = labels.ranks(table, column[labelled], lines[labelled]), len(labels.classes)
    place = np.array([labels.classes.index(name) for name in model.labels.classes])
    predicted = place[model.estimator.decode(outputs)[labelled]]
    results = {
        model.method: [confusion_matrix(actual, predicted, k)],
        BASELINE: [confusion_matrix(actual, place[model.median], k)],
    }
    return f"{summary}\n{report(results, list(map(spell, labels.classes)))}"
