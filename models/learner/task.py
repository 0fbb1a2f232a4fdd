"""What the learner is told about its job, besides the columns."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from torch import Tensor


@dataclass
class Task:
    """All that a method tells the built-in learner."""

    targets: Tensor  # (k, outputs): what the outputs should be for each class
    link: Callable[[Tensor], Tensor]  # logits -> outputs
    inverse_link: Callable[[Tensor], Tensor]
    loss: Callable[[Tensor, Tensor], Tensor]  # logits, targets -> the loss of each row
    has_one_score: bool  # whether a linear model's outputs all move with one score
    can_mirror: bool = False  # whether reversing the scale turns each output p into another's 1 - p


@dataclass
class Rows:
    """One entry for each training row."""

    ranks: np.ndarray
    weights: np.ndarray  # averaging 1
    groups: np.ndarray  # rows of one group are never on both sides of a hold-out

    def __len__(self) -> int:
        return len(self.ranks)

    def sample(self, size: int) -> np.ndarray:
        """Return some of the row numbers, the same ones every time."""
        return np.random.default_rng(0).choice(len(self), min(size, len(self)), replace=False)
