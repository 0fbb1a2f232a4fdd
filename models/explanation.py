"""Which columns matter: shuffle each among held-out rows, and see how much the score worsens."""

from collections import defaultdict
from typing import Any, NamedTuple

import numpy as np

from .columns.cells import count_codes
from .columns.kinds import Column, Columns, take
from .estimator import Estimator
from .evaluation.metrics import noise
from .validation import Examples, fitted_folds, plan_folds, predictions

ROWS = 1000  # of each fold; a smaller fold is repeated, so that it is shuffled several ways
ROWS_PER_SETTING = 200
MAX_SETTINGS = 12  # the commonest categories or options are tried


class Importance(NamedTuple):
    """One column's line of the table."""

    column: str
    worsening: float  # of the ranked probability score; for Midpoint, of the error in ranks
    noise: float  # how large that could be by chance
    lower: str  # the two values that are compared
    higher: str
    shift: float  # in the expected rank, from the first to the second


class Explanation(list[Importance]):
    """The columns, most important first. Printing it draws them."""

    def __str__(self) -> str:
        real = [line for line in self if line.worsening > line.noise]
        width = max([len(line.column[:40]) for line in real], default=0)
        lines = ["Columns, by how much the held-out score worsens when each is shuffled"]
        for line in real:
            bar = "#" * max(1, round(20 * line.worsening / real[0].worsening))
            direction = f"{line.shift:+.2f} ranks from {line.lower} to {line.higher}"
            lines.append(f"{line.column[:40]:{width}}  {line.worsening:.4f} {bar:20}  {direction}")
        if rest := [line.column for line in self if line not in real]:
            lines.append(f"Within noise of nothing: {', '.join(rest)}")
        return "\n".join(lines)


def explain(
    model: Estimator, X: Any, y: Any, sample_weight: Any = None, groups: Any = None, folds: int = 5
) -> Explanation:
    """Cross-validate a model with these settings, and rank the columns of X."""
    if getattr(model, "classifier", None) is not None:
        raise ValueError("for your own classifier, use scikit-learn's permutation_importance")
    reader = model.unfitted()
    X, labels, weights, groups = reader.labelled(X, y, sample_weight, groups)
    examples = Examples(reader.read_training(X), labels, weights, groups, np.arange(len(weights)))
    examples, split, _ = plan_folds(examples, folds, model.seed)
    explainer = Explainer(examples.columns, model.seed)
    for fitted, test in fitted_folds(model, examples, split, lambda text: None):
        explainer.add_fold(fitted, test)
    return explainer.table()


class Explainer:
    """Gathers each fold's findings."""

    def __init__(self, columns: Columns, seed: int) -> None:
        used = {name: column for name, column in columns.items() if column.kind.type != "unused"}
        self.settings = {name: settings(column) for name, column in used.items()}
        self.seed = seed
        self.worsenings: dict[str, list[float]] = defaultdict(list)
        self.expected: dict[str, list[np.ndarray]] = defaultdict(list)

    def add_fold(self, model: Estimator, test: Examples) -> None:
        """Shuffle each column, then set it to each of its telling values."""
        random, weights = np.random.default_rng(self.seed), test.weights
        rows = np.resize(random.permutation(np.flatnonzero(weights)), ROWS)
        test, shuffled = test.take(rows), random.permutation(ROWS)
        actual, weights = test.labels.ranks, test.weights
        intact = predictions(model, test.columns, actual, weights).loss()
        for name, (labels, values) in self.settings.items():
            changed = test.columns | {name: test.columns[name].take(shuffled)}
            loss = predictions(model, changed, actual, weights).loss()
            self.worsenings[name].append(loss - intact)
            which, some = np.divmod(np.arange(len(labels) * ROWS_PER_SETTING), ROWS_PER_SETTING)
            changed = take(test.columns, some) | {name: values.take(which)}
            ranks = predictions(model, changed, actual[some], weights[some]).expected()
            ranks = ranks.reshape(-1, ROWS_PER_SETTING)
            self.expected[name].append(np.average(ranks, 1, weights[:ROWS_PER_SETTING]))

    def table(self) -> Explanation:
        """Average over the folds."""
        lines = []
        for name, (labels, values) in self.settings.items():
            expected, worse = np.mean(self.expected[name], axis=0), np.array(self.worsenings[name])
            unordered = values.kind.type in ("category", "options")
            low, high = (expected.argmin(), expected.argmax()) if unordered else (0, -1)
            direction = labels[low], labels[high], float(expected[high] - expected[low])
            lines.append(Importance(name, float(worse.mean()), noise(worse), *direction))
        return Explanation(sorted(lines, key=lambda line: -line.worsening))


def settings(column: Column) -> tuple[list[str], Column]:
    """Return the values worth trying, in words and as a short column."""
    kind, values = column.kind, column.arrays()[0]
    if kind.type == "category":
        codes = np.argsort(-count_codes(values), kind="stable")[:MAX_SETTINGS]
        return [kind.words[code] for code in codes], Column(kind, None, codes)
    if kind.type == "options":
        ticked = np.argsort(-np.sum(column.arrays(), axis=1), kind="stable")[:MAX_SETTINGS]
        alone = np.eye(len(kind.words), dtype=bool)[ticked]
        return [f"only {kind.words[option]}" for option in ticked], Column(kind, alone)
    ends = np.nanquantile(values, [0.1, 0.9], method="nearest")
    ends = ends if ends[0] < ends[1] else np.nanquantile(values, [0, 1])
    if kind.type == "ordered":
        labels = [kind.words[int(end)] for end in ends]
    elif kind.type == "date":
        labels = [str(np.datetime64(int(end), "s").astype("M8[D]")) for end in ends]
    else:
        labels = [f"{end:g}" for end in ends]
    return labels, Column(kind, ends, None if column.codes is None else np.full(2, -1))
