"""Ordinal classification: predict whether a house's price is low, medium, high or very high.

The classes have an order, so "low" for a very high price is a worse miss than "high". To teach
a network that, cut the line from 0 to 1 into k equal intervals, one per class, and train a single
output towards the midpoint of the right one. To predict, see which interval the output is in.

    0            0.25           0.5           0.75            1
    |------*------|------*------|------*------|------*------|
         0.125         0.375         0.625         0.875
          low         medium         high        very high

The technique and data are from J. McCaffrey, "Ordinal Classification Using PyTorch" (2021).

Run it:  python house_price_ord.py
"""

import argparse
import gc
import io
import os
import re
import sys
import zipfile
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.utils.data import DataLoader, Dataset

# ---- The idea ----


def class_to_target(labels: Tensor, k: int) -> Tensor:
    """Map each class in 0..k-1 to the midpoint of its interval.

    >>> class_to_target(torch.tensor([0, 1, 2, 3]), k=4)
    tensor([0.1250, 0.3750, 0.6250, 0.8750])
    """
    return (labels + 0.5) / k


def output_to_class(outputs: Tensor, k: int) -> Tensor:
    """Map each output in [0, 1] to the class of its interval; a boundary goes to the lower one.

    >>> output_to_class(torch.tensor([0.0, 0.25, 0.26, 0.7215, 1.0]), k=4)
    tensor([0, 0, 1, 2, 3])
    """
    if outputs.isnan().any():
        raise ValueError("an output is NaN, which lies in no class's interval")
    boundaries = torch.arange(1, k, dtype=outputs.dtype) / k  # k = 4: 0.25, 0.5, 0.75
    return torch.bucketize(outputs, boundaries)


# ---- Settings: change these to try other data ----

NAME = "houses"
CLASS_NAMES = ["low", "medium", "high", "very high"]
# A row: air conditioning (-1/+1), square feet / 10,000, style (one-hot: art deco, bungalow,
# colonial), the price class, school (one-hot: Johnson, Kennedy, Lincoln).
INPUTS = 8
LABEL_COLUMN = 5  # counted from 0
EXAMPLE = [-1, 0.23, 0, 0, 1, 0, 1, 0]
EXAMPLE_IN_WORDS = "no air conditioning, 2,300 square feet, colonial, Kennedy school"
HIDDEN = 10
BATCH_SIZE = 10
LEARNING_RATE = 0.01
EPOCHS = 500

# ---- Data ----


class HouseDataset(Dataset[tuple[Tensor, Tensor]]):
    """The rows of a file as (inputs, target) pairs, where the target is the class's midpoint."""

    def __init__(self, path: str | Path, k: int) -> None:
        table = read_table(path, k)
        self.inputs = torch.tensor(np.delete(table, LABEL_COLUMN, axis=1))  # (rows, INPUTS)
        self.labels = torch.tensor(table[:, LABEL_COLUMN]).long()  # (rows,)
        self.targets = class_to_target(self.labels, k).unsqueeze(1)  # (rows, 1), like the output

    def __len__(self) -> int:
        return len(self.labels)

    def __getitem__(self, index: int | Tensor) -> tuple[Tensor, Tensor]:
        return self.inputs[index], self.targets[index]


def parse_rows(lines: list[str], k: int) -> np.ndarray:
    """Turn lines of numbers into a (rows, INPUTS + 1) array, or say what is wrong with them."""
    table = np.loadtxt(lines, dtype=np.float32, ndmin=2)
    if table.shape[1] != INPUTS + 1:
        raise ValueError(f"expected {INPUTS + 1} columns, found {table.shape[1]}")
    if not np.isfinite(table).all():
        raise ValueError("a cell is NaN or infinite")
    if not np.isin(table[:, LABEL_COLUMN], range(k)).all():
        raise ValueError(f"the label in column {LABEL_COLUMN + 1} is not a whole number 0..{k - 1}")
    return table


