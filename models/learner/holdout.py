"""The training rows, and each member's split into training and validation."""

import math
from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor

from ..table.groups import count_groups
from ..table.rows import Rows
from .features import Features
from .task import Task

MIN_ROWS = 10  # with fewer, none can be spared for validation
MIN_FOLDS = 5  # so that a member holds out at most a fifth of the rows,
MAX_HELD = 4000  # and about this many, which is enough to see small gains
PSEUDO_COUNT = 0.5  # added to each class, so that one without rows has a finite logit
CHUNK_CELLS = 250_000  # features are expanded about this many at a time, to stay in the cache
MAX_CHUNK_BATCHES = 15  # a short training run would not use more


class Holdout:
    """Each member holds out different rows, so that between them they learn from all."""

    def __init__(
        self, features: Features, packed: Tensor, rows: Rows, task: Task, members: int, seed: int
    ) -> None:
        self.features = features
        self.packed = packed
        self.rows = rows
        self.task = task
        self.members = members
        self.seed = seed
        self.ranks = torch.tensor(rows.ranks)
        weights = torch.tensor(rows.weights).float()
        counts = torch.bincount(self.ranks, weights, len(task.targets)) + PSEUDO_COUNT
        self.start = task.inverse_link(counts @ task.targets / counts.sum())

        groups = count_groups(rows.clusters)
        self.can_validate = groups > 1 and len(rows) >= MIN_ROWS
        folds = min(groups, max(MIN_FOLDS, len(rows) // MAX_HELD))
        fold_of = rows.folds(folds, seed)
        is_held = fold_of == np.arange(min(members, folds))[:, None]  # (members, rows)
        learns_from = ~is_held if self.can_validate else np.ones_like(is_held)
        self.weights = weights * torch.from_numpy(learns_from)

        held, is_real = padded_rows(is_held, rows.sample(len(rows)))
        self.held_groups = rows.clusters[held.numpy()]
        self.held_weights = weights[held] * is_real
        self.held_inputs = torch.stack([features.expand(packed[some]) for some in held])
        self.held_targets = task.targets[self.ranks[held]]

    def __len__(self) -> int:
        return len(self.ranks)

    def with_features(self, features: Features) -> Holdout:
        """Hold out the same rows, expanded in another way."""
        return Holdout(features, self.packed, self.rows, self.task, self.members, self.seed)

    def errors(self, logits: Tensor) -> Tensor:
        """Return (members, held rows) squared errors: one wild miss would swamp a log loss."""
        misses = self.task.link(self.start + logits) - self.held_targets
        return misses.square().sum(dim=-1) * self.held_weights

    def losses(
        self, model: torch.nn.Module, size: int, random: torch.Generator
    ) -> Iterator[Tensor]:
        """Yield the loss of one shuffled batch after another, without end."""
        for rows in self.shuffled_chunks(size, random):
            inputs = self.features.expand(self.packed.index_select(0, rows))
            targets = self.task.targets[self.ranks[rows]]
            weights = self.weights[:, rows] / size
            for start in range(0, len(rows), size):
                batch = slice(start, start + size)
                logits = self.start + model(inputs[batch])
                yield (self.task.loss(logits, targets[batch]) * weights[:, batch]).sum()

    def shuffled_chunks(self, size: int, random: torch.Generator) -> Iterator[Tensor]:
        """Yield the row numbers of a few batches at a time, as they expand faster together."""
        batches = min(1 + CHUNK_CELLS // (size * len(self.features)), MAX_CHUNK_BATCHES)
        epochs = math.ceil(batches * size / len(self))
        while True:
            order = torch.cat([torch.randperm(len(self), generator=random) for _ in range(epochs)])
            whole_batches = len(order) // size * size
            yield from order[:whole_batches].split(batches * size)


def padded_rows(is_held: np.ndarray, shuffled: np.ndarray) -> tuple[Tensor, Tensor]:
    """Return each member's held-out rows, padded to one length, and which are not padding."""
    held = [shuffled[member[shuffled]][:MAX_HELD] for member in is_held]
    counts = torch.tensor([[len(rows)] for rows in held])
    length = int(counts.max())
    padded = np.array([np.resize(rows, length) for rows in held])
    return torch.from_numpy(padded), torch.arange(length) < counts
