"""What the three methods share: fitting the built-in learner, and scikit-learn's conventions."""

import inspect
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import torch

from . import network
from .features import Features
from .inputs import Columns, stray_word, to_array, to_columns, to_ranks
from .table import key


class Estimator:
    """A method supplies `task`, which says what to learn, and `decode`, which reads the answer.

    `learner` is "network" or "logistic". `order` lists the labels from lowest to highest; text
    labels need it, unless they come as an ordered pandas Categorical.
    """

    mirrored_ = False  # see ExtendedBinary.fit_ranks

    def __init__(
        self, *, learner: str = "network", order: Sequence[Any] | None = None, seed: int = 0
    ) -> None:
        self.learner, self.order, self.seed = learner, order, seed

    def task(self, k: int) -> network.Task:
        """Say what the learner should output for each of k classes."""
        raise NotImplementedError

    def decode(self, outputs: np.ndarray) -> np.ndarray:
        """Turn (rows, outputs) into ranks, counted from 0."""
        raise NotImplementedError

    def fit(self, X: Any, y: Any) -> Self:
        """Learn from an array, tensor or data frame X, (rows, columns), and its labels y."""
        columns = to_columns(X)
        classes, ranks = to_ranks(y, self.order)
        for name, column in columns.items():
            if len(column) != len(ranks):
                raise ValueError(f"X has {len(column)} rows, but y has {len(ranks)}")
            if (row := stray_word(column)) is not None:
                raise ValueError(f"column {name!r} is numeric, but row {row} has {column[row]!r}")
        return self.fit_ranks(columns, ranks, classes)

    def fit_ranks(self, columns: Columns, ranks: np.ndarray, classes: np.ndarray) -> Self:
        """Fit to data that is already checked. `ranks` are positions in `classes`."""
        if self.learner not in ("network", "logistic"):
            raise ValueError(f"learner must be 'network' or 'logistic', not {self.learner!r}")
        task, plan = self.task(len(classes)), network.make_plan(len(ranks), self.learner)
        with network.quick_arithmetic():
            features, packed = Features.fit(columns, plan.ramps_per_column)
            targets = torch.from_numpy(ranks)
            self.weights_ = network.train(features, packed, targets, task, plan, self.seed)
        self.features_, self.classes_, self.columns_ = features, classes, list(columns)
        return self

    def outputs(self, columns: Columns) -> np.ndarray:
        """Return the learner's raw outputs, (rows, outputs)."""
        for name in self.features_.scaling:
            if columns[name].dtype == object:
                raise ValueError(f"column {name!r} was numeric in training, but now has words")
        with network.quick_arithmetic():
            packed, task = self.features_.pack(columns), self.task(len(self.classes_))
            return network.predict(self.weights_, self.features_, packed, task).numpy()

    def predict(self, X: Any) -> np.ndarray:
        """Return one of `classes_` for each row."""
        ranks = self.decode(self.outputs(self._match(X)))
        return self.classes_[ranks]

    def _match(self, X: Any) -> Columns:
        if not hasattr(self, "classes_"):
            raise ValueError(f"this {type(self).__name__} is not fitted yet; call fit first")
        return to_columns(X, self.columns_)

    # ---- What scikit-learn's Pipeline, cross_val_score and GridSearchCV ask for ----

    def score(self, X: Any, y: Any) -> float:
        """Return the accuracy, as scikit-learn's classifiers do."""
        pairs = zip(self.predict(X).tolist(), to_array(y).ravel().tolist(), strict=True)
        return float(np.mean([key(predicted) == key(label) for predicted, label in pairs]))

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Return the constructor's arguments and, if deep, theirs."""
        params = {name: getattr(self, name) for name in inspect.signature(type(self)).parameters}
        for name, value in list(params.items()):
            if deep and hasattr(value, "get_params"):
                params |= {f"{name}__{inner}": v for inner, v in value.get_params().items()}
        return params

    def set_params(self, **params: Any) -> Self:
        """Change arguments; `classifier__C` reaches into the classifier."""
        for path in sorted(params):  # an object comes before its own settings
            name, _, inner = path.partition("__")
            if name not in self.get_params(deep=False):
                raise ValueError(f"{type(self).__name__} has no parameter {name!r}")
            if inner:
                getattr(self, name).set_params(**{inner: params[path]})
            else:
                setattr(self, name, params[path])
        return self

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, InputTags, Tags, TargetTags

        inputs = InputTags(allow_nan=True, sparse=True)
        return Tags("classifier", TargetTags(True), None, ClassifierTags(), input_tags=inputs)

    def __repr__(self) -> str:
        arguments = (f"{name}={value!r}" for name, value in self.get_params(deep=False).items())
        return f"{type(self).__name__}({', '.join(arguments)})"


class ProbabilityEstimator(Estimator):
    """A method that can also give a probability for each class."""

    def probabilities(self, outputs: np.ndarray) -> np.ndarray:
        """Turn (rows, outputs) into (rows, k) probabilities."""
        raise NotImplementedError

    def predict_proba(self, X: Any) -> np.ndarray:
        """Return (rows, k) probabilities, in the order of `classes_`."""
        return self.probabilities(self.outputs(self._match(X)))
