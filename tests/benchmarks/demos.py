"""The two scripts: accuracy over seeds, and speed beside the plain per-row baseline."""

import contextlib
import io
import tempfile
from pathlib import Path

import numpy as np
import torch

import boston_ord
import house_price_ord

from . import plain_demo
from .measure import ROOT, print_table, run_python, timed

DEMOS = {house_price_ord: house_price_ord.HouseDataset, boston_ord: boston_ord.BostonDataset}


def accuracy(demo, model, dataset):
    predicted = demo.output_to_class(demo.predict(model, dataset.inputs), len(demo.CLASS_NAMES))
    return demo.accuracy(predicted, dataset.labels)[0]


def accuracies(demo, datasets, seed):
    torch.manual_seed(seed)
    model = demo.Net()
    demo.train(model, datasets[0], demo.EPOCHS)
    return [accuracy(demo, model, dataset) for dataset in datasets]


def race(demo, dataset, large, folder):
    """Return (ours, plain) pairs: whole run, peak memory, training, and evaluating `large`."""
    k, model = len(demo.CLASS_NAMES), demo.Net()
    ours = run_python(folder, demo.__file__)
    plain = run_python(folder, "-m", "benchmarks.plain_demo", demo.__name__)
    training = [timed(way.train, demo.Net(), dataset, demo.EPOCHS)[1] for way in (demo, plain_demo)]
    evaluating = [
        timed(accuracy, demo, model, large)[1],
        timed(plain_demo.accuracy, model, large, k)[1],
    ]
    return [(ours[0], plain[0]), (ours[1], plain[1]), training, evaluating]


def run():
    spreads, speeds = [], []
    for demo, dataset_class in DEMOS.items():
        k = len(demo.CLASS_NAMES)
        paths = [ROOT / f"data/{demo.NAME}_{part}_ord.txt" for part in ("train", "test")]
        datasets = [dataset_class(path, k) for path in paths]
        with contextlib.redirect_stdout(io.StringIO()), tempfile.TemporaryDirectory() as folder:
            scores = np.array([accuracies(demo, datasets, seed) for seed in range(1, 21)])
            large = Path(folder, "large.txt")
            large.write_text(paths[0].read_text() * (100_000 // len(datasets[0])))
            races = [race(demo, datasets[0], dataset_class(large, k), folder) for _ in range(5)]
        means = [f"{part.mean():.3f} +- {part.std(ddof=1):.3f}" for part in scores.T]
        spreads.append([demo.NAME, *means, f"{scores[:, 1].min():.3f} to {scores[:, 1].max():.3f}"])
        names = ["whole run, s", "peak MB", "training, s", "evaluating 100,000 rows, s"]
        for name, (ours, plain) in zip(names, np.median(races, axis=0), strict=True):
            speeds.append(
                [f"{demo.NAME}: {name}", f"{ours:.3g}", f"{plain:.3g}", f"{plain / ours:.2f}"]
            )
    print_table("Accuracy over seeds 1 to 20", ["Demo", "Train", "Test", "Test range"], spreads)
    print_table("Median of five runs", ["", "Ours", "Plain", "Ratio"], speeds)
