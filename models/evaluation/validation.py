"""Cross-validation: each fold's model, its predictions, and what guessing would have done."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..estimator.model import LabelFacts, Model, Settings
from ..table.dataset import Dataset
from ..table.progress import Progress, silent
from .folds import Fold
from .margins import fold_margin
from .metrics import Predictions, concatenate, mean_scores

MIN_GAIN = 0.001  # the least that a report prints. Less is of no use, however sure it is

type Inspector = Callable[[Model, np.ndarray], None]  # is shown each fold's model and test rows


@dataclass
class Estimate:
    """One method's results on rows that it was not trained on."""

    dataset: Dataset
    folds: list[Fold]
    results: list[Predictions]
    guesses: list[Predictions]

    @property
    def tested(self) -> np.ndarray:
        """The dataset's rows that the results are for, in their order."""
        return np.concatenate([fold.test for fold in self.folds])

    @property
    def measures(self) -> dict[str, float]:
        """Each measure's mean over the folds."""
        return mean_scores(self.results, len(self.dataset.labels.classes))

    @property
    def guess_measures(self) -> dict[str, float]:
        """The same for guessing."""
        return mean_scores(self.guesses, len(self.dataset.labels.classes))

    @property
    def loss_name(self) -> str:
        """The measure by which the method is compared with guessing."""
        return "mean error" if self.results[0].probabilities is None else "ranked probability score"

    @cached_property
    def like_guesses(self) -> list[Predictions]:
        """The guesses, with probabilities only if the method has them, so that losses compare."""
        if self.results[0].probabilities is None:
            return [replace(guess, probabilities=None) for guess in self.guesses]
        return self.guesses

    @cached_property
    def fold_gains(self) -> np.ndarray:
        """How much lower each fold's loss is than the guess's."""
        pairs = zip(self.like_guesses, self.results, strict=True)
        return np.array([guess.loss() - result.loss() for guess, result in pairs])

    @property
    def row_gains(self) -> np.ndarray:
        """The same for each tested row."""
        return concatenate(self.like_guesses).losses() - concatenate(self.results).losses()

    @property
    def gain(self) -> float:
        """The mean gain over guessing."""
        return float(self.fold_gains.mean())

    @property
    def noise(self) -> float:
        """The margin of the gain."""
        test_to_train = len(self.tested) / sum(len(fold.train) for fold in self.folds)
        return fold_margin(self.fold_gains, test_to_train)

    @property
    def beats_guessing(self) -> bool:
        """Whether the gain is more than chance would give."""
        return self.gain > max(self.noise, MIN_GAIN)


def run_folds(
    settings: Settings,
    dataset: Dataset,
    folds: list[Fold],
    progress: Progress = silent,
    inspect: Inspector | None = None,
) -> Estimate:
    """Fit and test fold by fold."""
    results, guesses = [], []
    for number, fold in enumerate(folds, start=1):

        def show(text: str, number: int = number) -> None:
            progress(f"fold {number} of {len(folds)}: {text}")

        model = settings.fit(dataset.take(fold.train), show)
        test = dataset.take(fold.test)
        results.append(Predictions(test.labels.ranks, test.weights, *model.predict(test.columns)))
        guesses.append(guess(model.label, test.labels.ranks, test.weights))
        if inspect:
            inspect(model, fold.test)
    return Estimate(dataset, folds, results, guesses)


def guess(label: LabelFacts, actual: np.ndarray, weights: np.ndarray) -> Predictions:
    """Return what could be said from the training labels alone: their median and frequencies."""
    frequencies = label.frequencies
    if frequencies is not None:
        frequencies = np.broadcast_to(frequencies, (len(actual), len(frequencies)))
    return Predictions(actual, weights, np.full(len(actual), label.median), frequencies)