def read_table(path: str | Path, k: int) -> np.ndarray:
    """Read a file of numbers, passing over blank lines and # comments."""
    text = Path(path).read_text(encoding="utf-8-sig", errors="replace")
    text = re.sub('#.*|"', "", text)  # drop comments, and any quotes around cells
    if ";" in text:  # a spreadsheet's export, perhaps with decimal commas
        text = text.replace(",", ".").replace(";", " ")
    elif "\t" not in text:
        text = text.replace(",", " ")
    lines = {number: line for number, line in enumerate(text.split("\n"), 1) if line.strip()}
    if not lines:
        raise ValueError(f"{path}: the file has no rows")
    try:
        return parse_rows(list(lines.values()), k)
    except ValueError:
        for number, line in lines.items():  # go again, line by line, to name the first bad one
            try:
                parse_rows([line], k)
            except ValueError as error:
                cause = str(error).replace(" at row 0,", " in")
                raise ValueError(f"{path}, line {number}: {cause}") from None
        raise


# ---- Network and training ----


class Net(nn.Module):
    """Two tanh layers, then one sigmoid output: a point on the 0-1 line, however many classes."""

    def __init__(self) -> None:
        super().__init__()
        self.hidden1 = nn.Linear(INPUTS, HIDDEN)
        self.hidden2 = nn.Linear(HIDDEN, HIDDEN)
        self.output = nn.Linear(HIDDEN, 1)
        for layer in (self.hidden1, self.hidden2, self.output):
            nn.init.xavier_uniform_(layer.weight)
            nn.init.zeros_(layer.bias)

    def forward(self, inputs: Tensor) -> Tensor:
        hidden = torch.tanh(self.hidden1(inputs))  # (rows, HIDDEN)
        hidden = torch.tanh(self.hidden2(hidden))
        return torch.sigmoid(self.output(hidden))  # (rows, 1)


