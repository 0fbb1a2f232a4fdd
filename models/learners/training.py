"""Train the built-in learner. Each member holds out different rows, so nothing needs tuning."""

import copy
import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from ..columns.kinds import Columns
from ..evaluation.folds import deal
from .arithmetic import SHORT, quick_arithmetic
from .blending import choose_shares, starting_scales
from .features import Features
from .network import Blend, Linear, Network
from .optimizer import make_optimizer
from .rows import Progress, Rows, Task

CHUNK_CELLS = 250_000  # features are expanded about this many at a time, to stay in the cache
MAX_HELD = 4000  # rows, for each member


@dataclass
class Plan:
    """How large a network to train, and for how long. It follows from the row count alone."""

    members: int
    hidden: int
    ramps: int  # for each column
    depth: int  # of the tree whose cuts become steps
    batch_size: int
    interval: int  # steps between two looks at the held-out rows
    patience: int  # looks in a row without progress before stopping
    learning_rate: float
    looks: int  # at most


def make_plan(rows: int) -> Plan:
    """Few rows need many members against noise; many rows can afford finer detail instead."""
    root = math.sqrt(rows)
    if rows < SHORT:
        return Plan(
            members=5, hidden=64, ramps=6, depth=4, batch_size=min(rows, max(128, round(4 * root))),
            interval=8, patience=2, learning_rate=0.02, looks=60,
        )  # fmt: skip
    return Plan(
        members=2 if rows < 50_000 else 1, hidden=96, ramps=10, depth=6,
        batch_size=min(round(2 * root), 512),
        interval=min(round(root / 3), 100), patience=3, learning_rate=0.01, looks=24,
    )  # fmt: skip


def fit(
    columns: Columns, rows: Rows, task: Task, learner: str, seed: int, progress: Progress
) -> tuple[Features, Blend]:
    """Learn how to prepare the columns, and then the model."""
    plan = make_plan(len(rows.ranks))
    ramps, depth = (plan.ramps, plan.depth) if learner == "network" else (0, 0)
    with quick_arithmetic(len(rows.ranks)):
        features, packed = Features.fit(columns, rows, ramps, depth)
        model = Trainer(features, packed, rows, task, plan, seed).train(learner, progress)
        # In float32, a row's last digits would depend on the rows that it is predicted with.
        return features, model.requires_grad_(False).double()


