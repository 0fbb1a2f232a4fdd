"""Answer the k-1 questions with the user's own binary classifier, on extended rows."""

import copy
from typing import Any

import numpy as np

from ..columns.frames import to_table

MAX_EXTENDED = 100_000  # rows at a time when predicting, since extending takes memory


def extended_labels(ranks: np.ndarray, k: int) -> np.ndarray:
    """Answer "is the rank greater than r?" with +1 or -1, for each r but the top: (rows, k-1).

    Ranks count from 0 in the code, so the third rank of five is 2:

    >>> extended_labels(np.array([2]), k=5)
    array([[ 1,  1, -1, -1]])
    """
    return np.where(ranks[:, None] > np.arange(k - 1), 1, -1)


def extended_inputs(inputs: Any, k: int) -> Any:
    """Repeat each row k-1 times, with a row of the identity matrix to say which question it is.

    >>> extended_inputs(np.array([[7.0]]), k=5)
    array([[7., 1., 0., 0., 0.],
           [7., 0., 1., 0., 0.],
           [7., 0., 0., 1., 0.],
           [7., 0., 0., 0., 1.]])
    """
    repeated = getattr(inputs, "iloc", inputs)[np.arange(len(inputs)).repeat(k - 1)]
    questions = np.tile(np.eye(k - 1), (len(inputs), 1))
    if isinstance(inputs, np.ndarray):
        return np.hstack([repeated, questions])
    named = {f"above_rank_{rank}": column for rank, column in enumerate(questions.T)}
    if hasattr(repeated, "with_columns"):  # polars
        return repeated.with_columns(**named)
    return repeated.rename(columns=str).reset_index(drop=True).assign(**named)


def fresh_copy(classifier: Any) -> Any:
    """Copy a classifier's settings, and nothing that it has learned."""
    if hasattr(classifier, "__sklearn_clone__"):
        return classifier.__sklearn_clone__()
    if hasattr(classifier, "get_params"):
        return type(classifier)(**copy.deepcopy(classifier.get_params(deep=False)))
    return copy.deepcopy(classifier)


class Extended:
    """One copy of the classifier, trained on every row's k-1 questions."""

    def __init__(self, classifier: Any, X: Any, ranks: np.ndarray, k: int, weights: Any) -> None:
        self.classifier, self.k = fresh_copy(classifier), k
        steps = getattr(classifier, "steps", None)  # of a Pipeline
        # Numbers go in as a plain matrix, unless a Pipeline may want them by name.
        table = to_table(X, {str(position): position for position in range(X.shape[1])})
        self.as_is = bool(steps) or any(cells.texts or cells.given for cells in table.values())
        keyword = f"{steps[-1][0]}__sample_weight" if steps else "sample_weight"
        extras = {} if weights is None else {keyword: weights.repeat(k - 1)}
        self.classifier.fit(self.extend(X), extended_labels(ranks, k).ravel(), **extras)
        if steps and len(steps) > 1 and k > 2:
            prepared = self.classifier[:-1].transform(self.extend(getattr(X, "iloc", X)[:1]))
            rows = prepared.toarray() if hasattr(prepared, "toarray") else np.asarray(prepared)
            if len({str(row.tolist()) for row in rows}) == 1:
                raise ValueError(
                    "the Pipeline drops the added columns that say which question a row asks; "
                    "let them through, as with remainder='passthrough'"
                )

    def extend(self, X: Any) -> Any:
        """Return the extended rows in the form that the classifier was trained on."""
        if not self.as_is:
            table = to_table(X, {str(position): position for position in range(X.shape[1])})
            if any(cells.texts for cells in table.values()):
                raise ValueError("X was all numbers in training, but now has words")
            X = np.column_stack([cells.values for cells in table.values()])
        return extended_inputs(X, self.k)

    def chances(self, X: Any) -> np.ndarray:
        """Return the chance of a yes to each question, (rows, k-1)."""
        size, rows = MAX_EXTENDED // self.k, getattr(X, "iloc", X)
        chunks = (self.extend(rows[start : start + size]) for start in range(0, len(X), size))
        answers = [chance_of_yes(self.classifier, chunk) for chunk in chunks]
        return np.concatenate(answers).reshape(-1, self.k - 1)


def chance_of_yes(classifier: Any, inputs: Any) -> np.ndarray:
    """Use the finest answer that the classifier offers; above 0.5 means yes."""
    if hasattr(classifier, "predict_proba"):
        chances = np.asarray(classifier.predict_proba(inputs)).reshape(len(inputs), -1)
        classes = list(getattr(classifier, "classes_", []))
        return chances[:, classes.index(1) if 1 in classes else -1]
    if hasattr(classifier, "decision_function"):
        margins = np.asarray(classifier.decision_function(inputs), dtype=float)
        return 0.5 + 0.5 * np.tanh(margins / 2)  # the sigmoid, without overflow
    return (np.asarray(classifier.predict(inputs)) > 0).astype(float)
