"""Measure ordinal predictions. Ranks count from 0, and every row has a weight."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

BANDS = 5  # of probability, in which predictions are checked against what happened
ACCURACY = "accuracy"
ERROR = "mean error in ranks"


@dataclass
class Predictions:
    """What a model said about some rows, beside the truth."""

    actual: np.ndarray
    weights: np.ndarray
    predicted: np.ndarray
    probabilities: np.ndarray | None  # (rows, k), lowest class first

    def take(self, rows: np.ndarray) -> Predictions:
        """Keep these rows."""
        chances = None if self.probabilities is None else self.probabilities[rows]
        return Predictions(self.actual[rows], self.weights[rows], self.predicted[rows], chances)

    def spread(self, places: np.ndarray, k: int) -> Self:
        """Move the model's classes to these places among k."""
        chances = None if self.probabilities is None else self.probabilities @ np.eye(k)[places]
        return replace(self, predicted=places[self.predicted], probabilities=chances)

    def confusion(self, k: int) -> np.ndarray:
        """Count rows by (true rank, predicted rank). Absent classes shift nothing."""
        return np.bincount(self.actual * k + self.predicted, self.weights, k * k).reshape(k, k)

    def recalls(self, k: int) -> np.ndarray:
        """Return the share of each class's rows that were predicted in it, or NaN without rows."""
        confusion = self.confusion(k)
        totals = confusion.sum(axis=1)
        return confusion.diagonal() / np.where(totals > 0, totals, np.nan)

    def scores(self, k: int) -> dict[str, float]:
        """Return the measures. One that is undefined, such as kappa on one class, is NaN."""
        miss = np.abs(np.arange(k)[:, None] - np.arange(k))  # (k, k): how far off each cell is
        shares = self.confusion(k) / self.weights.sum()
        by_chance = (np.outer(shares.sum(axis=1), shares.sum(axis=0)) * miss**2).sum()
        return {
            ACCURACY: shares[miss == 0].sum(),
            "within one": shares[miss <= 1].sum(),
            ERROR: (shares * miss).sum(),
            "quadratic kappa": 1 - (shares * miss**2).sum() / by_chance if by_chance else np.nan,
            "ranked probability score": np.nan if self.probabilities is None else self.loss(),
        }

    def losses(self) -> np.ndarray:
        """Return each row's ranked probability score or, without probabilities, its miss."""
        if self.probabilities is None:
            return np.abs(self.predicted - self.actual)
        at_most = self.actual[:, None] <= np.arange(self.probabilities.shape[1])
        return np.square(self.probabilities.cumsum(axis=1) - at_most).sum(axis=1)

    def loss(self) -> float:
        """Return the mean of `losses`."""
        return float(np.average(self.losses(), weights=self.weights))

    def class_shares(self, k: int) -> np.ndarray:
        """Return the share of the rows that each class is expected to have."""
        if self.probabilities is None:
            return np.bincount(self.predicted, self.weights, k) / self.weights.sum()
        return self.weights @ self.probabilities / self.weights.sum()

    def calibration(self) -> tuple[np.ndarray, np.ndarray]:
        """Sort the probabilities into bands; return each one's mean, and how often it came true."""
        chances = self.probabilities
        assert chances is not None
        happened = self.actual[:, None] == np.arange(chances.shape[1])
        bands = (chances * BANDS).astype(int).clip(max=BANDS - 1).ravel()
        weights = self.weights.repeat(chances.shape[1])
        totals = np.bincount(bands, weights)
        said = np.bincount(bands, weights * chances.ravel())
        seen = np.bincount(bands, weights * happened.ravel())
        is_used = totals > 0
        return said[is_used] / totals[is_used], seen[is_used] / totals[is_used]


def concatenate(parts: list[Predictions]) -> Predictions:
    """Put several folds' rows together."""
    chances = [part.probabilities for part in parts if part.probabilities is not None]
    return Predictions(
        actual=np.concatenate([part.actual for part in parts]),
        weights=np.concatenate([part.weights for part in parts]),
        predicted=np.concatenate([part.predicted for part in parts]),
        probabilities=np.concatenate(chances) if chances else None,
    )


def fold_scores(folds: list[Predictions], k: int) -> dict[str, list[float]]:
    """Return each measure's values, in the folds where it is defined."""
    scores = [fold.scores(k) for fold in folds]
    return {name: [each[name] for each in scores if not np.isnan(each[name])] for name in scores[0]}


def mean_scores(folds: list[Predictions], k: int) -> dict[str, float]:
    """Return the mean of each measure that is defined."""
    return {name: float(np.mean(each)) for name, each in fold_scores(folds, k).items() if each}
