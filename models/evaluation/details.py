"""The tables of a report, which `cross-validate` and `score` share."""

from dataclasses import dataclass, replace

import numpy as np

from ..decisions import cheapest, cost_matrix, shortest_range
from .layout import MAX_NAME, WIDTH, class_headings, grid, paragraph
from .metrics import ACCURACY, ERROR, Predictions, concatenate, fold_scores, mean_scores

BASELINE = "always the median"
WHOLE_FROM = 100  # a weighted count this large needs no decimals
NO_RECALL = 0.005  # below this, a recall is printed as 0.00

type Folds = list[Predictions]


@dataclass
class Details:
    """What all the tables of one report share."""

    classes: list[str]
    coverage: float | None  # of the range to check
    weight: str | None  # the weights' name

    def measures(self, columns: dict[str, Folds]) -> str:
        """Show several methods side by side."""
        scores = [fold_scores(folds, len(self.classes)) for folds in columns.values()]
        rows = [["", *columns]]
        rows += [[name, *(mean_and_spread(each[name]) for each in scores)] for name in scores[0]]
        if self.weight:
            weighted = paragraph(f"Every figure and count below is weighted by {self.weight}")
            return f"{weighted}\n{grid(rows)}"
        return grid(rows)

    def of_method(self, method: str, results: Folds, guesses: Folds) -> str:
        """Show the confusion matrix, and check any probabilities against what happened."""
        rows = concatenate(results)
        lines = [f"{method}: true class down, predicted across", self.matrix(rows)]
        lines += self.odd_figures(results, guesses)
        if rows.probabilities is not None:
            said, seen = rows.calibration()
            lines.append("\nCalibration: how often each band of probabilities came true")
            lines.append("Probability predicted  " + "  ".join(f"{share:.2f}" for share in said))
            lines.append("            observed   " + "  ".join(f"{share:.2f}" for share in seen))
            if self.coverage:
                lines.append(self.range_check(rows, rows.probabilities, self.coverage))
        return "\n".join(lines)

    def matrix(self, rows: Predictions) -> str:
        """Show the counts, the share of each class that was found, and each class's totals."""
        k = len(self.classes)
        confusion = rows.confusion(k)
        headings, names = class_headings(self.classes, room=WIDTH - MAX_NAME - len("  recall  "))
        table = [["", *headings, "recall"]]
        for name, counts, recall in zip(names, confusion, rows.recalls(k), strict=True):
            table.append([name, *map(amount, counts), "-" if np.isnan(recall) else f"{recall:.2f}"])
        totals = {"total predicted": confusion.sum(axis=0)}
        if rows.probabilities is not None:
            totals["total expected"] = confusion.sum() * rows.class_shares(k)
        totals["total true"] = confusion.sum(axis=1)
        table += [[title, *map(amount, counts), ""] for title, counts in totals.items()]
        return grid(table)

    def range_check(self, rows: Predictions, probabilities: np.ndarray, coverage: float) -> str:
        """Say how often the ranges held the truth."""
        low, high = shortest_range(probabilities, coverage)
        held = np.average((low <= rows.actual) & (rows.actual <= high), weights=rows.weights)
        width = np.average(high - low + 1, weights=rows.weights)
        whole = "the weight" if self.weight else "rows"
        outcome = f"held the truth in {held:.1%} of {whole}, and spans {width:.2f} classes"
        return f"The {coverage:.0%} range {outcome}"

    def odd_figures(self, results: Folds, guesses: Folds) -> list[str]:
        """Explain the figures that look like faults. A cost is offered if it is seen to help."""
        k = len(self.classes)
        ours, baseline = mean_scores(results, k), mean_scores(guesses, k)
        notes = []
        if ours[ACCURACY] < baseline[ACCURACY]:
            note = "Accuracy is below the guess's, as exact hits are not the aim"
            better = mean_scores(with_cost(results, guesses, "accuracy"), k)[ACCURACY]
            if better > ours[ACCURACY]:
                notes.append(f"{note}; --cost accuracy gives {better:.4f}")
            elif results[0].probabilities is None:
                notes.append(f"{note}; for those, use the method multiclass")
        if ours[ERROR] > baseline[ERROR]:
            note = "The error is above the guess's, as near misses are not the aim"
            better = mean_scores(with_cost(results, guesses, "absolute"), k)[ERROR]
            if better < ours[ERROR]:
                notes.append(f"{note}; --cost absolute gives {better:.4f}")

        is_missed = concatenate(results).recalls(k) < NO_RECALL
        if is_missed.any():
            names = ", ".join(np.array(self.classes)[is_missed])
            reason = "for such rows, another class seems the better choice"
            note = f"Recall is 0.00 for {names}: {reason}"
            balanced = concatenate(with_cost(results, guesses, "balanced")).recalls(k)[is_missed]
            if balanced.max() >= NO_RECALL:
                note += f"; --cost balanced gives {', '.join(f'{r:.2f}' for r in balanced)}"
            notes.append(note)
        return [paragraph(note) for note in notes]


def with_cost(results: Folds, guesses: Folds, cost: str) -> Folds:
    """Choose the classes as this cost would. The guesses hold each fold's class frequencies."""
    chosen = []
    for result, guess in zip(results, guesses, strict=True):
        if result.probabilities is None or guess.probabilities is None:
            return results
        frequencies = guess.probabilities[0]
        costs = cost_matrix(cost, len(frequencies), frequencies)
        chosen.append(replace(result, predicted=cheapest(result.probabilities, costs)))
    return chosen


def amount(count: float) -> str:
    """Write a count, which weights can make a fraction."""
    if count >= WHOLE_FROM:
        return f"{count:.0f}"
    return np.format_float_positional(round(count, 3), precision=3, fractional=False, trim="-")


def mean_and_spread(values: list[float]) -> str:
    """Give the mean and, over several folds, the standard deviation."""
    if not values:
        return "-"
    mean = f"{np.mean(values):z.4f}"
    return f"{mean} +- {np.std(values, ddof=1):.4f}" if len(values) > 1 else mean
