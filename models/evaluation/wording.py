"""The sentences of a report: its answer, its doubts, and how the rows were split."""

import itertools
from collections.abc import Iterable

import numpy as np

from ..table.dataset import Change, Source, Times
from ..table.groups import count_groups
from .doubts import Doubt
from .layout import GAP, grid, paragraph
from .metrics import ERROR
from .suspects import find_suspects
from .validation import Estimate


def answer(method: str, estimate: Estimate, indent: str = "") -> str:
    """Say how far a method misses, and whether it beats guessing by more than chance would."""
    error, guess_error = estimate.measures[ERROR], estimate.guess_measures[ERROR]
    miss = (
        f"{method} misses by {error:.2f} classes on average, against {guess_error:.2f} by guessing"
    )
    outcome = "beats guessing" if estimate.beats_guessing else "does not clearly beat guessing"
    gain = f"{method} {outcome}: it gains {estimate.gain:z.3f} in {estimate.loss_name};"
    noise = f"fold noise is {estimate.noise:.3f}"
    return paragraph(miss, indent) + "\n" + paragraph(gain, indent, [noise])


def doubts_text(doubts: list[Doubt], source: Source, method: str) -> str:
    """Give each fact once, followed by what the user can do about it."""
    lines = []
    for fact, own in itertools.groupby(doubts, key=lambda doubt: doubt.fact):
        lines.append(paragraph(f"Doubt: {fact}"))
        for doubt in own:
            if doubt.change == Change():
                lines.append(paragraph(doubt.condition, GAP))
            else:
                lines.append(paragraph(f"{doubt.condition},", GAP, source.advice(doubt.change)))
            if doubt.estimate:
                lines += [f"{GAP}The answer is then:", answer(method, doubt.estimate, 2 * GAP)]
    return "\n".join(lines)


def split_notes(estimate: Estimate) -> Iterable[str]:
    """Say what was done to keep the folds fair, and what was not."""
    dataset = estimate.dataset
    if dataset.times:
        yield "Each fold tests on later rows than it trains on"
        for name in [*dataset.groups, *find_suspects(dataset)[:1]]:
            yield f"Rows with the same {name} can be in both the training and the test rows"
        return
    for name, grouping in dataset.groups.items():
        yield held_out_together(name, grouping)
    repeats = np.count_nonzero(dataset.copies != np.arange(len(dataset)))
    if dataset.is_crossed:
        tested = len(estimate.tested)
        yield f"The groups cross, so only {tested:,} rows can be tested as new in every way"
    elif repeats:
        yield f"{repeats:,} row(s) repeat an earlier one, and stay in its fold"
    if dataset.weighting == "counts":
        yield "The weights are counts, so each row is shared out among the folds"


def held_out_together(name: str, grouping: np.ndarray) -> str:
    """Say that no split divides these groups."""
    return f"Rows with the same {name} ({count_groups(grouping):,} groups) are held out together"


def periods(estimate: Estimate, times: Times) -> str:
    """Show each fold of a split by time, as their mean hides any drift."""
    rows = [["Period tested", estimate.loss_name, "by guessing"]]
    for fold, result, guess in zip(
        estimate.folds, estimate.results, estimate.like_guesses, strict=True
    ):
        period = times.type.span(times.values[fold.test])
        rows.append([period, f"{result.loss():.4f}", f"{guess.loss():.4f}"])
    return grid(rows)
