"""Run the manual's recipe for a transformers model, and compare three outputs on it.

The folder holds NAME-train.csv and NAME-test.csv, each with a text and then a rating.
"""

import contextlib
import itertools
import random
import re
import tempfile

import numpy as np
import torch
from coral_pytorch.dataset import corn_label_from_logits
from coral_pytorch.losses import corn_loss
from torch import nn

from models import OrdinalHead, ordinal_loss, ordinal_ranks

from .measure import ROOT, print_table
from .tables import review_files

SEEDS = range(3)
BATCH = 100


def recipe():
    page = (ROOT / "models/README.md").read_text(encoding="utf-8")
    return re.search(r"(?ms)^```py\n(.*?)^```", page)[1]


def outputs(k):
    """Return what stands in for the recipe's last layer, loss and decoder."""
    return {
        "OrdinalHead": {},
        "CORN": {
            "OrdinalHead": lambda width, k: nn.Linear(width, k - 1),
            "ordinal_loss": lambda logits, ranks: corn_loss(logits, ranks, k),
            "ordinal_ranks": corn_label_from_logits,
        },
        "Softmax": {
            "OrdinalHead": lambda width, k: nn.Linear(width, k),
            "ordinal_loss": nn.functional.cross_entropy,
            "ordinal_ranks": lambda logits: logits.argmax(dim=1),
        },
    }


def trial(source, stand_ins, train, test, seed):
    """Return the mean error and the accuracy of the model that was saved and loaded again."""
    torch.manual_seed(seed)
    random.seed(seed)
    source = re.sub(r"(?m)^from models import .*", "", source)
    names = {
        "OrdinalHead": OrdinalHead,
        "ordinal_loss": ordinal_loss,
        "ordinal_ranks": ordinal_ranks,
    }
    names |= stand_ins | {"texts": train[0].tolist(), "ranks": torch.tensor(train[1])}
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        exec(source, names)
    predicted = []
    with torch.no_grad():
        for texts in itertools.batched(test[0], BATCH, strict=False):
            predicted += names["ordinal_ranks"](names["logits_of"](list(texts))).tolist()
    miss = np.abs(predicted - test[1])
    return miss.mean(), np.mean(miss == 0)


def run(folder):
    for name, train, test in review_files(folder):
        rows = []
        for output, stand_ins in outputs(train[1].max() + 1).items():
            figures = np.transpose(
                [trial(recipe(), stand_ins, train, test, seed) for seed in SEEDS]
            )
            rows.append([output, *(f"{f.mean():.3f} +- {f.std(ddof=1):.3f}" for f in figures)])
        header = ["Output", "Mean error", "Accuracy"]
        print_table(f"Fine-tuning on {name}, {len(SEEDS)} seeds", header, rows)
