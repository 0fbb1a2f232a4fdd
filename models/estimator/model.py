"""An estimator's settings and its fitted state, in the form that the rest of the library uses."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from ..decisions import Decision, cheapest, cost_matrix, median_rank
from ..learner.fitted import FittedLearner, fit_learner
from ..learner.task import Task
from ..learner.torch_state import plain_torch
from ..table.dataset import Dataset
from ..table.frames.arguments import Labelled, check_arguments
from ..table.labels import Labels
from ..table.progress import Progress, silent
from ..table.settings import ReadSettings
from ..table.types.base import Columns
from .conventions import NO_PROBABILITIES, has_probabilities
from .costs import lowest_first

LEARNERS = ("network", "logistic")


class LabelFacts(NamedTuple):
    """What a fitted estimator knows of its label."""

    name: str
    classes: np.ndarray  # lowest first
    frequencies: np.ndarray | None  # which format 1 did not keep
    median: int

    @classmethod
    def of(cls, labels: Labels, weights: np.ndarray) -> LabelFacts:
        """Sum up the training labels."""
        frequencies = np.bincount(labels.ranks, weights, len(labels.classes)) / weights.sum()
        return cls(labels.name, np.array(labels.classes), frequencies, median_rank(frequencies))


@dataclass
class Settings:
    """An estimator's settings, resolved once."""

    make_task: Callable[[int], Task]
    learner: str
    order: Sequence[Any] | None
    seed: int
    cost: Any  # None for a method without probabilities
    reading: ReadSettings

    @classmethod
    def of(cls, estimator: Any) -> Self:
        """Check and collect them."""
        if estimator.learner not in LEARNERS:
            raise ValueError(f"learner must be 'network' or 'logistic', not {estimator.learner!r}")
        cost = getattr(estimator, "cost", None)
        is_median = isinstance(cost, str) and cost == "absolute"  # which counting yeses gives
        if not (is_median or has_probabilities(estimator)):
            raise ValueError(NO_PROBABILITIES)
        return cls(
            make_task=estimator.task,
            learner=estimator.learner,
            order=estimator.order,
            seed=int(estimator.seed) % 2**64,  # the range that both torch and numpy take
            cost=cost,
            reading=ReadSettings.of(vars(estimator)),
        )

    def check(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Labelled:
        """Check the arguments of `fit`, and refuse a bad cost before any time is spent."""
        rows = check_arguments(X, y, sample_weight, groups, self.order, self.reading.missing)
        classes = rows.labels.classes
        if self.cost is not None:
            cost_matrix(lowest_first(self.cost, classes), len(classes), np.ones(len(classes)))
        return rows

    def read(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Dataset:
        """Read the arguments of `fit`."""
        return self.check(X, y, sample_weight, groups).to_dataset(self.reading)

    def fit(self, dataset: Dataset, progress: Progress = silent) -> Model:
        """Train the built-in learner."""
        task = self.make_task(len(dataset.labels.classes))
        learner = fit_learner(dataset, task, self.learner, self.seed, progress)
        return Model(learner, LabelFacts.of(dataset.labels, dataset.weights), task, self.cost)


@dataclass
class Model:
    """A trained learner, and all that turns its outputs into classes."""

    learner: FittedLearner
    label: LabelFacts
    task: Task
    cost: Any

    @classmethod
    def of(cls, estimator: Any) -> Self:
        """Collect a fitted estimator's parts. Its cost may have changed since the fit."""
        task = estimator.task(len(estimator.order_))
        return cls(estimator.learner_, estimator.label_, task, getattr(estimator, "cost", None))

    def predict(self, columns: Columns) -> Decision:
        """Predict from columns that have been read."""
        return self.decide(self.learner.outputs(columns, self.task))

    def decide(self, outputs: np.ndarray) -> Decision:
        """Decode (rows, outputs), and choose each row's cheapest class."""
        with plain_torch(with_gradients=False):
            ranks, probabilities = self.task.decode(outputs)
        is_cheapest = isinstance(self.cost, str) and self.cost == self.task.decoded_cost
        if probabilities is not None and not is_cheapest:
            classes = self.label.classes.tolist()
            cost = lowest_first(self.cost, classes)
            ranks = cheapest(probabilities, cost_matrix(cost, len(classes), self.label.frequencies))
        return Decision(ranks, probabilities)
