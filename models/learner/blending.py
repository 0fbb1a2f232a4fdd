"""Each feature's starting scale, and each part's share of the final blend."""

import math
from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor

from .features import Features

TINY = 1e-9  # keeps a division finite
MIN_SPREAD = 0.05  # a feature that varies less is scaled up no further
ROWS_PER_COLUMN = 8  # with this many, there are enough rows to try every column at full scale
LINEAR_EFFECT = 1.5  # in logits per standard deviation: how large a linear effect may well be
NETWORK_SPREAD = 0.5  # a relevant feature that is rarely on is scaled up to this spread,
MAX_BOOST = 8  # but by no more than this

SIZES = [0.5, 0.75, 1.0, 1.25, 1.5]  # of a blend: under 1 for parts that are too sure of themselves
NETWORK_SHARES = [0.0, 0.25, 0.5, 0.75, 1.0]
# Trust in the blend grows with its gain over the class frequencies, in standard errors. It is
# whole from 1.4 on, and never 0, so that the rows keep their order.
TRUST_WITHOUT_GAIN = 0.3
TRUST_PER_ERROR = 0.5
MIN_TRUST = 0.05


def starting_scales(
    features: Features, inputs: Tensor, ranks: Tensor, weights: Tensor
) -> tuple[Tensor, Tensor]:
    """Return the linear model's and the network's scales, each (members, features, 1).

    A feature that plainly goes with the rank starts large, even if it is rarely on. The others
    start at a floor, which is low only if there are too few rows to try every column.
    Each member looks at its own training rows alone.
    """
    shares = weights / weights.sum(dim=1, keepdim=True).clamp(min=TINY)  # (members, rows)
    residuals = ranks - (shares * ranks).sum(dim=1, keepdim=True)
    rank_spreads = (shares * residuals**2).sum(dim=1, keepdim=True).clamp(min=TINY).sqrt()
    variances = shares @ inputs.square() - (shares @ inputs).square()
    spreads = variances.clamp(min=MIN_SPREAD**2).sqrt()  # (members, features)
    correlations = (shares * residuals) @ inputs / (spreads * rank_spreads)

    # The posterior chance that a feature matters, from a prior of one in all the features.
    effective_rows = 1 / shares.square().sum(dim=1, keepdim=True).clamp(min=TINY)
    evidence = effective_rows * correlations**2 / 2
    relevance = torch.sigmoid(evidence - math.log(len(features)))

    columns = len(features.packing.encoders) + len(features.packing.coded)
    floor = min(1, len(ranks) / (ROWS_PER_COLUMN * columns))
    linear = LINEAR_EFFECT * (floor + (1 - floor) * relevance) / spreads
    linear[:, features.ramp_features] = 0
    boosts = (NETWORK_SPREAD / spreads).clamp(1, MAX_BOOST)
    network = floor + (boosts - floor) * relevance
    return linear.unsqueeze(2), network.unsqueeze(2)


def choose_shares(
    logits: Tensor, errors_of: Callable[[Tensor], Tensor], groups: np.ndarray
) -> list[float]:
    """Return a share for each part, from its held-out logits, (parts, members, rows, outputs).

    The best of a few blends would be partly luck, so they are averaged by how well they did.
    """
    mixes = [[1.0]] if len(logits) == 1 else [[1 - share, share] for share in NETWORK_SHARES]
    blends = torch.cat([size * logits.new_tensor(mixes) for size in SIZES])  # (blends, parts)

    def errors(shares: Tensor) -> Tensor:
        return errors_of(torch.tensordot(shares, logits, dims=1))

    totals = torch.stack([errors(shares).sum() for shares in blends])
    deviances = groups.size * totals / totals.min().clamp(min=TINY)
    shares = torch.softmax(-deviances / 2, dim=0) @ blends
    gains = errors(torch.zeros_like(shares)) - errors(shares)
    return (shares * trust(gains.flatten().numpy(), groups.ravel())).tolist()


def trust(gains: np.ndarray, groups: np.ndarray) -> float:
    """Fall back towards the class frequencies, unless the rows' gains are beyond chance."""
    by_group = np.bincount(np.unique(groups, return_inverse=True)[1], gains)
    standard_error = (by_group.std() + TINY) / math.sqrt(len(by_group))
    certainty = by_group.mean() / standard_error
    return float(np.clip(TRUST_WITHOUT_GAIN + TRUST_PER_ERROR * certainty, MIN_TRUST, 1))
