"""The built-in learner's model: a few small networks side by side, and a linear model for each.

They are ordinary modules with one extra axis in front, the member, so that one batched product
runs them all. Every member sees the same inputs, (rows, features).
"""

import torch
from torch import Tensor, nn


class Heads(nn.Module):
    """An ordinal output for every member: a shared score, and a term of each output's own."""

    def __init__(self, members: int, inputs: int, outputs: int) -> None:
        super().__init__()
        self.shared = nn.Parameter(torch.zeros(members, inputs, 1))
        self.own = nn.Parameter(torch.zeros(members, inputs, outputs))
        self.bias = nn.Parameter(torch.zeros(members, 1, outputs))

    def forward(self, hidden: Tensor) -> Tensor:
        return torch.baddbmm(self.bias, hidden, self.shared + self.own)


class Dense(nn.Module):
    """nn.Linear for every member at once. Its weights start at 0."""

    def __init__(self, members: int, inputs: int, outputs: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.zeros(members, inputs, outputs))
        self.bias = nn.Parameter(torch.zeros(members, 1, outputs))

    def forward(self, inputs: Tensor, scale: Tensor | None = None) -> Tensor:
        weight: Tensor = self.weight
        if scale is not None and inputs.shape[-2] == 1:
            inputs = inputs * scale.mT
        elif scale is not None:  # the same thing, and quicker when there are many rows
            weight = scale * weight
        inputs = inputs if inputs.ndim == 3 else inputs.expand(len(weight), -1, -1)
        return torch.baddbmm(self.bias, inputs, weight)


class Network(nn.Module):
    """A learned scale for each feature, two ReLU layers, and an ordinal head."""

    def __init__(self, scale: Tensor, hidden: int, outputs: int) -> None:
        super().__init__()
        members, features, _ = scale.shape
        self.scale = nn.Parameter(scale)  # near 0, it switches a feature off
        self.hidden1 = Dense(members, features, hidden)
        self.hidden2 = Dense(members, hidden, hidden // 2)
        self.head = Heads(members, hidden // 2, outputs)

    def forward(self, inputs: Tensor) -> Tensor:
        hidden = self.hidden1(inputs, self.scale).relu_()  # (members, rows, hidden)
        hidden = self.hidden2(hidden).relu_()
        return self.head(hidden)  # (members, rows, outputs)

    @torch.no_grad()
    def reset(self, random: torch.Generator) -> None:
        """Start with random hidden layers, and an output of 0."""
        for layer in (self.hidden1, self.hidden2):
            bound = 2 / layer.weight.shape[1] ** 0.5
            layer.weight.uniform_(-bound, bound, generator=random)
        self.hidden1.bias.uniform_(-0.5, 0.5, generator=random)
        for weight in self.head.parameters():
            weight.zero_()


class Linear(nn.Module):
    """Logistic regression. With one score for all the outputs, it is proportional odds."""

    def __init__(self, scale: Tensor, scores: int, outputs: int) -> None:
        super().__init__()
        members, features, _ = scale.shape
        self.scale = nn.Buffer(scale)  # fixed: how large each feature's effect is expected to be
        self.weight = nn.Parameter(torch.zeros(members, features, scores))
        self.bias = nn.Parameter(torch.zeros(members, 1, outputs))

    def forward(self, inputs: Tensor) -> Tensor:
        scores = (self.scale * self.weight).mT @ inputs.mT  # this way round is one plain product
        return self.bias + scores.mT  # (members, rows, outputs)


class Blend(nn.Module):
    """Start from the logits of the class frequencies, and add a share of what each part says."""

    def __init__(self, start: Tensor, parts: list[nn.Module], shares: list[float]) -> None:
        super().__init__()
        self.start = nn.Buffer(start)
        self.parts, self.shares = nn.ModuleList(parts), shares

    def forward(self, inputs: Tensor) -> Tensor:
        logits: Tensor = self.start
        for part, share in zip(self.parts, self.shares, strict=True):
            logits = logits.add(part(inputs), alpha=share)
        return logits  # (members, rows, outputs)
