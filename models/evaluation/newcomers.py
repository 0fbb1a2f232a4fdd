"""A second estimate, for people or places that the model has never met.

Only the user knows whether it will meet the same lecturers again, or new patients. So if holding
out a suspect column's values together gives a clearly worse result, both results are reported.
"""

from dataclasses import dataclass, field, replace

import numpy as np

from ..estimator.model import Settings
from ..table.dataset import Dataset
from ..table.progress import Progress
from .folds import TooFewError, make_folds
from .margins import mean_and_margin
from .metrics import concatenate
from .suspects import find_suspects
from .validation import Estimate, cross_validate

MAX_TRIALS = 3  # each takes as long as the first estimate did
MIN_WORSENING = 0.03  # of the loss by guessing; less would change nobody's mind


@dataclass
class Newcomers:
    """The fairest estimate that was found."""

    dataset: Dataset
    estimate: Estimate
    names: list[str] = field(default_factory=list)  # of the columns that proved to matter
    untestable: list[str] = field(default_factory=list)  # suspects that cannot fill the folds


def try_newcomers(
    settings: Settings, dataset: Dataset, first: Estimate, progress: Progress
) -> Newcomers:
    """Hold out one suspect after another, and keep those that make a clear difference."""
    found = Newcomers(dataset, first)
    tried: set[str] = set()
    suspects = find_suspects(dataset)
    while suspects and len(tried) < MAX_TRIALS:
        _, name, grouping = suspects.pop(0)
        tried.add(name)
        grouped = replace(found.dataset, groups=found.dataset.groups | {name: grouping})
        try:
            folds = make_folds(grouped, len(first.folds), settings.seed)
        except TooFewError:
            found.untestable.append(name)
            continue
        estimate = cross_validate(settings, grouped, folds, progress)
        if is_clearly_worse(estimate, found.estimate, grouped):
            found = replace(found, dataset=grouped, estimate=estimate, names=[*found.names, name])
            suspects = [suspect for suspect in find_suspects(grouped) if suspect.name not in tried]
    return found


def is_clearly_worse(second: Estimate, first: Estimate, dataset: Dataset) -> bool:
    """Compare the rows that both have tested."""
    rows, in_second, in_first = np.intersect1d(second.tested, first.tested, return_indices=True)
    if not len(rows):
        return False
    first_losses = concatenate(first.results).losses()[in_first]
    second_losses = concatenate(second.results).losses()[in_second]
    differences = second_losses - first_losses
    worsening, margin = mean_and_margin(differences, dataset.weights[rows], dataset.clusters[rows])
    return bool(worsening > max(margin, MIN_WORSENING * first.guess_losses().mean()))