class Trainer:
    """Holds the rows, and which of them each member may learn from."""

    def __init__(
        self, features: Features, packed: Tensor, rows: Rows, task: Task, plan: Plan, seed: int
    ) -> None:
        self.features, self.packed, self.rows, self.task = features, packed, rows, task
        self.plan, self.random = plan, torch.Generator().manual_seed(seed)
        self.ranks, weights = torch.tensor(rows.ranks), torch.tensor(rows.weights).float()
        counts = torch.bincount(self.ranks, weights, len(task.targets)) + 0.5
        self.start = task.inverse_link(counts @ task.targets / counts.sum())

        groups = int(np.count_nonzero(np.bincount(rows.groups)))
        self.can_judge = groups > 1 and len(packed) >= 10
        folds = min(groups, max(5, len(packed) // MAX_HELD))
        fold_of = deal(rows.ranks, rows.groups, folds, seed)
        is_held = fold_of == np.arange(min(plan.members, folds))[:, None]
        learns_from = ~is_held | (not self.can_judge)  # (members, rows)
        self.weights = weights * torch.from_numpy(learns_from)
        # Each member's held-out rows are padded to one length, with rows that weigh nothing.
        order = rows.sample(len(packed))
        held = [order[member[order]][:MAX_HELD] for member in is_held]
        size = max(map(len, held))
        self.held = torch.from_numpy(np.array([np.resize(some, size) for some in held]))
        is_real = torch.arange(size) < torch.tensor([[len(some)] for some in held])
        self.held_weights = weights[self.held] * is_real
        self.held_inputs = torch.stack([features.expand(packed[some]) for some in self.held])
        self.held_targets = task.targets[self.ranks[self.held]]

    def train(self, learner: str, progress: Progress) -> Blend:
        """Fit the linear model and the network, and let the held-out rows share out the trust."""
        sample = self.rows.sample(5000)
        inputs = self.features.expand(self.packed[sample])
        scales = starting_scales(self.features, inputs, self.ranks[sample], self.weights[:, sample])
        alone = learner == "logistic" or not self.can_judge
        parts: list[nn.Module] = [self.train_linear(scales[0], steps=300 if alone else 30)]
        if not alone:
            parts.append(self.train_network(scales[1], progress))
        if not self.can_judge:
            return Blend(self.start, parts, [1.0])
        with torch.no_grad():
            logits = torch.stack([part(self.held_inputs) for part in parts])
            shares = choose_shares(logits, self.held_errors, self.rows.groups[self.held.numpy()])
        return Blend(self.start, parts, shares)

    def train_linear(self, scale: Tensor, steps: int) -> Linear:
        """A ridge penalty is enough to restrain this one, so it needs no early stopping."""
        outputs = len(self.start)
        model = Linear(scale, 1 if self.task.shared else outputs, outputs).float()
        descend = make_optimizer(model, decay=1 / len(self.ranks), betas=(0.7, 0.85))
        losses = self.losses(model, min(len(self.ranks), 1000))
        for step, loss in enumerate(itertools.islice(losses, steps)):
            descend(loss, 0.15 * (1 - step / steps))
        return model

    def train_network(self, scale: Tensor, progress: Progress) -> Network:
        """Return the weights that did best on the held-out rows."""
        plan, rows = self.plan, len(self.ranks)
        model = Network(scale, plan.hidden, len(self.start)).float()
        model.reset(self.random)
        average, best = (copy.deepcopy(model).requires_grad_(False) for _ in range(2))
        pairs = list(zip(average.parameters(), [p.data for p in model.parameters()], strict=True))
        descend = make_optimizer(model, decay=0.3 / rows, sparsity=0.3 / math.sqrt(rows))
        lowest, stale = self.held_errors(best(self.held_inputs)).sum(dim=1), 0  # (members,)

        steps = plan.looks * plan.interval
        # Among thousands of features, progress pauses while the useless ones are switched off.
        patience = plan.patience + len(self.features.means) // 2000
        losses = self.losses(model, plan.batch_size)
        for step, loss in enumerate(itertools.islice(losses, steps), 1):
            descend(loss, plan.learning_rate)
            for smooth, latest in pairs:  # a running average takes out the batches' noise
                smooth.lerp_(latest, 1 / min(step, plan.interval))
            if step % plan.interval:
                continue
            progress(f"training step {step:,} of at most {steps:,}")
            errors = self.held_errors(average(self.held_inputs)).sum(dim=1)
            better = errors < lowest
            if rows < 150:  # a member's own best would be only its luckiest, so all stop together
                better.fill_(errors.sum() < lowest.sum())
            for kept, candidate in zip(best.parameters(), average.parameters(), strict=True):
                kept.copy_(candidate.where(better.view(-1, 1, 1), kept))
            before, lowest = lowest.sum(), errors.where(better, lowest)
            stale = 0 if lowest.sum() < 0.999 * before else stale + 1
            if stale == patience:
                break
        return best

    def losses(self, model: nn.Module, size: int) -> Iterator[Tensor]:
        """Yield the loss of one shuffled batch after another, without end."""
        for inputs, ranks, weights in self.batches(size):
            logits = self.start + model(inputs)
            yield (self.task.loss(logits, ranks.expand_as(weights)) * weights).sum()

    def batches(self, size: int) -> Iterator[tuple[Tensor, Tensor, Tensor]]:
        """Yield inputs, ranks and weights. For speed, several batches are expanded at a time."""
        rows = len(self.ranks)
        block = size * min(1 + CHUNK_CELLS // (size * len(self.features.means)), 15)
        while True:
            epochs = [torch.randperm(rows, generator=self.random) for _ in range(-(-block // rows))]
            order = torch.cat(epochs)
            for some in order[: len(order) // size * size].split(block):
                inputs = self.features.expand(self.packed.index_select(0, some))
                weights = (self.weights[:, some] / size).split(size, dim=1)
                ranks = self.ranks[some].split(size)
                yield from zip(inputs.split(size), ranks, weights, strict=True)

    def held_errors(self, logits: Tensor) -> Tensor:
        """Return (members, held rows) squared errors: one wild miss would swamp a log loss."""
        misses = self.task.link(self.start + logits) - self.held_targets
        return misses.square().sum(dim=-1) * self.held_weights


@torch.no_grad()
def predict(model: Blend, features: Features, packed: Tensor, task: Task) -> Tensor:
    """Return the members' average outputs, (rows, outputs)."""
    outputs = model.start.new_empty(len(packed), len(model.start))
    if len(packed) >= SHORT:  # twice as quick, and still good to six digits
        model = copy.deepcopy(model).float()
    size = CHUNK_CELLS // max(len(features.means), 100)
    for chunk, result in zip(packed.split(size), outputs.split(size), strict=True):
        result.copy_(task.link(model(features.expand(chunk).to(model.start))).mean(dim=0))
    return outputs
