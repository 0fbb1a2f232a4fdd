"""The one path by which all three methods fit and predict.

An estimator shows only what its users call. The functions at the end are how the commands and
cross-validation, whose rows have been read already, take the same path.
"""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Protocol, Self

import numpy as np

from ..decisions import cheapest, cost_matrix, median_rank, shortest_range
from ..learner.fitted import BuiltIn, fit_built_in
from ..learner.task import Task
from ..table.choices import Choices
from ..table.dataset import Dataset
from ..table.errors import callers_level
from ..table.frames.arguments import Labelled, check_arguments, label_values, to_weights
from ..table.frames.frame import Frame, one_column, to_frame
from ..table.header import Header
from ..table.labels import Labels, ranks_among
from ..table.progress import Progress, silent
from .conventions import Conventions, check_fitted, warn_of_column_vector
from .costs import lowest_first

LEARNERS = ("network", "logistic")


class Learner(Protocol):
    """What a fitted estimator predicts with: the built-in learner, or the user's classifier."""

    @property
    def header(self) -> Header:
        """The training columns' names."""

    def answer(
        self, frame: Frame, positions: dict[str, int], choices: Choices, task: Task
    ) -> tuple[np.ndarray, list[str]]:
        """Return (rows, outputs) from the columns at these positions, and anything to warn of."""


class Decision(NamedTuple):
    """What a method makes of a learner's outputs."""

    ranks: np.ndarray
    probabilities: np.ndarray | None  # (rows, k), lowest class first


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


@dataclass(kw_only=True, eq=False)
class Estimator(Conventions):
    """A method supplies `_task`, which says what to learn, and `_decide`, which reads the answer.

    `learner` is "network" or "logistic". `order` lists the labels from lowest to highest; text
    labels need it, unless they show their order or come as an ordered categorical. `missing` lists
    further values that stand for a blank, such as 99, or is a dict of them by column. The last
    three settle how to read cells of text; an error asks for one if it is needed.
    """

    learner: str = "network"
    order: Sequence[Any] | None = None
    missing: Any = ()
    seed: int = 0
    decimal: str | None = None
    date_order: str | Sequence[str] | None = None
    percent: str | None = None

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        """Learn from an array, tensor or data frame X, (rows, columns), and its labels y.

        Rows that share a value of `groups`, such as one person's, are held out together.
        """
        for name in ("learner_", "label_"):  # a fit that fails must not leave an earlier one
            vars(self).pop(name, None)
        rows = check_arguments(X, y, sample_weight, groups, self.order, self._choices().missing)
        warn_of_column_vector(y)
        self._check_settings(rows.labels.classes)
        self.learner_: Learner = self._learn(rows)
        self.label_ = LabelFacts.of(rows.labels, rows.weights_or_ones)
        return self

    def predict(self, X: Any) -> np.ndarray:
        """Return one of the classes for each row. X may also be a dict, or a list of dicts."""
        ranks = self._decide_on(X).ranks
        return self.order_[ranks]

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Return the accuracy, as scikit-learn's classifiers do. Labels match as in `fit`."""
        predicted = self._decide_on(X).ranks
        values, codes, _ = label_values(one_column(y), self.label_.name, self._choices().missing)
        if len(codes) != len(predicted):
            raise ValueError(f"X has {len(predicted)} rows, but y has {len(codes)}")
        actual = ranks_among(self.order_.tolist(), values, codes)
        weights = (codes >= 0) * to_weights(sample_weight, len(predicted))
        return float(np.average(predicted == actual, weights=weights))

    @property
    def order_(self) -> np.ndarray:
        """The classes, lowest first."""
        return self.label_.classes

    @property
    def classes_(self) -> np.ndarray:
        """The classes, sorted as scikit-learn expects."""
        return np.sort(self.order_)

    @property
    def n_features_in_(self) -> int:
        """The number of training columns."""
        return len(self.learner_.header.names)

    @property
    def feature_names_in_(self) -> np.ndarray:
        """The training columns' names, if they had any."""
        if not self.learner_.header.is_named:
            raise AttributeError("feature_names_in_: the training columns had no names")
        return np.array(self.learner_.header.names, dtype=object)

    def _task(self, k: int) -> Task:
        """Say what the learner should output for each of k classes."""
        raise NotImplementedError

    def _decide(self, outputs: np.ndarray) -> Decision:
        """Turn (rows, outputs) into ranks, counted from 0."""
        raise NotImplementedError

    def _choices(self) -> Choices:
        return Choices.of(self.missing, self.decimal, self.date_order, self.percent)

    def _check_settings(self, classes: list[Any]) -> None:
        """Refuse bad settings before any time is spent."""
        if self.learner not in LEARNERS:
            raise ValueError(f"learner must be 'network' or 'logistic', not {self.learner!r}")

    def _learn(self, rows: Labelled) -> Learner:
        return self._train(rows.to_dataset(self._choices()), silent)

    def _train(self, dataset: Dataset, progress: Progress) -> BuiltIn:
        task = self._task(len(dataset.labels.classes))
        seed = int(self.seed) % 2**64  # the range that both torch and numpy take
        return fit_built_in(dataset, task, self.learner, seed, progress)

    def _decide_on(self, X: Any) -> Decision:
        check_fitted(self)
        frame = to_frame(X)
        positions = self.learner_.header.locate(frame.names, frame.width, type(self).__name__)
        outputs, notes = self.learner_.answer(frame, positions, self._choices(), task_of(self))
        for note in notes:
            warnings.warn(note, stacklevel=callers_level())
        return self._decide(outputs)


