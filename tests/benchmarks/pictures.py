"""Draw the README's three pictures, from models that are trained here."""

import contextlib
import io
import re
import shutil
import tempfile

import numpy as np
import torch
from matplotlib.figure import Figure

import house_price_ord as script
from models import extended_binary as lesson

from .measure import ROOT

FOLDER = ROOT / "tests/pictures"
DPI = 110
K = len(script.CLASS_NAMES)
COLOURS = ["#0072b2", "#009e73", "#e69f00", "#d55e00"]  # Okabe and Ito's, for colour-blind readers
MARKERS = "os^D"
SIZE_COLUMN, SIZE_DIVISOR = 1, 10_000
SIZES = np.arange(900, 3601, 10)
EXAMPLE_SIZE = script.EXAMPLE[SIZE_COLUMN] * SIZE_DIVISOR
SIZE_LABEL = "Square feet"


def example_at_every_size():
    houses = torch.tensor([script.EXAMPLE]).repeat(len(SIZES), 1)
    houses[:, SIZE_COLUMN] = torch.tensor(SIZES / SIZE_DIVISOR)
    return houses


def midpoint():
    torch.manual_seed(1)
    houses = script.HouseDataset(ROOT / "data/houses_train_ord.txt", K)
    model = script.Net()
    script.train(model, houses, script.EPOCHS)

    figure = Figure(figsize=(7.5, 4.2), layout="constrained")
    axes = figure.subplots()
    sizes = houses.inputs[:, SIZE_COLUMN] * SIZE_DIVISOR
    outputs = script.predict(model, houses.inputs)
    for rank, name in enumerate(script.CLASS_NAMES):
        colour, own = COLOURS[rank], houses.labels == rank
        axes.axhspan(rank / K, (rank + 1) / K, color=colour, alpha=0.1, linewidth=0)
        axes.text(SIZES[-1] + 20, (rank + 0.5) / K, name, va="center", color=colour, weight="bold")
        style = {"color": colour, "marker": MARKERS[rank], "s": 14, "alpha": 0.8}
        axes.scatter(sizes[own], outputs[own], label=f"truly {name}", **style)
    curve = script.predict(model, example_at_every_size())
    axes.plot(SIZES, curve, color="black", label="the worked house, at every size")
    worked = script.predict(model, torch.tensor([script.EXAMPLE])).item()
    axes.scatter(EXAMPLE_SIZE, worked, color="black", marker="*", s=160, zorder=3)
    arrow = {"arrowstyle": "->", "shrinkB": 7}
    axes.annotate(f"{worked:.4f}", (EXAMPLE_SIZE, worked), (2000, 0.85), arrowprops=arrow)
    axes.set(xlabel=SIZE_LABEL, ylabel="The network's output", xlim=SIZES[[0, -1]], ylim=(0, 1))
    axes.set_yticks(np.arange(K + 1) / K)
    axes.legend(loc="lower right")
    figure.savefig(FOLDER / "midpoint.png", dpi=DPI)


def extended():
    torch.manual_seed(1)
    inputs, labels = lesson.read_houses("train")
    classifier = lesson.make_classifier(lesson.INPUTS + K - 1)
    rows, answers = lesson.extend_rows(inputs, K), lesson.extend_labels(labels, K)
    lesson.train(classifier, rows, answers, lesson.EPOCHS)
    chances = lesson.ask(classifier, example_at_every_size(), K)
    probabilities = lesson.class_probabilities(chances)

    figure = Figure(figsize=(7.5, 4.6), layout="constrained")
    top, bottom = figure.subplots(2, sharex=True)
    for rank, name in enumerate(lesson.CLASS_NAMES):
        bottom.plot(SIZES, probabilities[:, rank], color=COLOURS[rank])
        bottom.fill_between(SIZES, probabilities[:, rank], color=COLOURS[rank], alpha=0.15)
        centre = SIZES[probabilities[:, rank] > 0.8].mean()
        bottom.text(centre, 0.55, name, ha="center", color=COLOURS[rank], weight="bold")
    for rank, name in enumerate(lesson.CLASS_NAMES[:-1]):
        top.plot(SIZES, chances[:, rank], color="black")
        halfway = SIZES[(chances[:, rank] - 0.5).abs().argmin()]
        top.text(halfway + 30, 0.35, f"above {name}?")
    top.set(ylabel="Chance of a yes", title="The worked house, at every size")
    bottom.set(xlabel=SIZE_LABEL, ylabel="Probability", xlim=SIZES[[0, -1]])
    figure.savefig(FOLDER / "extended.png", dpi=DPI)


def shares():
    """Run the manual's own lines, as far as those that draw the picture."""
    page = (ROOT / "models/README.md").read_text(encoding="utf-8")
    names = {}
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        shutil.copytree(ROOT / "data", "data")
        for block in re.findall(r"(?ms)^```python\n(.*?)^```", page):
            exec(block, names)
            if "shares.png" in block:
                shutil.copy("shares.png", FOLDER)
                return


def run():
    with contextlib.redirect_stdout(io.StringIO()):
        midpoint()
        extended()
        shares()
    print(f"Drew three pictures in {FOLDER}")
