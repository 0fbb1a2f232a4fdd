"""Cross-validation: each fold's model, its predictions, and what guessing would have done."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ..estimator.model import LabelFacts, Model, Settings
from ..table.dataset import Dataset
from ..table.progress import Progress
from .folds import Fold
from .margins import fold_margin
from .metrics import Predictions


@dataclass
class Estimate:
    """One method's results on rows that it was not trained on."""

    folds: list[Fold]
    results: list[Predictions]
    guesses: list[Predictions]

    @property
    def tested(self) -> np.ndarray:
        """The rows that the results are for, in their order."""
        return np.concatenate([fold.test for fold in self.folds])

    @property
    def has_probabilities(self) -> bool:
        """Whether a loss is the ranked probability score, and not the error in ranks."""
        return self.results[0].probabilities is not None

    def guess_losses(self) -> np.ndarray:
        """Return each fold's loss by guessing, in the method's own measure."""
        if self.has_probabilities:
            return np.array([guess.loss() for guess in self.guesses])
        return np.array([replace(guess, probabilities=None).loss() for guess in self.guesses])

    def gain(self) -> tuple[float, float]:
        """Return the mean gain over guessing, and its margin."""
        gains = self.guess_losses() - [result.loss() for result in self.results]
        test_to_train = len(self.tested) / sum(len(fold.train) for fold in self.folds)
        return float(gains.mean()), fold_margin(gains, test_to_train)


def cross_validate(
    settings: Settings,
    dataset: Dataset,
    folds: list[Fold],
    progress: Progress,
    inspect: Callable[[Model, np.ndarray], None] | None = None,
) -> Estimate:
    """Fit and test fold by fold. `inspect` is shown each fitted model, and its test rows."""
    results, guesses = [], []
    for number, fold in enumerate(folds, start=1):

        def show(text: str, number: int = number) -> None:
            progress(f"fold {number} of {len(folds)}: {text}")

        fitted = settings.fit(dataset.take(fold.train), show)
        test = dataset.take(fold.test)
        results.append(Predictions(test.labels.ranks, test.weights, *fitted.predict(test.columns)))
        guesses.append(guess(fitted.label, test.labels.ranks, test.weights))
        if inspect:
            inspect(fitted, fold.test)
    return Estimate(folds, results, guesses)


def guess(label: LabelFacts, actual: np.ndarray, weights: np.ndarray) -> Predictions:
    """Return what could be said from the training labels alone: their median and frequencies."""
    frequencies = label.frequencies
    if frequencies is not None:
        frequencies = np.broadcast_to(frequencies, (len(actual), len(frequencies)))
    return Predictions(actual, weights, np.full(len(actual), label.median), frequencies)
