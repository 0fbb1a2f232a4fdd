"""Doubts about an estimate: a fact about the table, an "if" for the user, and what to change.

A doubt's second estimate reads the table again with that change, and runs the same code as the
first. So it is exactly what the user will get by following the advice.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from ..table.dataset import Change, Dataset
from .leaks import columns_that_give_the_label
from .margins import mean_and_margin
from .metrics import concatenate
from .near_copies import columns_that_hide_copies
from .suspects import could_name_people, find_suspects, values_of
from .validation import Estimate

MAX_TRIALS = 3  # of suspects for repeated people; each takes as long as the first estimate did
MIN_DROP = 0.03  # in the gain, as a share of the guess's loss. Less would change nobody's mind
IF_PEOPLE = "If it names a person or a place, and the model will meet new ones"

type Rerun = Callable[[Change], Estimate | None]  # gives None if the changed run is refused


@dataclass
class Doubt:
    """One reason why an estimate may be too good."""

    fact: str
    condition: str
    change: Change
    estimate: Estimate | None = None  # with the change, if that gains clearly less


def find_doubts(first: Estimate, rerun: Rerun) -> list[Doubt]:
    """Return the doubts of the gravest kind. Others would rest on an estimate that is in doubt."""
    dataset = first.dataset
    doubts = label_doubts(dataset)
    for doubt in doubts:
        doubt.estimate = if_clearly_worse(rerun(doubt.change), first)
    if doubts or dataset.times:  # groups and copies play no part in a split by time
        return doubts

    for name in columns_that_hide_copies(dataset):
        fact = f"Many rows are copies of each other but for {name}"
        condition = "If it only says where a row came from, as a sheet or an export date does"
        change = Change(drop=(name,))
        if second := if_clearly_worse(rerun(change), first):
            doubts.append(Doubt(fact, condition, change, second))
    return doubts or list(people_doubts(first, rerun))


def label_doubts(dataset: Dataset) -> list[Doubt]:
    """Name the columns that alone give the label. These facts need no cross-validation."""
    names = columns_that_give_the_label(dataset)
    if not names:
        return []
    if len(names) == 1:
        fact, pronoun = f"{names[0]} alone gives the label", "it"
    else:
        fact, pronoun = f"Each of these alone gives the label: {', '.join(names)}", "they"
    doubts = []
    if len(names) < len(dataset.columns):
        condition = f"If {pronoun} would not be known at the time of prediction"
        doubts.append(Doubt(fact, condition, Change(drop=tuple(names))))
        for name in [] if dataset.times else names:
            if could_name_people(dataset, name, *values_of(dataset.columns[name])):
                condition = IF_PEOPLE.replace("If it", f"If {name}")
                return [*doubts, Doubt(fact, condition, Change(group=(name,)))]
    else:
        condition = f"No other column is left, so check that {pronoun} would be known in time"
        doubts.append(Doubt(fact, condition, Change()))
    return doubts


def people_doubts(first: Estimate, rerun: Rerun) -> Iterator[Doubt]:
    """Hold out one suspect after another, together with those that have made a difference."""
    latest = first
    grouped: tuple[str, ...] = ()
    tried: list[str] = []
    suspects = find_suspects(first.dataset)
    while suspects and len(tried) < MAX_TRIALS:
        name = suspects.pop(0)
        tried.append(name)
        change = Change(group=(*grouped, name))
        if second := if_clearly_worse(rerun(change), latest):
            condition = IF_PEOPLE if not grouped else IF_PEOPLE.replace("place,", "place too,")
            yield Doubt(f"Rows with the same {name} have alike labels", condition, change, second)
            latest, grouped = second, change.group
            suspects = [other for other in find_suspects(second.dataset) if other not in tried]


def if_clearly_worse(second: Estimate | None, first: Estimate) -> Estimate | None:
    """Return the second estimate if its gain is clearly smaller, on the rows that both tested."""
    if second is None:
        return None
    least = MIN_DROP * concatenate(first.like_guesses).loss()
    first_rows, first_gains = gains_by_source_row(first)
    source_rows = second.dataset.source_rows[second.tested]
    is_shared = np.isin(source_rows, first_rows)
    if not is_shared.any() or first.gain - second.gain <= least:
        return None
    before = first_gains[np.searchsorted(first_rows, source_rows[is_shared])]
    rows = second.tested[is_shared]
    weights, clusters = second.dataset.weights[rows], second.dataset.clusters[rows]
    drop, margin = mean_and_margin(before - second.row_gains[is_shared], weights, clusters)
    return second if drop > margin else None


def gains_by_source_row(estimate: Estimate) -> tuple[np.ndarray, np.ndarray]:
    """Return the user's rows that were tested, and their gains. A line of counts is many rows."""
    rows, positions = np.unique(estimate.dataset.source_rows[estimate.tested], return_inverse=True)
    return rows, np.bincount(positions, estimate.row_gains) / np.bincount(positions)