@dataclass(kw_only=True, eq=False)
class ProbabilityEstimator(Estimator):
    """A method that gives a probability for each class, and chooses the cheapest class by them.

    `cost` is "absolute", "accuracy", "balanced", or a (true class, predicted class) matrix.
    """

    cost: Any

    def predict_proba(self, X: Any, ordered: bool = False) -> np.ndarray:
        """Return (rows, k) probabilities that follow `classes_`, or `order_` if `ordered`."""
        probabilities = np.asarray(self._decide_on(X).probabilities)
        return probabilities if ordered else probabilities[:, np.argsort(self.order_)]

    def predict_range(self, X: Any, coverage: float = 0.8) -> tuple[np.ndarray, np.ndarray]:
        """Return the ends of each row's shortest run of classes with this much probability."""
        probabilities = np.asarray(self._decide_on(X).probabilities)
        low, high = shortest_range(probabilities, coverage)
        return self.order_[low], self.order_[high]

    def _check_settings(self, classes: list[Any]) -> None:
        super()._check_settings(classes)
        cost_matrix(lowest_first(self.cost, classes), len(classes), np.ones(len(classes)))

    def _cheapest(self, probabilities: np.ndarray) -> Decision:
        cost = lowest_first(self.cost, self.order_.tolist())
        costs = cost_matrix(cost, len(self.order_), self.label_.frequencies)
        return Decision(cheapest(probabilities, costs), probabilities)


def read_dataset(model: Estimator, X: Any, y: Any, sample_weight: Any, groups: Any) -> Dataset:
    """Read the arguments of `fit` as this model would."""
    choices = model._choices()
    rows = check_arguments(X, y, sample_weight, groups, model.order, choices.missing)
    return rows.to_dataset(choices)


def fit_dataset(model: Estimator, dataset: Dataset, progress: Progress) -> Estimator:
    """Return a new estimator with the same settings, fitted to the dataset."""
    fitted = replace(model)
    fitted._check_settings(dataset.labels.classes)
    fitted.learner_ = fitted._train(dataset, progress)
    fitted.label_ = LabelFacts.of(dataset.labels, dataset.weights)
    return fitted


def built_in(model: Estimator) -> BuiltIn:
    """Return the learner of a model that `fit_dataset` or `load` made."""
    assert isinstance(model.learner_, BuiltIn)
    return model.learner_


def task_of(model: Estimator) -> Task:
    """Return what a fitted model asked of its learner."""
    return model._task(len(model.order_))


def decide(model: Estimator, outputs: np.ndarray) -> Decision:
    """Return what a fitted model makes of its learner's outputs."""
    return model._decide(outputs)
