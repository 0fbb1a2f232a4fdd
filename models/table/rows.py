"""The labelled rows that one fit learns from."""

from dataclasses import dataclass

import numpy as np

from .groups import stratified_group_folds


@dataclass
class Rows:
    """One entry for each training row."""

    ranks: np.ndarray
    weights: np.ndarray  # averaging 1
    clusters: np.ndarray  # rows of one cluster are never on both sides of a hold-out

    def __len__(self) -> int:
        return len(self.ranks)

    def sample(self, size: int) -> np.ndarray:
        """Return some of the row numbers, the same ones every time."""
        return np.random.default_rng(0).choice(len(self), min(size, len(self)), replace=False)

    def folds(self, count: int, seed: int) -> np.ndarray:
        """Return each row's fold."""
        return stratified_group_folds(self.ranks, self.clusters, count, seed)
