"""The other learner: the user's own binary classifier, trained on extended rows."""

import copy
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch

from ..extended_binary import extend_labels, extend_rows
from ..learner.task import Task
from ..learner.torch_state import plain_torch
from ..table.frames.arguments import Labelled
from ..table.frames.frame import Frame
from ..table.frames.series import NUMERIC, dtype_name
from ..table.header import Header
from ..table.settings import ReadSettings
from .conventions import is_routing_metadata

MAX_EXTENDED = 100_000  # rows at a time when predicting, since extending takes memory


@dataclass
class OwnClassifier:
    """One copy of the classifier, and the form in which it takes its rows."""

    classifier: Any
    k: int
    header: Header
    takes_numbers: bool  # as a plain matrix; otherwise it takes the cells as they come
    container: type  # of the training rows: numpy's array, or a data frame
    dtypes: dict[str, Any]  # of the training frame's columns, if there was one

    def answer(
        self, frame: Frame, positions: dict[str, int], settings: ReadSettings, task: Task
    ) -> tuple[np.ndarray, list[str]]:
        """Return the chance of a yes to each question, (rows, k-1), and no remarks."""
        frame = frame.select(positions)
        if not len(frame):  # which most classifiers refuse
            return np.empty((0, self.k - 1)), []
        size = MAX_EXTENDED // self.k
        chunks = (frame.take(slice(start, start + size)) for start in range(0, len(frame), size))
        chances = [chance_of_yes(self.classifier, self.extend(chunk)) for chunk in chunks]
        return np.concatenate(chances, dtype=float).reshape(-1, self.k - 1), []

    def extend(self, frame: Frame) -> Any:
        """Extend the row indices, and then look up the rows, since cells may be text."""
        with plain_torch(with_gradients=False):
            row_numbers = torch.arange(len(frame), dtype=torch.float64)
            extended = extend_rows(row_numbers.unsqueeze(1), self.k).numpy()
        rows, questions = extended[:, 0].astype(int), extended[:, 1:]

        if self.takes_numbers:
            matrix = as_numbers(frame)
            if matrix is None:
                raise ValueError("X was all numbers in training, but now has words")
            return np.hstack([matrix[rows], questions])
        copies = frame.take(rows).data
        if self.container is np.ndarray:
            return np.hstack([copies, questions])
        if isinstance(copies, np.ndarray):
            copies = self.as_trained(copies)
        added = {f"above_rank_{rank}": column for rank, column in enumerate(questions.T)}
        if hasattr(copies, "with_columns"):  # polars
            return copies.with_columns(**added)
        return copies.rename(columns=str).reset_index(drop=True).assign(**added)

    def as_trained(self, cells: np.ndarray) -> Any:
        """Make a data frame like training's from cells that came as dicts or as an array."""
        frame = self.container(dict(zip(self.header.names, cells.T.tolist(), strict=True)))
        for name, dtype in self.dtypes.items():
            column = frame[name]
            if hasattr(frame, "with_columns"):  # polars
                if dtype_name(column) == "Null" or type(dtype).__name__ in ("Categorical", "Enum"):
                    frame = frame.with_columns(column.cast(dtype))
            elif type(dtype).__name__ == "CategoricalDtype":
                column = column.astype("category")
                new = column.cat.categories.difference(dtype.categories)
                categories = [*dtype.categories, *new]
                frame[name] = column.cat.set_categories(categories, ordered=dtype.ordered)
            elif dtype.kind in NUMERIC and column.isna().any():
                frame[name] = column.astype(float)
        return frame


def fit_own_classifier(classifier: Any, rows: Labelled) -> OwnClassifier:
    """Train a fresh copy on every row's k-1 questions."""
    frame = rows.frame
    k = len(rows.labels.classes)
    names = list(frame.positions)
    is_pipeline = hasattr(classifier, "steps")  # which may want its columns by name
    is_data_frame = not isinstance(frame.data, np.ndarray)
    learner = OwnClassifier(
        classifier=fresh_copy(classifier),
        k=k,
        header=Header(names, used=names, dropped=[], is_named=frame.names is not None),
        takes_numbers=not is_pipeline and as_numbers(frame) is not None,
        container=type(frame.data),
        dtypes=dict(zip(names, frame.data.dtypes, strict=True)) if is_data_frame else {},
    )
    with plain_torch(with_gradients=False):
        is_yes = extend_labels(torch.from_numpy(rows.labels.ranks), k).numpy() > 0
    answers = is_yes.astype(int)  # 0 and 1, which every classifier takes; XGBoost refuses -1
    extras = {}
    if rows.weights is not None:
        extras[weight_keyword(classifier)] = rows.weights.repeat(k - 1)
    learner.classifier.fit(learner.extend(frame), answers, **extras)
    if is_pipeline and len(classifier.steps) > 1 and k > 2:
        check_questions_get_through(learner.classifier, learner.extend(frame.take(slice(1))))
    return learner


def as_numbers(frame: Frame) -> np.ndarray | None:
    """Return the frame as a matrix, if it holds nothing but numbers."""
    raws = frame.raw_columns(frame.positions)
    if any(raw.texts or raw.declared not in ("", "duration") for raw in raws):
        return None
    return np.column_stack([raw.numbers for raw in raws])


def fresh_copy(classifier: Any) -> Any:
    """Copy a classifier's settings, and nothing that it has learned."""
    if hasattr(classifier, "__sklearn_clone__"):
        return classifier.__sklearn_clone__()
    if hasattr(classifier, "get_params"):
        return type(classifier)(**copy.deepcopy(classifier.get_params(deep=False)))
    return copy.deepcopy(classifier)


def weight_keyword(classifier: Any) -> str:
    """Return the argument of `fit` that takes weights to the last step of any nested Pipelines."""
    if is_routing_metadata() or not hasattr(classifier, "steps"):
        return "sample_weight"
    name, last_step = classifier.steps[-1]
    return f"{name}__{weight_keyword(last_step)}"


def check_questions_get_through(pipeline: Any, one_rows_questions: Any) -> None:
    """Refuse a Pipeline whose last step cannot tell one question from another."""
    prepared = pipeline[:-1].transform(one_rows_questions)
    rows = prepared.toarray() if hasattr(prepared, "toarray") else np.asarray(prepared)
    if len({str(row.tolist()) for row in rows}) == 1:
        raise ValueError(
            "the Pipeline drops the added columns that say which question a row asks; "
            "let them through, as with remainder='passthrough'"
        )


def chance_of_yes(classifier: Any, inputs: Any) -> np.ndarray:
    """Return a probability, or else a hard 0 or 1."""
    if hasattr(classifier, "predict_proba"):
        chances = np.asarray(classifier.predict_proba(inputs)).reshape(len(inputs), -1)
        classes = list(getattr(classifier, "classes_", []))
        return chances[:, classes.index(1) if 1 in classes else -1]
    if hasattr(classifier, "decision_function"):
        return np.asarray(classifier.decision_function(inputs)) > 0
    return np.asarray(classifier.predict(inputs)) > 0.5
