"""Train the built-in learner. Held-out rows decide when to stop, so nothing needs tuning."""

import contextlib
import copy
import itertools
import math

import torch
from torch import Tensor

from ..table.progress import Progress
from ..table.rows import Rows
from ..table.types.base import Columns
from . import detail
from .blending import choose_shares, starting_scales
from .features import Features, learn_features
from .holdout import Holdout
from .network import Blend, Linear, Network, Part
from .optimizer import Adam
from .plan import LONG, SHORT, Plan, for_detail, make_plan
from .task import Task
from .torch_state import one_thread, plain_torch

SCALE_ROWS = 5000  # enough to see which features go with the rank

# The linear model takes large steps that shrink to 0. Beside a network, it need not be exact.
LINEAR_STEPS_ALONE = 300
LINEAR_STEPS = 30
LINEAR_BATCH = 1000
LINEAR_RATE = 0.15
LINEAR_BETAS = (0.7, 0.85)  # a short memory, for so few steps

NETWORK_BETAS = (0.9, 0.99)
PENALTY = 0.3  # the strength of L2 on the weights and of L1 on the scales, which fade with the rows
MIN_PROGRESS = 0.001  # of the held-out error; less is not worth the time
# Finer ramps only cost time, unless the network's error is below this share of the linear model's.
DETAIL_BELOW = 0.8
FEW_ROWS = 150  # below this, early stopping for each member is too noisy, so all stop together
FEATURES_PER_CHECK = 500  # progress pauses while so many useless features are switched off


def train(
    columns: Columns, rows: Rows, task: Task, learner: str, seed: int, progress: Progress
) -> tuple[Features, Blend]:
    """Learn how to prepare the columns, and then the model."""
    plan = make_plan(len(rows))
    ramps, depth = (plan.ramps, plan.depth) if learner == "network" else (0, 0)
    threads = one_thread() if len(rows) < SHORT else contextlib.nullcontext()
    with plain_torch(with_gradients=True), threads:
        features, packed = learn_features(columns, rows, ramps, depth)
        holdout = Holdout(features, packed, rows, task, plan.members, seed)
        random = torch.Generator().manual_seed(seed)

        sample = rows.sample(SCALE_ROWS)
        inputs = features.expand(packed[sample])
        linear_scale, network_scale = starting_scales(
            features, inputs, holdout.ranks[sample], holdout.weights[:, sample]
        )
        if learner == "network" and holdout.can_validate:
            parts: list[Part] = [train_linear(holdout, linear_scale, LINEAR_STEPS, random)]
            network = Network(network_scale, plan.hidden, len(holdout.start))
            network.randomise(random)
            parts.append(train_network(network, holdout, plan, random, progress))
            if len(rows) < LONG and rewards_detail(holdout, *parts):
                holdout, parts = add_detail(holdout, parts, plan, random, progress)
        else:
            parts = [train_linear(holdout, linear_scale, LINEAR_STEPS_ALONE, random)]
        # In float32, a row's last digits would depend on the rows that it is predicted with.
        return holdout.features, blend(holdout, parts).requires_grad_(False).double()


@torch.no_grad()
def rewards_detail(holdout: Holdout, linear: Part, network: Part) -> bool:
    """Say whether the held-out rows show a label that is sharp, and far from linear."""
    linear_error = holdout.errors(linear(holdout.held_inputs)).sum()
    network_error = holdout.errors(network(holdout.held_inputs)).sum()
    return bool(network_error < DETAIL_BELOW * linear_error)


def add_detail(
    holdout: Holdout, parts: list[Part], plan: Plan, random: torch.Generator, progress: Progress
) -> tuple[Holdout, list[Part]]:
    """Train on with finer ramps. A member keeps the result only if its held-out rows gain."""
    linear, network = parts
    coarse = holdout.features
    fine = detail.finer_features(holdout, network, plan.ramps)
    holdout = holdout.with_features(fine)
    linear = detail.with_finer_inputs(linear, coarse, fine, scale=0)
    network = detail.with_finer_inputs(network, coarse, fine, detail.SCALE)
    return holdout, [linear, train_network(network, holdout, for_detail(plan), random, progress)]


@torch.no_grad()
def blend(holdout: Holdout, parts: list[Part]) -> Blend:
    """Weigh the parts by their error on the held-out rows."""
    if not holdout.can_validate:
        return Blend(holdout.start, parts, [1.0])
    logits = torch.stack([part(holdout.held_inputs) for part in parts])
    return Blend(holdout.start, parts, choose_shares(logits, holdout.errors, holdout.held_groups))


def train_linear(holdout: Holdout, scale: Tensor, steps: int, random: torch.Generator) -> Linear:
    """A ridge penalty is enough to restrain this one, so it needs no early stopping."""
    outputs = len(holdout.start)
    model = Linear(scale, 1 if holdout.task.has_one_score else outputs, outputs)
    optimizer = Adam(model, LINEAR_BETAS, decay=1 / len(holdout))
    losses = holdout.losses(model, min(len(holdout), LINEAR_BATCH), random)
    for step, loss in enumerate(itertools.islice(losses, steps)):
        optimizer.step(loss, LINEAR_RATE * (1 - step / steps))
    return model


def train_network(
    model: Part, holdout: Holdout, plan: Plan, random: torch.Generator, progress: Progress
) -> Part:
    """Return the weights that did best on the held-out rows."""
    rows = len(holdout)
    optimizer = Adam(model, NETWORK_BETAS, decay=PENALTY / rows, sparsity=PENALTY / math.sqrt(rows))
    average = copy.deepcopy(model).requires_grad_(False)  # an exponential moving average
    latest_weights = [weight.detach() for weight in model.parameters()]
    pairs = list(zip(average.parameters(), latest_weights, strict=True))
    stopping = EarlyStopping(average, holdout)

    patience = plan.patience + len(holdout.features) // FEATURES_PER_CHECK
    steps = plan.max_checks * plan.interval
    losses = holdout.losses(model, plan.batch_size, random)
    for step, loss in enumerate(itertools.islice(losses, steps), start=1):
        optimizer.step(loss, plan.learning_rate * min(1, step / plan.warm_up))
        for smooth, latest in pairs:
            smooth.lerp_(latest, 1 / min(step, plan.interval))
        if step % plan.interval == 0:
            progress(f"training step {step:,} of at most {steps:,}")
            stopping.consider(average)
            if stopping.stale_checks >= patience:
                break
    return stopping.model


class EarlyStopping:
    """Each member's best weights so far."""

    def __init__(self, model: Part, holdout: Holdout) -> None:
        self.model = copy.deepcopy(model)
        self.holdout = holdout
        self.errors = self.errors_of(model)
        self.stale_checks = 0

    def errors_of(self, model: Part) -> Tensor:
        """Return each member's error on its held-out rows."""
        return self.holdout.errors(model(self.holdout.held_inputs)).sum(dim=1)

    def consider(self, candidate: Part) -> None:
        """Keep the members that have improved."""
        errors = self.errors_of(candidate)
        is_better = errors < self.errors
        if len(self.holdout) < FEW_ROWS:
            is_better.fill_(errors.sum() < self.errors.sum())
        for kept, new in zip(self.model.parameters(), candidate.parameters(), strict=True):
            kept.copy_(new.where(is_better.view(-1, 1, 1), kept))
        before = self.errors.sum()
        self.errors = errors.where(is_better, self.errors)
        has_progressed = self.errors.sum() < (1 - MIN_PROGRESS) * before
        self.stale_checks = 0 if has_progressed else self.stale_checks + 1
