"""Predict again with one column changed, at a cost that does not grow with the other columns."""

import numpy as np
import torch
from torch import Tensor

from ..table.types.base import Columns
from .fitted import FittedLearner
from .task import Task


class WhatIf:
    """Some rows' outputs, if one column had other values. Only that column's sums are redone."""

    def __init__(self, learner: FittedLearner, task: Task, columns: Columns) -> None:
        self.learner = learner
        self.task = task
        self.inputs = self.expand(columns)
        self.sums = learner.model.sums(self.inputs)

        owners = learner.features.packing.owners(columns)
        positions: dict[str, list[int]] = {name: [] for name in owners}
        for feature, source in enumerate(learner.features.sources.tolist()):
            positions[owners[source]].append(feature)
        self.features_of = {name: torch.tensor(own).long() for name, own in positions.items()}

    def expand(self, columns: Columns) -> Tensor:
        """Return the features of any rows."""
        features = self.learner.features
        return features.expand(features.packing.pack(columns)).double()

    def unchanged(self) -> np.ndarray:
        """Return the rows' own outputs."""
        return self.learner.averaged(self.learner.model.finish(self.sums), self.task)

    def replaced(self, name: str, donors: Tensor, rows: slice = slice(None)) -> np.ndarray:
        """Give some rows the column's value in the expanded `donors`, or in a single donor."""
        own = self.features_of[name]
        changes = self.learner.model.sums(donors[:, own] - self.inputs[rows, own], own)
        sums = [before[:, rows] + change for before, change in zip(self.sums, changes, strict=True)]
        return self.learner.averaged(self.learner.model.finish(sums), self.task)
