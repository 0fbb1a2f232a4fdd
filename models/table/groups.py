"""Which rows belong together, so that no test holds out one and trains on another.

A grouping gives each row a number from 0 up. Rows with the same number are a group.
"""

from collections.abc import Iterable, Sequence

import numpy as np

MIXER = np.uint64(0x9E3779B97F4A7C15)  # a large odd number, which spreads a hash over all its bits
OVER_CHANCE = 2  # with twice the repeats that chance would give, most repeats are copies
RARE = 0.025  # of the rows. If chance repeats fewer than this, the labels need not be compared
# Fewer different rows than this, each repeated more often, are categories rather than copies.
MIN_DIFFERENT = 50
MAX_TIMES_COPIED = 5
MIN_SAME_LABEL = 0.9  # of the repeats. A copy has its original's label; a chance match may not
MIN_CLASSES_PER_CELL = 1.5  # a table of counts lists most of its cells under several classes
MAX_UNFOLDED = 200_000  # rows; larger counts are shared among about this many


def own_groups(codes: np.ndarray) -> np.ndarray:
    """Make each row without a code, -1, a group of its own."""
    return np.where(codes < 0, codes.max() + 1 + np.arange(len(codes)), codes)


def count_groups(grouping: np.ndarray) -> int:
    """Count the groups that have a row."""
    return int(np.count_nonzero(np.bincount(grouping)))


def row_hashes(arrays: Iterable[np.ndarray]) -> np.ndarray:
    """Return a number for each row that is the same just for identical rows."""
    hashes = np.zeros(1, np.uint64)
    for array in arrays:
        values = np.where(array == array, array + 0.0, np.inf)  # so that NaNs match, and -0 is 0
        hashes = hashes ^ values.view(np.uint64)
        hashes ^= hashes >> np.uint64(32)
        hashes *= MIXER
    return hashes


def occurrences(arrays: Iterable[np.ndarray]) -> np.ndarray:
    """Return how often each different row occurs."""
    return np.unique(row_hashes(arrays), return_counts=True)[1]


def find_copies(arrays: Sequence[np.ndarray], ranks: np.ndarray) -> np.ndarray:
    """Group identical rows, if they are copies."""
    if not has_copies(arrays, ranks):
        return np.arange(len(ranks))
    _, first_rows, positions = np.unique(row_hashes(arrays), return_index=True, return_inverse=True)
    return first_rows[positions]


def has_copies(arrays: Sequence[np.ndarray], ranks: np.ndarray) -> bool:
    """Compare the repeats with those that chance would give, as shuffling each column shows."""
    rows = len(ranks)
    different = len(occurrences(arrays))
    repeats = rows - different
    if not repeats:
        return False
    random = np.random.default_rng(0)
    by_chance = rows - len(occurrences(random.permutation(array) for array in arrays))
    is_beyond_chance = repeats > OVER_CHANCE * by_chance
    if by_chance <= RARE * rows:
        return is_beyond_chance

    # Plain columns that imply each other, as city and country do, also repeat beyond chance.
    has_many_different = different >= MIN_DIFFERENT
    if not has_many_different and rows > MAX_TIMES_COPIED * different:
        return False
    with_labels = occurrences([*arrays, ranks])
    have_same_labels = rows - len(with_labels) >= MIN_SAME_LABEL * repeats
    is_pasted = has_many_different and np.gcd.reduce(with_labels) > 1  # every row twice, say
    return bool(is_pasted or (is_beyond_chance and have_same_labels))


def connected_components(groupings: Sequence[np.ndarray]) -> np.ndarray:
    """Merge groupings, so that rows which are together in any of them stay together."""
    rows = len(groupings[0])
    leaders = np.arange(rows)  # the first row that each row is known to be linked to
    while True:
        before = leaders
        for grouping in groupings:
            lowest = np.full(grouping.max() + 1, rows)
            np.minimum.at(lowest, grouping, leaders)
            leaders = leaders[lowest[grouping]]
        if np.array_equal(leaders, before):
            return leaders


def stratified_group_folds(
    ranks: np.ndarray, grouping: np.ndarray, folds: int, seed: int
) -> np.ndarray:
    """Give each row a fold. Groups stay whole, and each fold gets a like share of every rank."""
    without_gaps = (np.bincount(grouping) > 0).cumsum() - 1
    groups = without_gaps[grouping]
    mean_ranks = np.bincount(groups, ranks) / np.bincount(groups)
    shuffled = np.random.default_rng(seed).permutation(len(mean_ranks))
    in_order = shuffled[np.argsort(mean_ranks[shuffled], kind="stable")]
    fold_of = np.empty(len(in_order), int)
    fold_of[in_order] = np.arange(len(in_order)) % folds
    return fold_of[groups]


def is_frequency_table(arrays: Sequence[np.ndarray], ranks: np.ndarray) -> bool:
    """Say whether the same predictors are listed once for each of their classes."""
    lines = occurrences([*arrays, ranks])
    is_regular = lines.min() == lines.max()
    return bool(is_regular and len(lines) >= MIN_CLASSES_PER_CELL * len(occurrences(arrays)))


def unfold(counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Turn a frequency table back into rows. Return the line that each came from, and its weight.

    A line holds all the people of one class, so holding out whole lines would hide that class.
    """
    scale = min(1, MAX_UNFOLDED / counts.sum())
    repeats = np.ceil(scale * counts).astype(int)
    return np.arange(len(counts)).repeat(repeats), (counts / repeats).repeat(repeats)
