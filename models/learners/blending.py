"""How far to trust each feature before training, and each part of the model after it."""

import math
from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor

from .features import Features


def starting_scales(
    features: Features, inputs: Tensor, ranks: Tensor, weights: Tensor
) -> tuple[Tensor, Tensor]:
    """Return the linear model's and the network's scales, each (members, features, 1).

    A feature that plainly goes with the rank starts large, even if it is rarely on. The others
    start at a floor, which is low only if there are too few rows to try every column.
    Each member looks at its own training rows alone.
    """
    shares = weights / weights.sum(dim=1, keepdim=True).clamp(min=1e-9)  # (members, rows)
    residuals = ranks - (shares * ranks).sum(dim=1, keepdim=True)
    rank_variances = (shares * residuals**2).sum(dim=1, keepdim=True).clamp(min=1e-9)
    variances = (shares @ inputs.square() - (shares @ inputs).square()).clamp(min=0.05**2)
    correlations = (shares * residuals) @ inputs / (variances * rank_variances).sqrt()
    rows = 1 / shares.square().sum(dim=1, keepdim=True).clamp(min=1e-9)
    relevance = torch.sigmoid(rows * correlations**2 / 2 - math.log(inputs.shape[1]))

    floor = min(1, len(ranks) / (8 * (len(features.numeric) + len(features.coded))))
    linear = 1.5 * (floor + (1 - floor) * relevance) / variances.sqrt()
    linear[:, len(features.scaling) :][:, : len(features.ramps)] = 0
    network = floor + ((0.5 / variances.sqrt()).clamp(1, 8) - floor) * relevance
    return linear.unsqueeze(2), network.unsqueeze(2)


def choose_shares(
    logits: Tensor, errors_of: Callable[[Tensor], Tensor], groups: np.ndarray
) -> list[float]:
    """Return a share for each part, from its held-out logits, (parts, members, rows, outputs).

    The best of a few blends would be partly luck, so they are averaged by how well they did.
    """
    sizes = torch.linspace(0.5, 1.5, 5, dtype=torch.float32)
    mixes = [[1.0]] if len(logits) == 1 else [[1 - n / 4, n / 4] for n in range(5)]
    blends = torch.cat([size * logits.new_tensor(mixes) for size in sizes])  # (blends, parts)

    def errors(shares: Tensor) -> Tensor:
        return errors_of(torch.tensordot(shares, logits, dims=1))

    totals = torch.stack([errors(shares).sum() for shares in blends])
    deviances = groups.size * totals / totals.min().clamp(min=1e-9)
    # Other things being equal, prefer the linear model, at its own size.
    deviances += 4 * blends[:, 1:].sum(dim=1) / blends.sum(dim=1) + 8 * (blends.sum(dim=1) - 1) ** 2
    shares = torch.softmax(-deviances / 2, dim=0) @ blends

    # Fall back towards the class frequencies, unless the gain over them is beyond chance.
    gains = (errors(0 * shares) - errors(shares)).flatten().numpy()
    by_group = np.bincount(np.unique(groups.ravel(), return_inverse=True)[1], gains)
    certainty = by_group.mean() * math.sqrt(len(by_group)) / (by_group.std() + 1e-9)
    return (shares * float(np.clip(0.3 + certainty / 2, 0.05, 1))).tolist()
