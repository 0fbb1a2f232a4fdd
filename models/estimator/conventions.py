"""What scikit-learn's Pipeline, cross_val_score and GridSearchCV ask of an estimator.

scikit-learn is imported only in the methods that it calls, or that only its users call.
"""

import inspect
import sys
import warnings
from collections.abc import Callable
from typing import Any, Self

import numpy as np

METADATA = {"fit": ["sample_weight", "groups"], "score": ["sample_weight"]}
NO_PROBABILITIES = (
    "the classifier has no predict_proba, so there are no probabilities, ranges or costs; "
    "wrap it in scikit-learn's CalibratedClassifierCV"
)


class Conventions:
    """Settings are the constructor's arguments, and are kept as they were given."""

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Return the constructor's arguments and, if deep, theirs."""
        params = {name: getattr(self, name) for name in inspect.signature(type(self)).parameters}
        for name, value in list(params.items()):
            if deep and hasattr(value, "get_params"):
                for inner, inner_value in value.get_params().items():
                    params[f"{name}__{inner}"] = inner_value
        return params

    def set_params(self, **params: Any) -> Self:
        """Change arguments; `classifier__alpha` reaches into the classifier."""
        for path in sorted(params):  # an object comes before its own settings
            name, _, inner = path.partition("__")
            if name not in self.get_params(deep=False):
                raise ValueError(f"{type(self).__name__} has no parameter {name!r}")
            if inner:
                getattr(self, name).set_params(**{inner: params[path]})
            else:
                setattr(self, name, params[path])
        return self

    def get_metadata_routing(self) -> Any:
        """Tell scikit-learn's metadata routing what `fit` and `score` take, and what they want."""
        from sklearn.utils.metadata_routing import MetadataRequest, get_routing_for_object

        if "_metadata_request" in vars(self):
            return get_routing_for_object(self._metadata_request)
        request = MetadataRequest(owner=type(self).__name__)
        for method, names in METADATA.items():
            method_request = getattr(request, method)
            method_request.requests.update(dict.fromkeys(names))  # None: the user has not chosen
            method_request.add_auto_request("sample_weight")  # as scikit-learn's own estimators do
        return request

    def set_fit_request(self, **requests: bool | str | None) -> Self:
        """Ask metadata routing for `sample_weight` or `groups` in `fit`."""
        return self._request("fit", requests)

    def set_score_request(self, **requests: bool | str | None) -> Self:
        """Ask metadata routing for `sample_weight` in `score`."""
        return self._request("score", requests)

    def _request(self, method: str, requests: dict[str, Any]) -> Self:
        request = self.get_metadata_routing()
        for name, alias in requests.items():
            if name not in METADATA[method]:
                raise TypeError(f"{method} takes {METADATA[method]}, and not {name!r}")
            getattr(request, method).add_request(param=name, alias=alias)
        self._metadata_request = request  # under this name, scikit-learn's clone copies it
        return self

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, InputTags, Tags, TargetTags

        return Tags(
            estimator_type="classifier",
            target_tags=TargetTags(required=True),
            classifier_tags=ClassifierTags(),
            input_tags=InputTags(allow_nan=True, sparse=True, string=True),
        )


class needs_probabilities:
    """Hide a method from `hasattr` if the model's own classifier gives no probabilities."""

    def __init__(self, method: Callable) -> None:
        self.method = method

    def __get__(self, model: object, owner: type | None = None) -> Callable:
        if not has_probabilities(model):
            raise AttributeError(NO_PROBABILITIES)
        return self.method.__get__(model, owner)


def has_probabilities(model: object) -> bool:
    """Ask the trained copy of a model's classifier, or else the untrained one, if there is one."""
    classifier = getattr(model, "classifier_", getattr(model, "classifier", None))
    return classifier is None or hasattr(classifier, "predict_proba")


def check_fitted(model: object) -> None:
    """Raise a ValueError, of scikit-learn's own kind if the program uses it, before `fit`."""
    if "learner_" not in vars(model):
        error = getattr(sys.modules.get("sklearn.exceptions"), "NotFittedError", ValueError)
        raise error(f"this {type(model).__name__} is not fitted yet; call fit first")


def warn_of_column_vector(y: Any) -> None:
    """Give scikit-learn's usual warning, if the program uses it, for an array (rows, 1)."""
    warning = getattr(sys.modules.get("sklearn.exceptions"), "DataConversionWarning", None)
    if warning and isinstance(y, np.ndarray) and y.ndim == 2:
        message = "A column-vector y was passed when a 1d array was expected"
        warnings.warn(message, warning, stacklevel=3)


def is_routing_metadata() -> bool:
    """Say whether the program has turned scikit-learn's metadata routing on."""
    sklearn = sys.modules.get("sklearn")
    return bool(sklearn and sklearn.get_config().get("enable_metadata_routing"))
