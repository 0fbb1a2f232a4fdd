"""Lay out the measures of one or more methods as text."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..decisions import shortest_range
from ..evaluation.layout import grid
from ..evaluation.metrics import Predictions, concatenate
from ..table.files.side_columns import Times
lazy from ..evaluation.validation import Estimate

ROWS_PER_CLASS = 10  # with fewer, it is no surprise that some class is never predicted
WHOLE_FROM = 100  # a weighted count this large needs no decimals


class Outcome(NamedTuple):
    """One column of the table of measures."""

    method: str
    folds: list[Predictions]
    audience: str = ""  # such as "new patient_id", if there are two estimates

    @property
    def title(self) -> str:
        """The method, and whom the estimate is for."""
        return f"{self.method}, {self.audience}" if self.audience else self.method


@dataclass
class Report:
    """What all the parts of one report share."""

    BASELINE = "always the median"

    classes: list[str]
    coverage: float | None
    cost: object
    weight: str | None  # the column's name

    def measures(self, outcomes: list[Outcome]) -> str:
        """Show the outcomes side by side."""
        rows = [["", *(outcome.method for outcome in outcomes)]]
        if outcomes[0].audience:
            rows.insert(0, ["", *(outcome.audience for outcome in outcomes)])
        scores = [[fold.scores(len(self.classes)) for fold in each.folds] for each in outcomes]
        for measure in scores[0][0]:
            cells = [mean_and_spread([fold[measure] for fold in folds]) for folds in scores]
            rows.append([measure, *cells])
        if self.weight:
            return f"Every figure and count below is weighted by {self.weight}\n{grid(rows)}"
        return grid(rows)

    def details(self, outcome: Outcome) -> str:
        """Show the confusion matrix, and check any probabilities against what happened."""
        rows = concatenate(outcome.folds)
        confusion = rows.confusion(len(self.classes))
        lines = [
            f"{outcome.title}: true class down, predicted across",
            self.matrix(confusion, rows),
        ]
        if rows.probabilities is None:
            return "\n".join(lines)

        said, seen = rows.calibration()
        lines.append("Probability predicted  " + "  ".join(f"{share:.2f}" for share in said))
        lines.append("            observed   " + "  ".join(f"{share:.2f}" for share in seen))
        if self.coverage:
            lines.append(self.range_check(rows, rows.probabilities, self.coverage))
        is_missed = (confusion.sum(axis=0) == 0) & (confusion.sum(axis=1) > 0)
        has_enough_rows = len(rows.actual) >= ROWS_PER_CLASS * len(self.classes)
        if is_missed.any() and has_enough_rows and self.cost != "balanced":
            names = ", ".join(np.array(self.classes)[is_missed])
            lines.append(f"Never predicted: {names}. To find rare classes, use --cost balanced")
        return "\n".join(lines)

    def matrix(self, confusion: np.ndarray, rows: Predictions) -> str:
        """Show the counts, the share of each class that was found, and each class's totals."""
        table = [["", *self.classes, "recall"]]
        for rank, (name, counts) in enumerate(zip(self.classes, confusion, strict=True)):
            recall = f"{counts[rank] / counts.sum():.2f}" if counts.any() else "-"
            table.append([name, *map(amount, counts), recall])
        totals = {"total predicted": confusion.sum(axis=0)}
        if rows.probabilities is not None:
            totals["total expected"] = confusion.sum() * rows.class_shares(len(self.classes))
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


def amount(count: float) -> str:
    """Write a count, which weights can make a fraction."""
    if count >= WHOLE_FROM:
        return f"{count:.0f}"
    return np.format_float_positional(round(count, 3), precision=3, fractional=False, trim="-")


def mean_and_spread(values: list[float]) -> str:
    """Give the mean and, over several folds, the standard deviation."""
    known = [value for value in values if not np.isnan(value)]
    if not known:
        return "-"
    mean = f"{np.mean(known):z.4f}"
    return f"{mean} +- {np.std(known, ddof=1):.4f}" if len(known) > 1 else mean


def measure_of(estimate: Estimate) -> str:
    """Name the loss by which a method is compared with guessing."""
    return "ranked probability score" if estimate.has_probabilities else "mean error"


def verdict(title: str, estimate: Estimate) -> str:
    """Say whether the method beats guessing by more than chance would."""
    gain, margin = estimate.gain()
    outcome = "beats guessing" if gain > margin else "does not clearly beat guessing"
    figures = f"it gains {gain:z.3f} in {measure_of(estimate)}; fold noise is {margin:.3f}"
    return f"{title} {outcome}: {figures}"


def periods(estimate: Estimate, times: Times) -> str:
    """Show each fold of a split by time, as their mean hides any drift."""
    rows = [["Period tested", measure_of(estimate), "by guessing"]]
    guesses = estimate.guess_losses()
    for fold, result, guess in zip(estimate.folds, estimate.results, guesses, strict=True):
        rows.append(
            [times.type.span(times.values[fold.test]), f"{result.loss():.4f}", f"{guess:.4f}"]
        )
    return grid(rows)
