"""The one path by which all three methods fit and predict, from Python and from the commands."""

import warnings
from collections.abc import Sequence
from typing import Any, Self

import numpy as np

from .columns.cells import by_row
from .columns.frames import (
    column_names,
    distinct_values,
    one_column,
    to_groups,
    to_labels,
    to_rows,
    to_table,
    to_weights,
)
from .columns.kinds import Columns, arrays, take
from .columns.labels import Labels
from .columns.layout import Layout, is_read, surprises
from .columns.schema import learn_columns
from .columns.words import look_up, spell
from .conventions import Conventions
from .decisions import cheapest, cost_matrix, shortest_range
from .evaluation.folds import copies, merged, unfold_counts
from .evaluation.metrics import median_rank
from .learners import training
from .learners.rows import Progress, Rows, Task


class Estimator(Conventions):
    """A method supplies `task`, which says what to learn, and `decode`, which reads the answer.

    `learner` is "network" or "logistic". `order` lists the labels from lowest to highest; text
    labels need it, unless they begin with their number or come as an ordered categorical.
    `missing` lists further values that stand for a blank, such as 99.
    """

    def __init__(
        self,
        *,
        learner: str = "network",
        order: Sequence[Any] | None = None,
        missing: Sequence[Any] = (),
        seed: int = 0,
    ) -> None:
        self.learner, self.order, self.missing, self.seed = learner, order, missing, seed

    def task(self, k: int) -> Task:
        """Say what the learner should output for each of k classes."""
        raise NotImplementedError

    def decode(self, outputs: np.ndarray) -> np.ndarray:
        """Turn (rows, outputs) into ranks, counted from 0."""
        raise NotImplementedError

    def fit(
        self,
        X: Any,
        y: Any,
        sample_weight: Any = None,
        groups: Any = None,
        progress: Progress = lambda text: None,
    ) -> Self:
        """Learn from an array, tensor or data frame X, (rows, columns), and its labels y.

        Rows that share a value of `groups`, such as one person's, are held out together.
        """
        for name in [name for name in vars(self) if name.endswith("_")]:
            delattr(self, name)  # a fit that fails must not leave half of an earlier one
        X, labels, weights, groups = self.labelled(X, y, sample_weight, groups)
        k = len(labels.classes)
        self.settle(k)
        self.learn(X, labels.ranks, k, None if sample_weight is None else weights, groups, progress)
        frequencies = np.bincount(labels.ranks, weights, k) / weights.sum()
        self.remember(labels.name, labels.classes, frequencies, median_rank(frequencies))
        return self

    def labelled(
        self, X: Any, y: Any, sample_weight: Any, groups: Any
    ) -> tuple[Any, Labels, np.ndarray, np.ndarray | None]:
        """Check that the arguments of `fit` agree, and keep the rows with a label and a weight."""
        X = X if is_read(X) else to_rows(X)
        self.check_shape_of(y)
        labels = y if isinstance(y, Labels) else to_labels(y, self.order, self.blanks)
        if not is_read(X) and len(X) != len(labels.ranks):
            raise ValueError(f"X has {len(X)} rows, but y has {len(labels.ranks)}")
        weights = to_weights(sample_weight, len(labels.ranks))
        groups = None if groups is None else to_groups(groups, len(weights))
        kept = np.flatnonzero((labels.ranks >= 0) & (weights > 0))
        if len(kept) < len(weights):
            X = take(X, kept) if is_read(X) else getattr(X, "iloc", X)[kept]
            labels, weights = labels.take(kept), weights[kept]
            groups = None if groups is None else groups[kept]
        return X, labels, weights, groups

    @property
    def blanks(self) -> list[str]:
        """The values of `missing`, as text."""
        return [spell(value) for value in np.array(self.missing, object).flat if value is not None]

    def settle(self, k: int) -> None:
        """Check the settings before any time is spent."""
        if self.learner not in ("network", "logistic"):
            raise ValueError(f"learner must be 'network' or 'logistic', not {self.learner!r}")

    def learn(
        self, X: Any, ranks: np.ndarray, k: int, weights: Any, groups: Any, progress: Progress
    ) -> None:
        """Read the columns, and train the built-in learner."""
        columns = self.read_training(X)
        weights = np.ones(len(ranks)) if weights is None else weights
        if groups is None and (weights != 1).any():
            origins, weights = unfold_counts(arrays(columns), ranks, weights)
            columns, ranks = take(columns, origins), ranks[origins]
        twins = copies(arrays(columns))
        groups = twins if groups is None else merged(groups, twins)
        rows = Rows(ranks, weights / weights.mean(), groups)
        task, seed = self.task(k), int(self.seed) % 2**64
        self.features_, self.model_ = training.fit(
            columns, rows, task, self.learner, seed, progress
        )

    def read_training(self, X: Any) -> Columns:
        """Decide the columns' kinds, unless a command has, and return the usable columns."""
        named = is_read(X) or hasattr(X, "columns")
        if not is_read(X):
            names = column_names(X) or list(map(str, range(X.shape[1])))
            table = to_table(X, {name: position for position, name in enumerate(names)})
            X = learn_columns(table, self.blanks)
            if all(column.kind.type == "unused" for column in X.values()):
                X = learn_columns(table, self.blanks, keep=names)
            if ids := [name for name in X if X[name].kind.reason.startswith("an ID")]:
                warnings.warn(f"left out, as IDs or free text: {ids}", stacklevel=4)
        self.layout_ = Layout({name: column.kind for name, column in X.items()}, named)
        if not self.layout_.used:
            raise ValueError("every column of X is empty")
        return {name: X[name] for name in self.layout_.used}

    def remember(self, name: str, classes: list[Any], frequencies: Any, median: int) -> None:
        """Keep what is known of the label, and publish it as scikit-learn expects."""
        self.label_, self.frequencies_, self.median_ = name, frequencies, median
        self.order_ = np.array(classes)
        self.classes_ = np.sort(self.order_)
        self.n_features_in_ = len(self.layout_.kinds)

    @property
    def feature_names_in_(self) -> np.ndarray:
        """The training columns' names, if they had any."""
        if not self.layout_.named:
            raise AttributeError("feature_names_in_: the training columns had no names")
        return np.array(list(self.layout_.kinds), dtype=object)

    def read(self, X: Any) -> Columns:
        """Read new rows, and warn if many of their cells are unlike any in training."""
        self.check_fitted()
        if not is_read(X):
            X = self.layout_.read(X, self.blanks, type(self).__name__)
            for note in surprises(X):
                warnings.warn(note, stacklevel=4)
        return X

    def outputs(self, X: Any) -> np.ndarray:
        """Return the learner's raw outputs, (rows, outputs)."""
        columns = self.read(X)
        packed, task = self.features_.pack(columns), self.task(len(self.order_))
        return training.predict(self.model_, self.features_, packed, task).numpy()

    def predict(self, X: Any) -> np.ndarray:
        """Return one of the classes for each row."""
        ranks = self.decode(self.outputs(X))
        return self.order_[ranks]

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Return the accuracy, as scikit-learn's classifiers do. Labels match as in `fit`."""
        predicted = self.decode(self.outputs(X))
        values, codes = distinct_values(one_column(y))
        texts = list(map(spell, values))
        actual = by_row(look_up(texts, list(map(spell, self.order_.tolist()))), codes, -1)
        counted = by_row(look_up(texts, self.blanks) < 0, codes, False)
        weights = counted * to_weights(sample_weight, len(predicted))
        return float(np.average(predicted == actual, weights=weights))


