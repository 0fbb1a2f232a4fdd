"""Three ways to predict an ordered label. They differ only in what they ask a learner."""

import copy
from collections.abc import Sequence
from functools import partial
from typing import Any, Self

import numpy as np
import torch
from torch.nn import functional

from .estimator import Estimator, ProbabilityEstimator
from .inputs import Columns
from .network import Task


def extended_labels(ranks: np.ndarray, k: int) -> np.ndarray:
    """Answer "is the rank greater than r?" with +1 or -1, for each r but the top: (rows, k-1).

    Ranks count from 0 in the code, so the third rank of five is 2:

    >>> extended_labels(np.array([2]), k=5)
    array([[ 1,  1, -1, -1]])
    """
    return np.where(ranks[:, None] > np.arange(k - 1), 1, -1)


def extended_inputs(inputs: np.ndarray, k: int) -> np.ndarray:
    """Repeat each row k-1 times, with a row of the identity matrix to say which question it is.

    >>> extended_inputs(np.array([[7.0]]), k=5)
    array([[7., 1., 0., 0., 0.],
           [7., 0., 1., 0., 0.],
           [7., 0., 0., 1., 0.],
           [7., 0., 0., 0., 1.]])
    """
    return np.hstack([inputs.repeat(k - 1, axis=0), np.tile(np.eye(k - 1), (len(inputs), 1))])


class ExtendedBinary(ProbabilityEstimator):
    """Li and Lin's method: ask one binary classifier k-1 yes/no questions, and count the yeses.

    `classifier` is any object with `fit`, and `predict_proba`, `decision_function` or `predict`.
    Without one, the built-in learner answers all the questions in a single pass.
    """

    def __init__(
        self,
        classifier: Any = None,
        *,
        learner: str = "network",
        order: Sequence[Any] | None = None,
        seed: int = 0,
    ) -> None:
        super().__init__(learner=learner, order=order, seed=seed)
        self.classifier = classifier

    def task(self, k: int) -> Task:
        """One output per question, each the chance of a yes."""
        targets = torch.from_numpy(extended_labels(np.arange(k), k) > 0).float()
        loss = partial(functional.binary_cross_entropy_with_logits, reduction="none")
        return Task(targets, torch.sigmoid, torch.logit, loss, shared=True)

    def decode(self, outputs: np.ndarray) -> np.ndarray:
        """Count the yes answers, which gives the median class."""
        return (outputs > 0.5).sum(axis=1)

    def probabilities(self, outputs: np.ndarray) -> np.ndarray:
        """P(rank = r) is P(rank > r-1) - P(rank > r).

        Answers can cross, as 0.25 then 0.75 do here. Sorting them keeps the number of yeses,
        and leaves no difference negative.

        >>> ExtendedBinary().probabilities(np.array([[0.25, 0.75]]))
        array([[0.25, 0.5 , 0.25]])
        """
        rising = np.sort(outputs.astype(float), axis=1)
        return np.diff(rising, axis=1, prepend=0, append=1)[:, ::-1]

    def fit_ranks(self, columns: Columns, ranks: np.ndarray, classes: np.ndarray) -> Self:
        """Train the built-in learner, or one copy of the classifier on the extended examples."""
        k = len(classes)
        if self.classifier is None:
            # Always train facing the same way, with the first off-centre row on the low side.
            # A reversed scale then gives the very same network, and an exactly mirrored result.
            self.mirrored_ = bool(2 * ranks[np.argmax(2 * ranks != k - 1)] > k - 1)
            return super().fit_ranks(columns, k - 1 - ranks if self.mirrored_ else ranks, classes)
        self.classifier_ = copy.deepcopy(self.classifier)
        inputs = extended_inputs(to_matrix(columns), k)
        self.classifier_.fit(inputs, extended_labels(ranks, k).ravel())
        self.classes_, self.columns_ = classes, list(columns)
        return self

    def outputs(self, columns: Columns) -> np.ndarray:
        """Return the chance of a yes to each question, (rows, k-1)."""
        if self.classifier is None:
            answers = super().outputs(columns)
            return np.subtract(1, answers, out=answers)[:, ::-1] if self.mirrored_ else answers
        k, matrix = len(self.classes_), to_matrix(columns)
        chunks = np.array_split(matrix, 1 + len(matrix) * k // 100_000)  # extending takes memory
        chances = [chance_of_yes(self.classifier_, extended_inputs(rows, k)) for rows in chunks]
        return np.concatenate(chances).reshape(-1, k - 1)


def to_matrix(columns: Columns) -> np.ndarray:
    """Return (rows, columns) for the user's classifier, which does its own preparation."""
    for name, column in columns.items():
        if column.dtype == object:
            raise ValueError(f"column {name!r} has words; encode it for your classifier first")
    return np.column_stack(list(columns.values()))


def chance_of_yes(classifier: Any, inputs: np.ndarray) -> np.ndarray:
    """Use the finest answer that the classifier offers; above 0.5 means yes."""
    if hasattr(classifier, "predict_proba"):
        chances = np.asarray(classifier.predict_proba(inputs)).reshape(len(inputs), -1)
        classes = list(getattr(classifier, "classes_", []))
        return chances[:, classes.index(1) if 1 in classes else -1]
    if hasattr(classifier, "decision_function"):
        margins = np.asarray(classifier.decision_function(inputs), dtype=float)
        return 0.5 + 0.5 * np.tanh(margins / 2)  # the sigmoid, without overflow
    return (np.asarray(classifier.predict(inputs)) > 0).astype(float)


class Midpoint(Estimator):
    """The scripts' technique: regress towards the middle of each class's interval of 0-1."""

    def task(self, k: int) -> Task:
        """One output. The error is measured in classes, to weigh fairly against the penalties."""
        targets = (torch.arange(k, dtype=torch.float32)[:, None] + 0.5) / k

        def loss(logits: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
            return (k * (logits.sigmoid() - targets)) ** 2

        return Task(targets, torch.sigmoid, torch.logit, loss, shared=True)

    def decode(self, outputs: np.ndarray) -> np.ndarray:
        """Find each output's interval; a boundary goes to the lower class."""
        k = len(self.classes_)
        return np.searchsorted((np.arange(1, k) / k).astype(outputs.dtype), outputs[:, 0])


class Multiclass(ProbabilityEstimator):
    """The baseline that ignores the order: every wrong class is as wrong as any other."""

    def task(self, k: int) -> Task:
        """One output per class, with softmax and cross-entropy."""

        def loss(logits: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
            return -targets * logits.log_softmax(dim=-1)

        targets = torch.eye(k, dtype=torch.float32)
        return Task(targets, partial(torch.softmax, dim=-1), torch.log, loss, shared=False)

    def decode(self, outputs: np.ndarray) -> np.ndarray:
        """Take the likeliest class."""
        return outputs.argmax(axis=1)

    def probabilities(self, outputs: np.ndarray) -> np.ndarray:
        """The outputs are the probabilities, up to float32 rounding."""
        return outputs / outputs.sum(axis=1, keepdims=True, dtype=float)


METHODS = {"extended": ExtendedBinary, "midpoint": Midpoint, "multiclass": Multiclass}
