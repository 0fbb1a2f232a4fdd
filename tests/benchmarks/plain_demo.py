"""The demos' method done the plain way, one row at a time: the baseline for their speed.

Run it:  python -m benchmarks.plain_demo house_price_ord
"""

import importlib
import sys
from pathlib import Path

import numpy as np
import torch
from torch.utils.data import DataLoader, TensorDataset


def read(demo, part):
    table = np.loadtxt(Path(demo.__file__).parent / f"data/{demo.NAME}_{part}_ord.txt", np.float32)
    targets = (table[:, [demo.LABEL_COLUMN]] + 0.5) / len(demo.CLASS_NAMES)
    return TensorDataset(
        torch.tensor(np.delete(table, demo.LABEL_COLUMN, 1)), torch.tensor(targets)
    )


def train(model, dataset, epochs):
    optimizer = torch.optim.Adam(model.parameters(), lr=0.01)
    loader = DataLoader(dataset, batch_size=10, shuffle=True)
    for _ in range(epochs):
        for inputs, targets in loader:
            optimizer.zero_grad()
            torch.nn.functional.mse_loss(model(inputs), targets).backward()
            optimizer.step()


@torch.no_grad()
def accuracy(model, dataset, k):
    return np.mean([bool(abs(model(inputs) - target) <= 0.5 / k) for inputs, target in dataset])


if __name__ == "__main__":
    demo = importlib.import_module(sys.argv[1])
    torch.manual_seed(1)
    model, datasets = demo.Net(), [read(demo, "train"), read(demo, "test")]
    train(model, datasets[0], demo.EPOCHS)
    print(*(accuracy(model, dataset, len(demo.CLASS_NAMES)) for dataset in datasets))
