"""The built-in learner: a few small networks trained side by side, whose answers are averaged.

Each member holds out different rows and keeps the weights that did best on them, so nothing
needs tuning. Sizes follow the row count alone; a very long table needs only one member.
"""

import contextlib
import itertools
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.optim.adam import adam

from . import progress
from .features import Features

Weights = dict[str, Tensor]  # the first axis of each tensor is the member
CHUNK_CELLS = 250_000  # features are expanded about this many at a time, to stay in the cache
CHECKS = 20  # how often, in a full-length run, the held-out rows are consulted


@dataclass
class Task:
    """All that a method tells the learner."""

    targets: Tensor  # (k, outputs): what the outputs should be for each class
    link: Callable[[Tensor], Tensor]  # logits -> outputs
    inverse_link: Callable[[Tensor], Tensor]
    loss: Callable[[Tensor, Tensor], Tensor]  # logits, targets -> the loss of each output
    shared: bool  # whether a linear model has one score for all outputs, or one for each


@dataclass
class Plan:
    """How large a network to train, and for how long."""

    members: int
    hidden: int  # 0: no hidden layers, which leaves a logistic regression
    ramps_per_column: int
    batch_size: int
    steps: int  # at most
    patience: int  # checks in a row without progress before stopping
    learning_rate: float


def make_plan(rows: int, learner: str) -> Plan:
    """Few rows need many members against noise; many rows can afford finer detail instead."""
    root = math.sqrt(rows)
    members = 5 if rows < 10_000 else 2 if rows < 50_000 else 1
    hidden, patience = (64, 2) if members == 5 else (96, 3)
    batch_size = min(rows, max(64, round(2 * root)), 1024)
    steps = max(400, round(5 * root))
    if learner == "logistic":
        return Plan(members, 0, 0, batch_size, steps, patience, learning_rate=0.1)
    ramps = min(max(6, round(root / 12)), 32)
    return Plan(members, hidden, ramps, batch_size, steps, patience, learning_rate=0.01)


