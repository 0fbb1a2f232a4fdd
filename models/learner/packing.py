"""Pack typed columns into one compact matrix: standardised numbers, and then category codes."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from ..table.cells.words import heading
from ..table.raw import count_codes
from ..table.rows import Rows
from ..table.types.base import Columns, Encoder
from .target_encoding import target_encode

MAX_ONE_HOTS = 40  # a column with more categories gets target encoding,
COMMONEST = 16  # and one-hots for only this many
MAX_FEATURES = 10_000  # numbers and categories together
SAMPLE_CELLS = 1_000_000  # scales and knots are judged on about this many,
MIN_SAMPLE, MAX_SAMPLE = 2000, 50_000  # but on a number of rows between these
BLOCK_CELLS = 100_000  # are packed at a time, to stay in the processor's cache
TAIL = 0.05  # this share at each end of a column is clipped before its spread is measured
MAX_STANDARD = 1e12  # keeps a wild value's square within float32


@dataclass
class Packing:
    """Which columns give numbers and which give codes, and how the numbers are standardised."""

    encoders: dict[str, Encoder]  # for each column that gives numbers
    coded: list[str]
    target_encodings: dict[str, np.ndarray]  # for each column of many categories
    scaling: np.ndarray  # (numbers, 2): centre and spread

    def pack(self, columns: Columns) -> Tensor:
        """Return (rows, numbers + codes)."""
        return self.standardised([array for _, array in self.numbers(columns)], columns)

    def owners(self, columns: Columns) -> list[str]:
        """Return the column that each packed one comes from."""
        return [name for name, _ in self.numbers(columns)] + self.coded

    def numbers(self, columns: Columns) -> Iterator[tuple[str, np.ndarray]]:
        """Yield every number that the columns give, under its column's name."""
        for name, encoder in self.encoders.items():
            for array in columns[name].type.encode(columns[name], encoder):
                yield name, array
        for name, encoding in self.target_encodings.items():
            for array in encoding[:, columns[name].codes]:
                yield name, array

    def standardised(self, parts: list[np.ndarray], columns: Columns) -> Tensor:
        """Put the numbers and the codes side by side, with NaN for every blank."""
        arrays = parts + [columns[name].codes for name in self.coded]
        # Among numbers, having no word is the usual thing and not a blank.
        no_word = np.array([-1 if name in self.encoders else np.nan for name in self.coded])
        centres, spreads = self.scaling.T

        packed = np.empty((len(arrays[0]), len(arrays)), np.float32)
        size = max(BLOCK_CELLS // len(arrays), MIN_SAMPLE // 10)
        for start in range(0, len(packed), size):
            rows = slice(start, start + size)
            # In float64, or a column of timestamps would lose its differences.
            block = np.array([array[rows] for array in arrays], float).T
            numbers, codes = np.hsplit(block, [len(parts)])
            standard = (numbers - centres) / spreads
            packed[rows, : len(parts)] = standard.clip(-MAX_STANDARD, MAX_STANDARD)
            packed[rows, len(parts) :] = np.where(codes < 0, no_word, codes)
        return torch.from_numpy(packed)


def sample_for(rows: Rows, numbers: int) -> np.ndarray:
    """Return the rows on which to judge this many columns of numbers."""
    return rows.sample(int(np.clip(SAMPLE_CELLS // max(1, numbers), MIN_SAMPLE, MAX_SAMPLE)))


def learn_packing(columns: Columns, rows: Rows) -> tuple[Packing, Tensor, list[tuple[int, int]]]:
    """Return the packing, the packed training rows, and each one-hot's packed column and code."""
    # By name, so that moving a column changes nothing; shortest first, so that 2 precedes 10.
    names = sorted(columns, key=lambda name: (len(heading(name)), heading(name), name))
    encoders = {}
    parts: list[np.ndarray] = []
    for name in names:
        encoder, arrays = columns[name].type.fit_encoder(columns[name], rows)
        if arrays:
            encoders[name] = encoder
            parts += arrays

    coded = [name for name in names if "codes" in columns[name].parts]
    target_encodings, one_hots = {}, []
    for position, name in enumerate(coded):
        column = columns[name]
        counts = count_codes(column.codes)
        chosen = np.flatnonzero(counts)
        if len(chosen) > MAX_ONE_HOTS:
            chosen = np.argsort(-counts, kind="stable")[:COMMONEST]
            categories = len(column.type.words)
            target_encodings[name], out_of_fold = target_encode(column.codes, categories, rows)
            parts += list(out_of_fold)
        one_hots += [(position, code) for code in chosen.tolist()]

    count = len(parts) + len(one_hots)
    if count > MAX_FEATURES:
        raise ValueError(f"{count:,} numbers and categories; the limit is {MAX_FEATURES:,}")
    sample = sample_for(rows, len(parts))
    scaling = np.reshape([scaling_of(array, sample) for array in parts], (-1, 2))
    packing = Packing(encoders, coded, target_encodings, scaling)
    one_hots = [(len(parts) + position, code) for position, code in one_hots]
    return packing, packing.standardised(parts, columns), one_hots


def scaling_of(array: np.ndarray, sample: np.ndarray) -> tuple[float, float]:
    """Return a centre and a spread. A sample will do, unless it misses a column's rare values."""
    constant = (0.0, np.inf)  # this turns any later value into 0
    return centre_and_spread(array[sample]) or centre_and_spread(array) or constant


def centre_and_spread(column: np.ndarray) -> tuple[float, float] | None:
    """Return the median, and a standard deviation that the tails cannot inflate."""
    values = np.sort(column[~np.isnan(column)]).astype(float)
    if not len(values) or values[0] == values[-1]:
        return None
    low, median, high = (
        values[round(level * (len(values) - 1))] for level in (TAIL, 0.5, 1 - TAIL)
    )
    kept = values.clip(low, high) if low < high else values
    span = kept[-1] - kept[0]
    if np.count_nonzero(np.diff(values)) == 1:  # yes/no: a rare answer must not be a huge input
        return median, span / 2
    return median, ((kept - median) / span).std() * span  # by way of the span, against overflow
