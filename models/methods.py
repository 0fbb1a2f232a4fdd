"""Three ways to predict an ordered label. They differ only in what they ask a learner."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor

from .columns.frames import column_names, to_rows
from .columns.kinds import Kind
from .columns.layout import Layout
from .estimator import Estimator, ProbabilityEstimator
from .heads import ordinal_loss, ordinal_probabilities
from .learners.classifier import Extended, extended_labels
from .learners.rows import Progress, Task


class ExtendedBinary(ProbabilityEstimator):
    """Li and Lin's method: ask one binary classifier k-1 yes/no questions, and count the yeses.

    `classifier` is any object with `fit`, and `predict_proba`, `decision_function` or `predict`.
    Without one, the built-in learner answers all the questions in a single pass.
    """

    def __init__(
        self,
        classifier: Any = None,
        *,
        cost: Any = "absolute",
        learner: str = "network",
        order: Sequence[Any] | None = None,
        missing: Sequence[Any] = (),
        seed: int = 0,
    ) -> None:
        super().__init__(learner=learner, order=order, missing=missing, seed=seed)
        self.classifier, self.cost = classifier, cost

    def task(self, k: int) -> Task:
        """One output per question, each the chance of a yes."""
        targets = torch.from_numpy(extended_labels(np.arange(k), k) > 0).float()
        loss = partial(ordinal_loss, reduction="none")
        return Task(targets, torch.sigmoid, torch.logit, loss, shared=True)

    def probabilities(self, outputs: np.ndarray) -> np.ndarray:
        """Take the differences between the chances of a yes."""
        return ordinal_probabilities(torch.from_numpy(outputs.astype(float)).logit()).numpy()

    def learn(
        self, X: Any, ranks: np.ndarray, k: int, weights: Any, groups: Any, progress: Progress
    ) -> None:
        """Train the built-in learner, or one copy of the classifier on the extended rows."""
        if self.classifier is None:
            # Always train facing the same way, with the first off-centre row on the low side.
            # A reversed scale then gives the very same network, and an exactly mirrored result.
            self.mirrored_ = bool(2 * ranks[np.argmax(2 * ranks != k - 1)] > k - 1)
            ranks = k - 1 - ranks if self.mirrored_ else ranks
            super().learn(X, ranks, k, weights, groups, progress)
            return
        names = column_names(X) or map(str, range(X.shape[1]))
        self.layout_ = Layout({name: Kind("number") for name in names}, hasattr(X, "columns"))
        self.extended_ = Extended(self.classifier, X, ranks, k, weights)
        self.classifier_ = self.extended_.classifier

    def outputs(self, X: Any) -> np.ndarray:
        """Return the chance of a yes to each question, (rows, k-1)."""
        if not hasattr(self, "extended_"):
            answers = super().outputs(X)
            return 1 - answers[:, ::-1] if self.mirrored_ else answers
        X = to_rows(X)
        positions = list(self.layout_.locate(X, type(self).__name__).values())
        return self.extended_.chances(getattr(X, "iloc", X)[:, positions])


class Midpoint(Estimator):
    """The scripts' technique: regress towards the middle of each class's interval of 0-1."""

    def task(self, k: int) -> Task:
        """One output. The error is measured in classes, to weigh fairly against the penalties."""
        targets = (torch.arange(k, dtype=torch.float32)[:, None] + 0.5) / k

        def loss(logits: Tensor, ranks: Tensor) -> Tensor:
            return (k * (logits.sigmoid() - targets[ranks])).square().squeeze(-1)

        return Task(targets, torch.sigmoid, torch.logit, loss, shared=True)

    def decode(self, outputs: np.ndarray) -> np.ndarray:
        """Find each output's interval; a boundary goes to the lower class."""
        k = len(self.order_)
        return np.searchsorted((np.arange(1, k) / k).astype(outputs.dtype), outputs[:, 0])


class Multiclass(ProbabilityEstimator):
    """The baseline that ignores the order: every wrong class is as wrong as any other."""

    def __init__(
        self,
        *,
        cost: Any = "accuracy",
        learner: str = "network",
        order: Sequence[Any] | None = None,
        missing: Sequence[Any] = (),
        seed: int = 0,
    ) -> None:
        super().__init__(learner=learner, order=order, missing=missing, seed=seed)
        self.cost = cost

    def task(self, k: int) -> Task:
        """One output per class, with softmax and cross-entropy."""

        def loss(logits: Tensor, ranks: Tensor) -> Tensor:
            return -logits.log_softmax(dim=-1).gather(-1, ranks.unsqueeze(-1)).squeeze(-1)

        targets = torch.eye(k, dtype=torch.float32)
        return Task(targets, partial(torch.softmax, dim=-1), torch.log, loss, shared=False)

    def probabilities(self, outputs: np.ndarray) -> np.ndarray:
        """The outputs are the probabilities, up to rounding."""
        return outputs / outputs.sum(axis=1, keepdims=True)


METHODS = {"extended": ExtendedBinary, "midpoint": Midpoint, "multiclass": Multiclass}
METHOD_NAMES = {method: name for name, method in METHODS.items()}
