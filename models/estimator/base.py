"""The one path by which all three methods fit and predict."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol, Self

import numpy as np

from ..decisions import Decision, shortest_range
from ..learner.task import Task
from ..table.errors import callers_level
from ..table.frames.arguments import Labelled, label_values, to_weights
from ..table.frames.frame import Frame, one_column, to_frame, warn_of_other_order
from ..table.header import Header
from ..table.labels import ranks_among
from ..table.settings import ReadSettings
from .conventions import Conventions, check_fitted, needs_probabilities, warn_of_column_vector
from .model import LabelFacts, Model, Settings


class Learner(Protocol):
    """What a fitted estimator predicts with: the built-in learner, or the user's classifier."""

    @property
    def header(self) -> Header:
        """The training columns' names."""

    def answer(
        self, frame: Frame, positions: dict[str, int], settings: ReadSettings, task: Task
    ) -> tuple[np.ndarray, list[str]]:
        """Return (rows, outputs) from the columns at these positions, and anything to warn of."""


@dataclass(kw_only=True, eq=False)
class Estimator(Conventions):
    """The settings, `fit` and `predict` of every method. A method supplies only its `task`.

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
        settings = Settings.of(self)
        rows = settings.check(X, y, sample_weight, groups)
        warn_of_column_vector(y)
        self.learner_: Learner = self._learn(rows, settings)
        self.label_ = LabelFacts.of(rows.labels, rows.weights_or_ones)
        return self

    def predict(self, X: Any) -> np.ndarray:
        """Return one of the classes for each row. X may also be a dict, or a list of dicts."""
        ranks = self._decide_on(X).ranks
        return self.order_[ranks]

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Return the accuracy, as scikit-learn's classifiers do. Labels match as in `fit`."""
        predicted = self._decide_on(X).ranks
        missing = Settings.of(self).reading.missing
        values, codes, _ = label_values(one_column(y), self.label_.name, missing)
        if len(codes) != len(predicted):
            raise ValueError(f"X has {len(predicted)} rows, but y has {len(codes)}")
        warn_of_other_order(X, y, sample_weight)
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

    def task(self, k: int) -> Task:
        """Say what the learner should output for each of k classes, and how to decode that."""
        raise NotImplementedError

    def _learn(self, rows: Labelled, settings: Settings) -> Learner:
        return settings.fit(rows.to_dataset(settings.reading)).learner

    def _decide_on(self, X: Any) -> Decision:
        check_fitted(self)
        model = Model.of(self)
        frame = to_frame(X)
        positions = self.learner_.header.locate(frame.names, frame.width, type(self).__name__)
        reading = Settings.of(self).reading
        outputs, notes = self.learner_.answer(frame, positions, reading, model.task)
        for note in notes:
            warnings.warn(note, stacklevel=callers_level())
        return model.decide(outputs)


@dataclass(kw_only=True, eq=False)
class ProbabilityEstimator(Estimator):
    """A method that gives a probability for each class, and chooses the cheapest class by them.

    `cost` is "absolute", "accuracy", "balanced", or a (true class, predicted class) matrix.
    """

    cost: Any

    @needs_probabilities
    def predict_proba(self, X: Any, ordered: bool = False) -> np.ndarray:
        """Return (rows, k) probabilities that follow `classes_`, or `order_` if `ordered`."""
        probabilities = self._probabilities(X)
        return probabilities if ordered else probabilities[:, np.argsort(self.order_)]

    @needs_probabilities
    def predict_range(self, X: Any, coverage: float = 0.8) -> tuple[np.ndarray, np.ndarray]:
        """Return the ends of each row's shortest run of classes with this much probability."""
        low, high = shortest_range(self._probabilities(X), coverage)
        return self.order_[low], self.order_[high]

    def _probabilities(self, X: Any) -> np.ndarray:
        probabilities = self._decide_on(X).probabilities
        assert probabilities is not None
        return probabilities
