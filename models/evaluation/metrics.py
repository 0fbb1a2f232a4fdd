"""Measure ordinal predictions. Ranks count from 0, and every row has a weight."""

from dataclasses import dataclass
from typing import Any

import numpy as np


@dataclass
class Predictions:
    """What a model said about some rows, beside the truth."""

    actual: np.ndarray
    weights: np.ndarray
    predicted: np.ndarray
    probabilities: np.ndarray | None  # (rows, k), lowest class first

    def take(self, rows: np.ndarray) -> "Predictions":
        """Keep these rows."""
        chances = None if self.probabilities is None else self.probabilities[rows]
        return Predictions(self.actual[rows], self.weights[rows], self.predicted[rows], chances)

    def spread(self, places: np.ndarray, k: int) -> "Predictions":
        """Move the model's classes to these places among k."""
        chances = None if self.probabilities is None else self.probabilities @ np.eye(k)[places]
        return Predictions(self.actual, self.weights, places[self.predicted], chances)

    def confusion(self, k: int) -> np.ndarray:
        """Count rows by (true rank, predicted rank). Absent classes shift nothing."""
        return np.bincount(self.actual * k + self.predicted, self.weights, k * k).reshape(k, k)

    def scores(self, k: int) -> dict[str, float]:
        """Return the measures. One that is undefined, such as kappa on one class, is NaN."""
        miss = np.abs(np.arange(k)[:, None] - np.arange(k))  # (k, k): how far off each cell is
        shares = self.confusion(k) / self.weights.sum()
        by_chance = (np.outer(shares.sum(axis=1), shares.sum(axis=0)) * miss**2).sum()
        return {
            "accuracy": shares[miss == 0].sum(),
            "within one": shares[miss <= 1].sum(),
            "mean error in ranks": (shares * miss).sum(),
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

    def expected(self) -> np.ndarray:
        """Return each row's expected rank."""
        if self.probabilities is None:
            return self.predicted
        return self.probabilities @ np.arange(self.probabilities.shape[1])


def joined(parts: list[Predictions]) -> Predictions:
    """Put several folds' rows together."""
    fields = zip(*(vars(part).values() for part in parts), strict=True)
    arrays: list[Any] = [None if field[0] is None else np.concatenate(field) for field in fields]
    return Predictions(*arrays)


def median_rank(frequencies: np.ndarray) -> int:
    """Return the best constant guess: no other has a lower mean error."""
    return int(np.argmax(frequencies.cumsum() >= frequencies.sum() / 2 - 1e-12))


def calibration(rows: Predictions, bands: int = 5) -> list[tuple[float, float]]:
    """Sort the probabilities into bands; return each band's mean, and how often it came true."""
    chances = np.asarray(rows.probabilities)
    happened = rows.actual[:, None] == np.arange(chances.shape[1])
    band = (chances * bands).astype(int).clip(max=bands - 1).ravel()
    totals, said, seen = (
        np.bincount(band, (rows.weights[:, None] * values).ravel())
        for values in (np.ones_like(chances), chances, happened)
    )
    return [(said[b] / totals[b], seen[b] / totals[b]) for b in np.flatnonzero(totals)]


def noise(differences: np.ndarray) -> float:
    """Return how large the mean of a few folds' differences could be by chance.

    This is the standard error, times a close fit to Student's t at 97.5%.
    """
    freedom = len(differences) - 1
    student = {1: 12.706, 2: 4.303}.get(freedom) or 1.96 + 2.37 / freedom + 3.8 / freedom**2
    return float(student * np.std(differences, ddof=1) / np.sqrt(len(differences)))
