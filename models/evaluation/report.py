"""Cross-validate a table, and report the answer, then any doubts, then the detail."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..estimator.base import Estimator
from ..estimator.model import Settings
from ..methods import METHOD_NAMES
from ..table.dataset import Change, Source
from ..table.frames.arguments import FrameSource
from ..table.progress import Progress, silent
from .details import BASELINE, Details
from .doubts import Doubt, find_doubts
from .folds import make_folds
from .layout import paragraph
from .metrics import concatenate
from .validation import Estimate, Inspector, run_folds
from .wording import answer, doubts_text, periods, split_notes

COVERAGE = 0.8  # of the range that is checked by default


def cross_validate(
    model: Estimator, X: Any, y: Any, sample_weight: Any = None, groups: Any = None, folds: int = 5
) -> Report:
    """Estimate the error on new rows of a model with these settings. Print the result."""
    if getattr(model, "classifier", None) is not None:
        raise ValueError("for your own classifier, use scikit-learn's cross_validate")
    settings = Settings.of(model)
    rows = settings.check(X, y, sample_weight, groups)
    source = FrameSource(rows, settings.reading, sample_weight)
    return make_report(
        {METHOD_NAMES.get(type(model), type(model).__name__): settings}, source, folds
    )


def make_report(
    methods: dict[str, Settings],
    source: Source,
    folds: int,
    coverage: float = COVERAGE,
    progress: Progress = silent,
    inspect: Inspector | None = None,
) -> Report:
    """Cross-validate each method. The doubts and the inspection are of the first."""
    (name, settings), *others = methods.items()
    split = make_folds(source.dataset, folds, settings.seed)
    estimates = {name: run_folds(settings, source.dataset, split, progress, inspect)}
    estimates |= {name: run_folds(each, source.dataset, split, progress) for name, each in others}

    def rerun(change: Change) -> Estimate | None:
        try:
            dataset = source.changed(change)
            return run_folds(settings, dataset, make_folds(dataset, folds, settings.seed), progress)
        except ValueError:  # too few groups are left to fill the folds, say
            return None

    return Report(source, estimates, find_doubts(estimates[name], rerun), coverage)


@dataclass(repr=False)
class Report:
    """Print it, or read the first method's figures and out-of-fold predictions."""

    source: Source
    estimates: dict[str, Estimate]  # by method
    doubts: list[Doubt]
    coverage: float

    @property
    def estimate(self) -> Estimate:
        """The figures: `measures`, `guess_measures`, `gain`, `noise` and `beats_guessing`."""
        return next(iter(self.estimates.values()))

    @property
    def result_of(self) -> np.ndarray:
        """For each of the user's rows, its position among the tested ones, or -1."""
        tested = self.source.rows[self.estimate.dataset.source_rows[self.estimate.tested]]
        positions = np.full(len(self.source), -1)
        positions[tested] = np.arange(len(tested))
        return positions

    @property
    def predicted(self) -> np.ndarray:
        """Each row's class, from a model that had not seen it. An untested row has None."""
        classes = np.array(self.source.dataset.labels.classes)
        predicted = classes[concatenate(self.estimate.results).predicted[self.result_of]]
        is_untested = self.result_of < 0
        return np.where(is_untested, np.array(None), predicted) if is_untested.any() else predicted

    @property
    def probabilities(self) -> np.ndarray | None:
        """The same rows' probabilities, lowest class first. An untested row has NaN."""
        chances = concatenate(self.estimate.results).probabilities
        if chances is None:
            return None
        return np.where(self.result_of[:, None] < 0, np.nan, chances[self.result_of])

    def __repr__(self) -> str:
        dataset = self.source.dataset
        details = Details(dataset.labels.names, self.coverage, self.source.weight_name)
        columns = {method: estimate.results for method, estimate in self.estimates.items()}
        measures = [
            *map(paragraph, split_notes(self.estimate)),
            f"Mean +- standard deviation over {len(self.estimate.folds)} folds",
            details.measures(columns | {BASELINE: self.estimate.guesses}),
        ]
        sections = [
            "\n".join(answer(method, estimate) for method, estimate in self.estimates.items()),
            doubts_text(self.doubts, self.source, next(iter(self.estimates))),
            "\n".join(measures),
        ]
        for method, estimate in self.estimates.items():
            sections.append(details.of_method(method, estimate.results, estimate.guesses))
            if dataset.times:
                sections.append(periods(estimate, dataset.times))
        return "\n\n".join(filter(None, sections))
