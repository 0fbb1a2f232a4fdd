"""All that differs between the three methods."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from torch import Tensor

from ..decisions import Decision


@dataclass
class Task:
    """What a method asks of a learner, and how it reads the answer."""

    targets: Tensor  # (k, outputs): what the outputs should be for each class
    link: Callable[[Tensor], Tensor]  # logits -> outputs
    inverse_link: Callable[[Tensor], Tensor]
    loss: Callable[[Tensor, Tensor], Tensor]  # logits, targets -> the loss of each row
    decode: Callable[[np.ndarray], Decision]  # (rows, outputs) -> ranks and probabilities
    has_one_score: bool  # whether a linear model's outputs all move with one score
    can_mirror: bool = False  # whether reversing the scale turns each output p into another's 1 - p
    decoded_cost: str | None = None  # the `cost` that decoding already minimises
