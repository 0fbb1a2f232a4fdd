"""Which columns matter, and what the model predicts at each of their values."""

import math
from collections import Counter, defaultdict
from typing import Any

import numpy as np

from ..estimator.base import Estimator
from ..estimator.model import Model, Settings
from ..learner.torch_state import plain_torch
from ..learner.what_if import WhatIf
from ..table.cells.words import distinct_names
from ..table.dataset import Dataset
from ..table.types.base import Column, Examples, take
from .findings import Explanation, Importance, Words
from .folds import make_folds
from .margins import RISK, mean_and_margin
from .metrics import Predictions
from .validation import run_folds

ROWS = 1000  # of each fold; a smaller fold is repeated, so that it is shuffled several ways
ROWS_PER_VALUE = 200  # of each fold, which gives a share to within about a point
MIN_TREND = 0.5  # of a column's whole effect must lie between its ends, for them to sum it up
MAX_WORDS = 10  # each way, which fill about a line
BLANK = "(blank)"


def explain(
    model: Estimator, X: Any, y: Any, sample_weight: Any = None, groups: Any = None, folds: int = 5
) -> Explanation:
    """Cross-validate a model with these settings, and say what each column of X does."""
    if getattr(model, "classifier", None) is not None:
        raise ValueError("for your own classifier, use scikit-learn's permutation_importance")
    settings = Settings.of(model)
    dataset = settings.read(X, y, sample_weight, groups)
    explainer = Explainer(dataset, settings.seed)
    split = make_folds(dataset, folds, settings.seed)
    run_folds(settings, dataset, split, inspect=explainer.add_fold)
    return explainer.explanation()


class Explainer:
    """Gathers each fold's findings."""

    def __init__(self, dataset: Dataset, seed: int) -> None:
        self.dataset = dataset
        self.random = np.random.default_rng(seed)
        found = {name: examples_of(column) for name, column in dataset.columns.items()}
        self.examples = {name: examples for name, examples in found.items() if examples}
        # A small table whose row n has every column's nth example, or else its last.
        rows = np.arange(max((len(each.names) for each in self.examples.values()), default=1))
        self.example_rows = take(dataset.columns, np.zeros_like(rows)) | {
            name: examples.column.take(rows.clip(max=len(examples.names) - 1))
            for name, examples in self.examples.items()
        }
        # One entry for each fold.
        self.rows: list[np.ndarray] = []
        self.worsenings: dict[str, list[np.ndarray]] = defaultdict(list)  # of those rows' losses
        self.shares: dict[str, list[np.ndarray]] = defaultdict(list)  # (examples, classes)
        self.word_effects: dict[str, Counter[str]] = defaultdict(Counter)  # summed over the folds

    def add_fold(self, model: Model, test: np.ndarray) -> None:
        """Give each column other rows' values, and then each of its examples."""
        chosen = self.random.permutation(test)[:ROWS]
        repeats = ROWS // len(chosen)
        rows = self.dataset.take(np.tile(chosen, repeats))
        # From all the rows, as a column may be constant within a held-out group.
        chances = self.dataset.weights / self.dataset.weights.sum()
        donor_rows = self.random.choice(len(self.dataset), len(rows), p=chances)
        some = slice(min(len(chosen), ROWS_PER_VALUE))
        k = len(model.label.classes)

        def predictions(outputs: np.ndarray, which: slice = slice(None)) -> Predictions:
            decision = model.decide(outputs)
            return Predictions(rows.labels.ranks[which], rows.weights[which], *decision)

        with plain_torch(with_gradients=False):
            what_if = WhatIf(model.learner, model.task, rows.columns)
            donors = what_if.expand(take(self.dataset.columns, donor_rows))
            example_rows = what_if.expand(self.example_rows)
            intact = predictions(what_if.unchanged()).losses()
            for name in self.dataset.columns:
                worsening = predictions(what_if.replaced(name, donors)).losses() - intact
                self.worsenings[name].append(worsening.reshape(repeats, -1).mean(axis=0))
                self.word_effects[name].update(model.learner.word_effects(name))
            for name, examples in self.examples.items():
                shares = []
                for example in example_rows[: len(examples.names)].split(1):
                    outputs = what_if.replaced(name, example, some)
                    shares.append(predictions(outputs, some).class_shares(k))
                self.shares[name].append(np.array(shares))
        self.rows.append(chosen)

    def explanation(self) -> Explanation:
        """Put the folds together."""
        rows = np.concatenate(self.rows)
        weights = self.dataset.weights[rows]
        fold_weights = [self.dataset.weights[own].sum() for own in self.rows]
        classes = self.dataset.labels.classes
        risk = RISK / len(self.worsenings)  # so that many columns give no more false leads than one
        lines, tables, words = [], {}, {}
        for name in self.dataset.columns:
            worsenings = np.concatenate(self.worsenings[name])
            worsening, noise = mean_and_margin(
                worsenings, weights, self.dataset.clusters[rows], risk
            )
            if name not in self.examples:
                lines.append(Importance(name, worsening, noise, "", "", math.nan))
                words[name] = strongest(self.word_effects[name])
                continue
            examples = self.examples[name]
            shares = np.average(self.shares[name], axis=0, weights=fold_weights)
            lines.append(Importance(name, worsening, noise, *direction(examples, shares)))
            tables[name] = {
                value: dict(zip(classes, row, strict=True))
                for value, row in zip(examples.names, shares.tolist(), strict=True)
            }
        lines.sort(key=lambda line: -line.worsening)
        return Explanation(lines, tables, words, self.dataset.labels.names)


def strongest(effects: Counter[str]) -> Words:
    """Return the words with the largest effects each way."""
    ranked = effects.most_common()
    return {
        "raise": [word for word, effect in ranked[:MAX_WORDS] if effect > 0],
        "lower": [word for word, effect in ranked[::-1][:MAX_WORDS] if effect < 0],
    }


def examples_of(column: Column) -> Examples | None:
    """Return the values to try, which include a blank if the column has any."""
    examples = column.type.examples(column)
    blank_rows = np.flatnonzero(column.is_blank())
    if examples is None or not len(blank_rows):
        return examples
    with_blank = examples.column.followed_by(column.take(blank_rows[:1]))
    return Examples(distinct_names([*examples.names, BLANK]), with_blank, examples.ends)


def direction(examples: Examples, shares: np.ndarray) -> tuple[str, str, float]:
    """Return the two values to compare, and how far the expected rank moves between them."""
    expected = shares @ np.arange(shares.shape[1])
    low, high = int(expected.argmin()), int(expected.argmax())
    if examples.ends:
        first, last = examples.ends
        is_trend = abs(expected[last] - expected[first]) >= MIN_TREND * np.ptp(expected)
        if is_trend:  # and not a peak in the middle, or an effect of the blanks
            low, high = first, last
    return examples.names[low], examples.names[high], float(expected[high] - expected[low])