def train(model: Net, dataset: HouseDataset, epochs: int) -> None:
    """Ordinary regression. The order is in the targets: a farther miss is a larger error."""
    optimizer = torch.optim.Adam(model.parameters(), lr=LEARNING_RATE, fused=True)  # fused: faster
    # For speed, the loader only shuffles row numbers, and batches are sliced out of the tensors.
    rows = len(dataset)
    shuffler = DataLoader[int](range(rows), batch_size=rows, shuffle=True)  # type: ignore[arg-type]
    for epoch in range(1, epochs + 1):
        (order,) = shuffler  # its one batch: every row number, in a new order
        all_inputs, all_targets = dataset[order]
        batches = zip(all_inputs.split(BATCH_SIZE), all_targets.split(BATCH_SIZE), strict=True)
        total_loss = 0.0
        for inputs, targets in batches:
            optimizer.zero_grad()
            loss = nn.functional.mse_loss(model(inputs), targets)
            loss.backward()
            optimizer.step()
            total_loss += loss.item() * len(inputs)
        if epoch in (1, epochs) or epoch % max(1, epochs // 5) == 0:
            print(f"  epoch {epoch:4}   mean loss {total_loss / rows:.5f}")


# ---- Evaluation ----


@torch.no_grad()
def predict(model: Net, inputs: Tensor) -> Tensor:
    """Return the raw outputs, (rows,), from one pass over all the rows."""
    return model(inputs).squeeze(1)


def accuracy(model: Net, dataset: HouseDataset, k: int) -> float:
    """Return the share of rows whose output decodes to the true class."""
    classes = output_to_class(predict(model, dataset.inputs), k)
    return int((classes == dataset.labels).sum()) / len(dataset)


def print_scores(title: str, model: Net, dataset: HouseDataset, k: int, median: int) -> None:
    """Print how often the model is right and how far it misses, beside a constant guess."""
    rows, right = len(dataset), accuracy(model, dataset, k)
    misses = (output_to_class(predict(model, dataset.inputs), k) - dataset.labels).abs().float()
    guess_misses = (median - dataset.labels).abs().float()
    fraction = f"({round(right * rows)}/{rows})"
    print(
        f"{title:5} accuracy {right:.4f} {fraction:9}  mean error {misses.mean():.3f} classes"
        f"  |  guess {(guess_misses == 0).float().mean():.4f}, {guess_misses.mean():.3f}"
    )


def print_picture(model: Net, dataset: HouseDataset, k: int) -> None:
    """Draw the 0-1 line once per true class, with a count wherever its outputs fall."""
    width = max(1, 60 // k)  # characters per interval
    places = output_to_class(predict(model, dataset.inputs), k * width)  # the same cut, finer
    print(" " * 12 + "".join(f"{label / k:<{width + 1}.2g}" for label in range(k)) + "1")
    for label, name in enumerate(CLASS_NAMES):
        counts = torch.bincount(places[dataset.labels == label], minlength=k * width)
        intervals = []
        for position, interval in enumerate(counts.view(k, width).tolist()):
            symbols = ("." if position == label else " ") + "123456789+"  # for counts 0 to 10
            intervals.append("".join(symbols[min(count, 10)] for count in interval))
        print(f"{name:>11} |{'|'.join(intervals)}|")


# ---- Saving and loading ----

FORMAT_VERSION = 1


def save(model: Net, k: int, path: Path) -> None:
    """Write beside the path, then rename, so that an interruption never leaves half a model."""
    path.parent.mkdir(exist_ok=True)
    part = path.with_suffix(f".{os.getpid()}.part")
    saved = {"format": FORMAT_VERSION, "name": NAME, "k": k, "weights": model.state_dict()}
    with part.open("wb") as file:
        torch.save(saved, file)
    part.replace(path)


def load(model: Net, k: int, path: Path) -> None:
    """Put saved weights into the model. With weights_only, a file cannot run code."""
    content = io.BytesIO(path.read_bytes())
    try:
        if zipfile.ZipFile(content).testzip():  # torch.load skips the checksums
            raise zipfile.BadZipFile
        content.seek(0)
        saved = torch.load(content, weights_only=True)
        if (saved["format"], saved["name"], saved["k"]) == (FORMAT_VERSION, NAME, k):
            model.load_state_dict(saved["weights"])
            return
    except Exception:  # a damaged file fails in too many ways to list
        raise ValueError(f"{path}: damaged, or not this network's weights; train again") from None
    raise ValueError(f"{path}: saved by another demo or version; train again")


# ---- The demo ----


def run(options: argparse.Namespace) -> None:
    """Train or load the network, evaluate it, and make one prediction."""
    torch.manual_seed(options.seed)
    torch.set_num_threads(1)  # for speed: the layers are too small to share out
    gc.freeze()  # for speed: the garbage collector need not search torch's modules
    k = len(CLASS_NAMES)
    train_set, test_set = HouseDataset(options.train, k), HouseDataset(options.test, k)
    model, path = Net(), Path("models", f"{NAME}.pt")
    print(f"{NAME}: {len(train_set)} training rows, {len(test_set)} test rows, {k} classes")
    if options.load:
        load(model, k, path)
        print(f"Loaded {path}")
    else:
        print(
            f"Network {INPUTS}-{HIDDEN}-{HIDDEN}-1, MSE, Adam at {LEARNING_RATE}, "
            f"batch {BATCH_SIZE}, {options.epochs} epochs, seed {options.seed}"
        )
        train(model, train_set, options.epochs)
        save(model, k, path)
        print(f"Saved {path}")

    median = int(train_set.labels.median())
    print(f'\nThe model | always guessing the median class, "{CLASS_NAMES[median]}"')
    print_scores("train", model, train_set, k, median)
    print_scores("test", model, test_set, k, median)
    print("\nTest outputs by true class (dots: the right interval; digits count rows; + is 10 up)")
    print_picture(model, test_set, k)

    output = predict(model, torch.tensor([EXAMPLE], dtype=torch.float32))
    label = int(output_to_class(output, k))
    print(f"\nPrediction for {EXAMPLE_IN_WORDS}\n  inputs {EXAMPLE}")
    print(f'  raw output {output.item():.4f} -> class {label} -> "{CLASS_NAMES[label]}"')


def main() -> None:
    """Read the flags and run the demo; bad input ends it with one line."""
    data = Path(__file__).resolve().parent / "data"
    parser = argparse.ArgumentParser(description=f"Ordinal classification of the {NAME} data.")
    parser.add_argument("--seed", type=int, default=1, help="default: 1")
    parser.add_argument("--epochs", type=int, default=EPOCHS, help=f"default: {EPOCHS}")
    parser.add_argument("--train", metavar="FILE", default=data / f"{NAME}_train_ord.txt")
    parser.add_argument("--test", metavar="FILE", default=data / f"{NAME}_test_ord.txt")
    parser.add_argument("--load", action="store_true", help="use the saved model; do not train")
    options = parser.parse_args()
    if options.epochs < 1 or abs(options.seed) >= 2**63:
        sys.exit("error: --epochs must be at least 1, and --seed must fit in 64 bits")
    try:
        run(options)
    except (OSError, ValueError) as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
