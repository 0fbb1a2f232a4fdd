"""The built-in learner's model: a few small networks side by side, and a linear model for each.

They are ordinary modules with one extra axis in front, the member, so that one batched product
runs them all. Every member sees the same inputs, (rows, features).

Each part starts with weighted sums of the features, and then finishes from those sums. Keeping
the two steps apart lets an explanation change one column without redoing the others.
"""

from typing import Self

import torch
from torch import Tensor, nn

WEIGHT_GAIN = 2  # a layer's starting weights are within this / sqrt(inputs), which suits ReLU
BIAS_BOUND = 0.5  # spreads the first layer's bends over the range of its inputs


def zeros(*shape: int) -> nn.Parameter:
    """Return weights that start at 0, whatever the program's default dtype."""
    return nn.Parameter(torch.zeros(shape, dtype=torch.float32))


class Part(nn.Module):
    """A model whose first step is linear. `scale` is (members, features, 1)."""

    scale: Tensor
    first: Tensor  # (members, features, sums)

    @classmethod
    def from_weights(cls, weights: dict[str, Tensor]) -> Self:
        """Make a part from its state_dict."""
        part = cls(weights["scale"], weights["first"].shape[2], weights["bias"].shape[2])
        part.load_state_dict(weights)
        return part

    def sums(self, inputs: Tensor, features: Tensor | None = None) -> Tensor:
        """Weigh all the features, or only these, and return (members, rows, sums)."""
        scale, first = self.scale, self.first
        if features is not None:
            scale, first = scale[:, features], first[:, features]
        if inputs.shape[-2] == 1:  # the same thing, and quicker for one row
            return (inputs * scale.mT) @ first
        if first.shape[-1] == 1:  # for one sum, a single matrix product is quicker
            return ((scale * first).mT @ inputs.mT).mT
        return torch.bmm(inputs.expand(len(first), -1, -1), scale * first)

    def finish(self, sums: Tensor) -> Tensor:
        """Return the logits, (members, rows, outputs)."""
        raise NotImplementedError

    def forward(self, inputs: Tensor) -> Tensor:
        return self.finish(self.sums(inputs))


class Network(Part):
    """A learned scale for each feature, two ReLU layers, and an output like OrdinalHead's."""

    def __init__(self, scale: Tensor, hidden: int, outputs: int) -> None:
        super().__init__()
        members, features, _ = scale.shape
        narrower = hidden // 2
        self.scale = nn.Parameter(scale)  # near 0, it switches a feature off
        self.first = zeros(members, features, hidden)
        self.first_bias = zeros(members, 1, hidden)
        self.second = zeros(members, hidden, narrower)
        self.second_bias = zeros(members, 1, narrower)
        self.shared = zeros(members, narrower, 1)
        self.own = zeros(members, narrower, outputs)
        self.bias = zeros(members, 1, outputs)

    def finish(self, sums: Tensor) -> Tensor:
        hidden = (sums + self.first_bias).relu_()  # (members, rows, hidden)
        hidden = torch.baddbmm(self.second_bias, hidden, self.second).relu_()
        return torch.baddbmm(self.bias, hidden, self.shared + self.own)

    @torch.no_grad()
    def randomise(self, random: torch.Generator) -> None:
        """Start the hidden layers at random. The output stays 0."""
        for weight in (self.first, self.second):
            bound = WEIGHT_GAIN / weight.shape[1] ** 0.5
            weight.uniform_(-bound, bound, generator=random)
        self.first_bias.uniform_(-BIAS_BOUND, BIAS_BOUND, generator=random)


class Linear(Part):
    """Logistic regression. With one score for all the outputs, it is proportional odds."""

    def __init__(self, scale: Tensor, scores: int, outputs: int) -> None:
        super().__init__()
        members, features, _ = scale.shape
        self.scale = nn.Buffer(scale)  # fixed: how large each feature's effect is expected to be
        self.first = zeros(members, features, scores)
        self.bias = zeros(members, 1, outputs)

    def finish(self, sums: Tensor) -> Tensor:
        return self.bias + sums


class Blend(nn.Module):
    """Start from the logits of the class frequencies, and add a share of what each part says."""

    def __init__(self, start: Tensor, parts: list[Part], shares: list[float]) -> None:
        super().__init__()
        self.start = nn.Buffer(start)
        self.parts = parts
        self.shares = shares
        for position, part in enumerate(parts):
            self.add_module(f"part{position}", part)

    def sums(self, inputs: Tensor, features: Tensor | None = None) -> list[Tensor]:
        """Return each part's sums."""
        return [part.sums(inputs, features) for part in self.parts]

    def finish(self, sums: list[Tensor]) -> Tensor:
        """Return the logits, (members, rows, outputs)."""
        logits: Tensor = self.start
        for part, own_sums, share in zip(self.parts, sums, self.shares, strict=True):
            logits = logits.add(part.finish(own_sums), alpha=share)
        return logits

    def forward(self, inputs: Tensor) -> Tensor:
        return self.finish(self.sums(inputs))