def initial_weights(
    plan: Plan, inputs: int, logits: Tensor, shared: bool, random: torch.Generator
) -> Weights:
    """Start from a network that ignores its inputs and answers with the given logits."""
    members, hidden = plan.members, plan.hidden

    def uniform(fan_in: int, fan_out: int, gain: float) -> Tensor:
        bound = gain / math.sqrt(fan_in)
        return logits.new_empty(members, fan_in, fan_out).uniform_(-bound, bound, generator=random)

    weights = {"scale": logits.new_ones(members, inputs, 1), "bias": logits.repeat(members, 1, 1)}
    if not hidden:
        return weights | {"first": logits.new_zeros(members, inputs, 1 if shared else len(logits))}
    return weights | {
        "first": uniform(inputs, hidden, gain=2),
        "first_bias": uniform(1, hidden, gain=0.5),
        "second": uniform(hidden, hidden // 2, gain=2),
        "second_bias": logits.new_zeros(members, 1, hidden // 2),
        "last": logits.new_zeros(members, hidden // 2, 1 + len(logits)),
    }


def forward(weights: Weights, inputs: Tensor) -> Tensor:
    """Return logits, (members, rows, outputs). Batched products run all the members at once."""
    inputs = inputs.expand(len(weights["bias"]), -1, -1)  # (members, rows, features)
    first = weights["scale"] * weights["first"]  # a scale near 0 switches a feature off
    if "last" not in weights:
        return weights["bias"] + torch.bmm(inputs, first)
    hidden = torch.baddbmm(weights["first_bias"], inputs, first).relu_()
    hidden = torch.baddbmm(weights["second_bias"], hidden, weights["second"]).relu_()
    # One score that moves every output together, which is the order, plus a term for each.
    shared, own = torch.bmm(hidden, weights["last"]).tensor_split([1], dim=2)
    return weights["bias"] + shared + own


def hold_out(ranks: Tensor, members: int, random: torch.Generator) -> tuple[Tensor, Tensor]:
    """Return each member's held-out rows, (members, size), and its 0/1 weight for every row."""
    rows = len(ranks)
    in_training = torch.ones(members, rows, 1, dtype=torch.float32)
    if rows < 20:  # too few to spare any: judge on the training rows
        return torch.arange(rows).expand(members, -1), in_training
    chosen = torch.randperm(rows, generator=random)[: members * min(rows // 5, 4000)]
    held = chosen[ranks[chosen].argsort(stable=True)].view(-1, members).T  # dealt class by class
    return held, in_training.scatter_(1, held[:, :, None], 0.0)


def shuffled_batches(
    features: Features, packed: Tensor, size: int, random: torch.Generator
) -> Iterator[tuple[Tensor, Tensor]]:
    """Yield (row numbers, inputs) without end, expanding several batches at a time for speed."""
    rows, block = len(packed), size * min(1 + CHUNK_CELLS // (size * len(features.means)), 50)
    while True:
        epochs = [torch.randperm(rows, generator=random) for _ in range(1 + block // rows)]
        for indices in torch.cat(epochs).split(block):
            inputs = features.expand(packed[indices])
            yield from zip(indices.split(size), inputs.split(size), strict=True)


@contextlib.contextmanager
def quick_arithmetic() -> Iterator[None]:
    """Use one thread and round denormal floats, which are slow, to 0; then put both back."""
    threads, flushing = torch.get_num_threads(), not torch.tensor(1e-40, dtype=torch.float32) > 0
    torch.set_num_threads(1)  # also makes the result the same on any number of cores
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_num_threads(threads)
        torch.set_flush_denormal(flushing)


def make_optimizer(weights: Weights, learning_rate: float, rows: int) -> Callable[[Tensor], None]:
    """Return a function that takes one Adam step on a loss, plus penalties that fade with rows.

    It calls the function behind torch.optim.Adam, as the class takes a second longer to import.
    """
    parameters = [weight.requires_grad_() for weight in weights.values()]  # the scales come first
    moments, squares = ([torch.zeros_like(weight) for weight in parameters] for _ in range(2))
    step_counts = [weight.new_zeros(()) for weight in parameters]

    @torch.no_grad()
    def step(loss: Tensor) -> None:
        gradients = list(torch.autograd.grad(loss, parameters))
        gradients[0].add_(weights["scale"].sign(), alpha=0.3 / math.sqrt(rows))  # L1: drops noise
        adam(
            parameters, gradients, moments, squares, [], step_counts, fused=True,
            lr=learning_rate, weight_decay=0.5 / rows,  # L2
            beta1=0.9, beta2=0.99, eps=1e-8, amsgrad=False, maximize=False,
        )  # fmt: skip

    return step


@torch.inference_mode(False)  # gradients are needed even if the caller has turned them off
def train(
    features: Features, packed: Tensor, ranks: Tensor, task: Task, plan: Plan, seed: int
) -> Weights:
    """Return each member's best weights."""
    random = torch.Generator().manual_seed(int(seed))
    counts = torch.bincount(ranks, minlength=len(task.targets)).float() + 0.5
    start = task.inverse_link(counts @ task.targets / counts.sum())  # the class frequencies
    weights = initial_weights(plan, len(features.means), start, task.shared, random)
    average, best = ({name: w.clone() for name, w in weights.items()} for _ in range(2))
    descend = make_optimizer(weights, plan.learning_rate, len(ranks))
    held, in_training = hold_out(ranks, plan.members, random)
    held_inputs = torch.stack([features.expand(packed[indices]) for indices in held])
    best_errors, stale, interval = start.new_full([plan.members], math.inf), 0, plan.steps // CHECKS

    batches = shuffled_batches(features, packed, plan.batch_size, random)
    for step, (indices, inputs) in enumerate(itertools.islice(batches, plan.steps), 1):
        logits = forward(weights, inputs)
        losses = task.loss(logits, task.targets[ranks[indices]].expand_as(logits))
        descend((losses * (in_training[:, indices] / plan.batch_size)).sum())
        for name, weight in weights.items():  # a running average smooths out the batches' noise
            average[name].lerp_(weight.detach(), 1 / min(step, interval))
        if step % interval:
            continue

        progress.show(f"training step {step:,} of at most {plan.steps:,}")
        # Squared error, because one confident miss would swamp a log loss on few rows.
        misses = task.link(forward(average, held_inputs)) - task.targets[ranks[held]]
        errors = misses.square().mean(dim=(1, 2))  # (members,)
        for name in weights:
            best[name] = average[name].where((errors < best_errors).view(-1, 1, 1), best[name])
        before, best_errors = best_errors.sum(), errors.minimum(best_errors)
        stale = 0 if best_errors.sum() < 0.999 * before else stale + 1
        if stale == plan.patience:
            break
    return best


def predict(weights: Weights, features: Features, packed: Tensor, task: Task) -> Tensor:
    """Return the members' average outputs, (rows, outputs)."""
    outputs = packed.new_empty(len(packed), task.targets.shape[1])
    size = CHUNK_CELLS // max(len(features.means), 100)
    for chunk, result in zip(packed.split(size), outputs.split(size), strict=True):
        result.copy_(task.link(forward(weights, features.expand(chunk))).mean(dim=0))
    return outputs
