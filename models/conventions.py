"""What scikit-learn's Pipeline, cross_val_score and GridSearchCV ask of an estimator."""

import inspect
import sys
import warnings
from typing import Any, Self

import numpy as np


class Conventions:
    """Settings are the constructor's arguments, and are kept as they were given."""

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

    def unfitted(self) -> Self:
        """Return a new estimator with the same settings."""
        return type(self)(**self.get_params(deep=False))

    def check_fitted(self) -> None:
        """Raise a ValueError, of scikit-learn's own kind if the program uses it, before `fit`."""
        if not hasattr(self, "classes_"):
            error = getattr(sys.modules.get("sklearn.exceptions"), "NotFittedError", ValueError)
            raise error(f"this {type(self).__name__} is not fitted yet; call fit first")

    def check_shape_of(self, y: Any) -> None:
        """Give scikit-learn's usual warning, if the program uses it, for an array (rows, 1)."""
        warning = getattr(sys.modules.get("sklearn.exceptions"), "DataConversionWarning", None)
        if warning and isinstance(y, np.ndarray) and y.ndim == 2:
            warnings.warn("A column-vector y was passed when a 1d array was expected", warning, 4)

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, InputTags, Tags, TargetTags

        inputs = InputTags(allow_nan=True, sparse=True, string=True)
        return Tags("classifier", TargetTags(True), None, ClassifierTags(), input_tags=inputs)

    def __repr__(self) -> str:
        arguments = (f"{name}={value!r}" for name, value in self.get_params(deep=False).items())
        return f"{type(self).__name__}({', '.join(arguments)})"
