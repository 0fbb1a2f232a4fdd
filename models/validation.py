"""Cross-validation that does not flatter: the folds, and each fold's fitted model."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from .columns.kinds import Columns, arrays, take
from .columns.labels import Labels
from .estimator import Estimator, ProbabilityEstimator
from .evaluation.folds import Folds, copies, merged, stratified_folds, time_folds, unfold_counts
from .evaluation.metrics import Predictions
from .learners.rows import Progress


@dataclass
class Examples:
    """Labelled rows that have been read."""

    columns: Columns
    labels: Labels
    weights: np.ndarray
    groups: np.ndarray | None  # numbered from 0
    origins: np.ndarray  # each row's position in the table that it came from

    def take(self, rows: np.ndarray) -> "Examples":
        """Keep these rows."""
        groups = None if self.groups is None else self.groups[rows]
        columns, labels = take(self.columns, rows), self.labels.take(rows)
        return Examples(columns, labels, self.weights[rows], groups, self.origins[rows])

    def fit(self, model: Estimator, progress: Progress) -> Estimator:
        """Fit a fresh model with the same settings, and all its preparation, to these rows."""
        return model.unfitted().fit(self.columns, self.labels, self.weights, self.groups, progress)


def plan_folds(
    examples: Examples, folds: int, seed: int, times: np.ndarray | None = None
) -> tuple[Examples, Folds, list[str]]:
    """Return the rows to split, the split, and what was done to keep it fair."""
    if folds < 2:
        raise ValueError(f"folds must be at least 2, not {folds}")
    ranks, notes = examples.labels.ranks, []
    if times is not None:
        if (moments := len(np.unique(times))) <= folds:
            raise ValueError(f"{moments} distinct times cannot fill {folds} folds; lower --folds")
        notes.append("Each fold tests on later rows than it trains on")
        return examples, time_folds(times, folds), notes
    if examples.groups is None:
        rows, weights = unfold_counts(arrays(examples.columns), ranks, examples.weights)
        if len(rows) > len(ranks):
            examples = examples.take(rows)
            examples.weights, ranks = weights, ranks[rows]
            notes.append("The weights are counts, so each row is shared out among the folds")
    groups = copies(arrays(examples.columns))
    if repeats := np.count_nonzero(groups != np.arange(len(groups))):
        notes.append(f"{repeats:,} row(s) repeat an earlier one, and stay in its fold")
    if examples.groups is not None:
        groups = merged(examples.groups, groups)
    if (count := np.count_nonzero(np.bincount(groups, examples.weights))) < folds:
        what = "rows" if count == len(ranks) else "groups of rows"
        raise ValueError(f"{count} {what} cannot fill {folds} folds; lower --folds")
    # Rows that weigh nothing are dealt last, so that every fold gets some that count.
    last = ranks + len(examples.labels.classes) * (examples.weights == 0)
    return examples, stratified_folds(last, groups, folds, seed), notes


def fitted_folds(
    model: Estimator, examples: Examples, folds: Folds, progress: Progress
) -> Iterator[tuple[Estimator, Examples]]:
    """Yield each fold's model, and the rows that it has not seen."""
    for number, (train, test) in enumerate(folds, 1):

        def show(text: str, number: int = number) -> None:
            progress(f"fold {number} of {len(folds)}: {text}")

        yield examples.take(train).fit(model, show), examples.take(test)


def predictions(
    model: Estimator, columns: Columns, actual: np.ndarray, weights: np.ndarray
) -> Predictions:
    """Return what a model says about these rows."""
    outputs = model.outputs(columns)
    if isinstance(model, ProbabilityEstimator):
        probabilities = model.probabilities(outputs)
        return Predictions(actual, weights, model.choose(probabilities), probabilities)
    return Predictions(actual, weights, model.decode(outputs), None)


def guesses(model: Estimator, actual: np.ndarray, weights: np.ndarray) -> Predictions:
    """Return what could be said from the training labels alone: their median and frequencies."""
    frequencies = model.frequencies_
    if frequencies is not None:
        frequencies = np.broadcast_to(frequencies, (len(actual), len(frequencies)))
    return Predictions(actual, weights, np.full(len(actual), model.median_), frequencies)
