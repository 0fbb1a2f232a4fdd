"""Give a trained network finer ramps on the columns that it relies on most."""

from dataclasses import replace

import numpy as np
import torch
from torch import Tensor

from .features import Features, centred
from .holdout import Holdout
from .knots import quantile_ramps
from .network import Part
from .packing import sample_for

COLUMNS = 6  # few columns decide a nearly noise-free label, and every ramp costs time
RAMPS = 48  # for each of them
SCALE = 2.0  # at which a new ramp starts: large, so that it is learned before L1 switches it off


def finer_features(holdout: Holdout, network: Part, coarse: int) -> Features:
    """Add ramps after the others, of which each column has up to `coarse`."""
    features, packed, rows = holdout.features, holdout.packed, holdout.rows
    count = len(features.packing.scaling)
    numbers = packed.numpy()[sample_for(rows, count), :count]
    columns: list[int] = []
    for column in reliance(holdout, network)[:count].argsort(descending=True).tolist():
        if len(np.unique(numbers[:, column])) > coarse + 1:  # or every value has a ramp already
            columns.append(column)
        if len(columns) == COLUMNS:
            break
    ramps = quantile_ramps(numbers, columns, RAMPS)
    added = torch.tensor(ramps, dtype=torch.float32).reshape(-1, 3)
    return centred(replace(features, ramps=torch.cat([features.ramps, added])), packed, rows)


@torch.no_grad()
def reliance(holdout: Holdout, network: Part) -> Tensor:
    """Return how much each packed column moves the network's first layer."""
    strengths = (network.scale * network.first).norm(dim=2)  # (members, features)
    spreads = holdout.held_inputs.square().mean(dim=1).sqrt()  # as the features are centred
    return torch.bincount(holdout.features.sources, (strengths * spreads).mean(dim=0))


def with_finer_inputs(part: Part, before: Features, after: Features, scale: float) -> Part:
    """Return a part that takes the new ramps too, and so far gives them no weight."""
    at = before.ramp_features.stop
    count = len(after) - len(before)

    def with_new_rows(weight: Tensor, value: float) -> Tensor:
        new_rows = weight.new_full((len(weight), count, weight.shape[2]), value)
        return torch.cat([weight[:, :at], new_rows, weight[:, at:]], dim=1)

    weights = part.state_dict()
    weights["scale"] = with_new_rows(weights["scale"], scale)
    weights["first"] = with_new_rows(weights["first"], 0)
    return type(part).from_weights(weights)
