"""Many ridge regressions on one sparse matrix, solved together by conjugate gradients."""

from collections.abc import Iterable

import numpy as np
import torch
from torch import Tensor

from .terms import Entries

PENALTY = 1.5  # for rows of length 1. From 1 to 2 scores alike on SST-5's training file
TOLERANCE = 0.01  # of the first residual. A more exact solution predicts no better
MAX_STEPS = 40  # only very long tables need more, and they gain little from them
TINY = 1e-30  # keeps 0 / 0 from a regression that is already solved


class SparseMatrix:
    """Compressed sparse rows, for multiplying by a dense matrix."""

    def __init__(self, entries: Entries, row_count: int) -> None:
        self.columns = torch.from_numpy(entries.columns.astype(np.int32))
        self.values = torch.from_numpy(entries.values.astype(np.float32))
        self.starts = torch.from_numpy(np.searchsorted(entries.rows, np.arange(row_count))).int()

    def __matmul__(self, dense: Tensor) -> Tensor:
        # This is the same product as a sparse tensor's, and those are still in beta.
        return torch.nn.functional.embedding_bag(
            self.columns, dense, self.starts, mode="sum", per_sample_weights=self.values
        )


class Design:
    """A matrix of rows by terms, kept in blocks of rows so that it is built in little memory."""

    def __init__(self, blocks: Iterable[tuple[Entries, int]], term_count: int) -> None:
        self.blocks: list[SparseMatrix] = []
        self.transposed: list[tuple[Tensor, SparseMatrix]] = []  # with a row for these terms only
        self.squares = torch.zeros(term_count, 1)  # each column's sum of squares
        for entries, row_count in blocks:
            rows, columns, values = entries
            by_column = np.argsort(columns * row_count + rows)
            is_present = np.bincount(columns) > 0
            places = is_present.cumsum() - 1
            flipped = Entries(places[columns[by_column]], rows[by_column], values[by_column])
            present = torch.from_numpy(np.flatnonzero(is_present))
            self.blocks.append(SparseMatrix(entries, row_count))
            self.transposed.append((present, SparseMatrix(flipped, len(present))))
            self.squares[:, 0] += torch.from_numpy(np.bincount(columns, values**2, term_count))

    def times(self, by_term: Tensor) -> Tensor:
        """Multiply by (terms, n), and return (rows, n)."""
        return torch.cat([block @ by_term for block in self.blocks])

    def transposed_times(self, by_row: Tensor) -> Tensor:
        """Multiply the transpose by (rows, n), and return (terms, n)."""
        pieces = by_row.split([len(block.starts) for block in self.blocks])
        total = by_row.new_zeros(len(self.squares), by_row.shape[1])
        for (terms, block), piece in zip(self.transposed, pieces, strict=True):
            total.index_add_(0, terms, block @ piece)
        return total


def fit_ridges(
    design: Design, targets: np.ndarray, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Fit one regression to each column of the targets and weights, which are (rows, n).

    Return the coefficients, (terms, n), and every row's predictions, (rows, n).
    """
    row_weights = torch.from_numpy(weights).float()
    diagonal = design.squares + PENALTY  # Jacobi's preconditioner
    residual = design.transposed_times(row_weights * torch.from_numpy(targets).float())
    solution = torch.zeros_like(residual)
    direction = residual / diagonal
    size = first_size = (residual * direction).sum(dim=0)
    for _ in range(MAX_STEPS):
        change = design.transposed_times(row_weights * design.times(direction))
        change.add_(direction, alpha=PENALTY)
        step = size / ((direction * change).sum(dim=0) + TINY)
        solution.addcmul_(step, direction)
        residual.addcmul_(-step, change)
        scaled = residual / diagonal
        previous_size, size = size, (residual * scaled).sum(dim=0)
        if (size <= TOLERANCE**2 * first_size).all():
            break
        direction = scaled.addcmul_(size / (previous_size + TINY), direction)
    return solution.numpy(), design.times(solution).numpy()
