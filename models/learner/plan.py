"""How large a network to train, and for how long. The figures come from trials on many tables."""

import math
from dataclasses import dataclass, replace

SHORT = 10_000  # rows. A shorter table needs many members against noise, and one thread will do
LONG = 50_000  # a longer one has so little noise that one member, trained once, is enough


@dataclass
class Plan:
    """The hyperparameters, which follow from the row count alone."""

    members: int
    hidden: int
    ramps: int  # for each column
    depth: int  # of the tree whose cuts become steps
    batch_size: int
    learning_rate: float
    interval: int  # steps between two checks of the held-out error
    patience: int  # checks in a row without progress before stopping
    max_checks: int
    warm_up: int = 1  # steps over which the learning rate rises to its full size


def make_plan(rows: int) -> Plan:
    """Few rows need many members against noise; many rows can afford finer detail instead."""
    root = math.sqrt(rows)
    if rows < SHORT:
        return Plan(
            members=5,
            hidden=32,
            ramps=6,
            depth=8,
            batch_size=min(rows, max(128, round(4 * root))),
            learning_rate=0.02,
            interval=8,
            patience=2,
            max_checks=60,
        )
    return Plan(
        members=2 if rows < LONG else 1,
        hidden=96,
        ramps=10,
        depth=6,
        batch_size=min(round(2 * root), 512),
        learning_rate=0.01,
        interval=min(round(root / 3), 50),
        patience=3,
        max_checks=48,
    )


def for_detail(plan: Plan) -> Plan:
    """Go on from a trained network: gently, so as not to lose what it has, and more patiently."""
    return replace(
        plan,
        learning_rate=plan.learning_rate / 3,
        warm_up=plan.interval,
        patience=plan.patience + 2,
    )