class ProbabilityEstimator(Estimator):
    """A method that gives a probability for each class, and chooses the cheapest class by them.

    `cost` is "absolute", "accuracy", "balanced", or a (true class, predicted class) matrix.
    """

    cost: Any

    def probabilities(self, outputs: np.ndarray) -> np.ndarray:
        """Turn (rows, outputs) into (rows, k) probabilities, lowest class first."""
        raise NotImplementedError

    def settle(self, k: int) -> None:
        super().settle(k)
        cost_matrix(self.cost, k, np.ones(k))

    def decode(self, outputs: np.ndarray) -> np.ndarray:
        return self.choose(self.probabilities(outputs))

    def choose(self, probabilities: np.ndarray) -> np.ndarray:
        """Return the ranks with the least expected cost."""
        return cheapest(probabilities, cost_matrix(self.cost, len(self.order_), self.frequencies_))

    def predict_proba(self, X: Any, ordered: bool = False) -> np.ndarray:
        """Return (rows, k) probabilities that follow `classes_`, or `order_` if `ordered`."""
        probabilities = self.probabilities(self.outputs(X))
        return probabilities if ordered else probabilities[:, np.argsort(self.order_)]

    def predict_range(self, X: Any, coverage: float = 0.8) -> tuple[np.ndarray, np.ndarray]:
        """Return the ends of each row's shortest run of classes with this much probability."""
        low, high = shortest_range(self.probabilities(self.outputs(X)), coverage)
        return self.order_[low], self.order_[high]
