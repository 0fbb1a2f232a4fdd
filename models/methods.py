"""Three ways to predict an ordered label. They differ only in what they ask a learner."""

from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from .decisions import Decision
from .estimator.base import Estimator, Learner, ProbabilityEstimator
from .estimator.classifier import OwnClassifier, fit_own_classifier
from .estimator.model import Settings
from .extended_binary import class_probabilities, count_yeses, extend_labels
from .learner.task import Task
from .table.frames.arguments import Labelled


def all_ranks(k: int) -> Tensor:
    """Return 0..k-1, whatever the program's default device."""
    return torch.arange(k, device="cpu")


@dataclass(kw_only=True, eq=False)
class ExtendedBinary(ProbabilityEstimator):
    """Li and Lin's method: ask one binary classifier k-1 yes/no questions, and count the yeses.

    `classifier` is any object with `fit`, and `predict_proba`, `decision_function` or `predict`.
    Only the first gives probabilities. Without a classifier, the built-in learner answers all the
    questions in a single pass.
    """

    classifier: Any = field(default=None, kw_only=False)
    cost: Any = "absolute"

    def task(self, k: int) -> Task:
        """One output per question, each the chance of a yes."""
        answers = extend_labels(all_ranks(k), k).view(k, k - 1)

        def loss(logits: Tensor, is_yes: Tensor) -> Tensor:
            is_yes = is_yes.expand_as(logits)
            return binary_cross_entropy_with_logits(logits, is_yes, reduction="none").sum(dim=-1)

        def decode(outputs: np.ndarray) -> Decision:
            chances = torch.from_numpy(outputs)
            return Decision(count_yeses(chances).numpy(), class_probabilities(chances).numpy())

        return Task(
            targets=(answers > 0).float(),
            link=torch.sigmoid,
            inverse_link=torch.logit,
            loss=loss,
            decode=decode,
            has_one_score=True,
            can_mirror=True,
            decoded_cost="absolute",  # counting the yeses gives the median
        )

    def _learn(self, rows: Labelled, settings: Settings) -> Learner:
        if self.classifier is None:
            return super()._learn(rows, settings)
        return fit_own_classifier(self.classifier, rows)

    @property
    def classifier_(self) -> Any:
        """The trained copy of `classifier`."""
        if not isinstance(self.learner_, OwnClassifier):
            raise AttributeError("classifier_: this model has the built-in learner")
        return self.learner_.classifier


@dataclass(kw_only=True, eq=False)
class Midpoint(Estimator):
    """The scripts' technique: regress towards the middle of each class's interval of 0-1."""

    def task(self, k: int) -> Task:
        """One output. The error is measured in classes, to weigh fairly against the penalties."""
        midpoints = (all_ranks(k).float().unsqueeze(1) + 0.5) / k

        def loss(logits: Tensor, targets: Tensor) -> Tensor:
            misses = k * (logits.sigmoid() - targets)
            return misses.square().squeeze(-1)

        def decode(outputs: np.ndarray) -> Decision:
            """Find each output's interval; a boundary goes to the lower class."""
            boundaries = (np.arange(1, k) / k).astype(outputs.dtype)
            return Decision(np.searchsorted(boundaries, outputs[:, 0]), None)

        return Task(midpoints, torch.sigmoid, torch.logit, loss, decode, has_one_score=True)


@dataclass(kw_only=True, eq=False)
class Multiclass(ProbabilityEstimator):
    """The baseline that ignores the order: every wrong class is as wrong as any other."""

    cost: Any = "accuracy"

    def task(self, k: int) -> Task:
        """One output per class, with softmax and cross-entropy."""
        one_hots = torch.nn.functional.one_hot(all_ranks(k)).float()

        def loss(logits: Tensor, targets: Tensor) -> Tensor:
            return -(targets * logits.log_softmax(dim=-1)).sum(dim=-1)

        def decode(probabilities: np.ndarray) -> Decision:
            return Decision(probabilities.argmax(axis=1), probabilities)

        softmax = partial(torch.softmax, dim=-1)
        return Task(one_hots, softmax, torch.log, loss, decode, has_one_score=False)


METHODS = {"extended": ExtendedBinary, "midpoint": Midpoint, "multiclass": Multiclass}
METHOD_NAMES = {method: name for name, method in METHODS.items()}
