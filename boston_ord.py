"""Ordinal classification: predict which of five price bands a Boston-area town falls in.

A label is ordinal if some mistakes are worse than others: "very low" for a very high price is a
worse miss than "high". (A town's name is not: no name lies between two others.) To teach a network
that, cut the line from 0 to 1 into k equal intervals, one per class, and train a single output
towards the midpoint of the right one. To predict, see which interval the output is in.

    0          0.2         0.4         0.6         0.8          1
    |-----*-----|-----*-----|-----*-----|-----*-----|-----*-----|
         0.1         0.3         0.5         0.7         0.9
       very low      low        medium       high     very high

The technique is from J. McCaffrey, "A Simplified Approach for Ordinal Classification"; the settings
are ours. One predictor, B, rests on an unsupported premise about race: see data/README.md.
Run it:  python boston_ord.py
"""

import argparse
import io
import os
import pickle
import re
import zipfile
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.utils.data import DataLoader, Dataset

# ---- The idea ----


def class_to_target(labels: Tensor, k: int) -> Tensor:
    """Map each class in 0..k-1 to the midpoint of its interval.

    >>> class_to_target(torch.tensor([0, 1, 2, 3, 4]), k=5)
    tensor([0.1000, 0.3000, 0.5000, 0.7000, 0.9000])
    """
    if not torch.isin(labels, torch.arange(k, device=labels.device)).all():
        raise ValueError(f"labels must be whole numbers 0..{k - 1}")
    return (labels + 0.5) / k


def output_to_class(outputs: Tensor, k: int) -> Tensor:
    """Map each output in [0, 1] to the class of its interval; a boundary goes to the lower one.

    >>> output_to_class(torch.tensor([0.0, 0.2, 0.21, 0.55, 1.0]), k=5)
    tensor([0, 0, 1, 2, 4])
    """
    if outputs.isnan().any():
        raise ValueError("an output is NaN, which lies in no class's interval")
    boundaries = torch.arange(1, k, dtype=outputs.dtype, device=outputs.device) / k
    return torch.bucketize(outputs, boundaries)


# ---- Settings: change these to try other data ----

NAME = "boston"
CLASS_NAMES = ["very low", "low", "medium", "high", "very high"]
# crime      large lots   industry   river   ...9 more, also scaled into [-1, 1]...   price class
# 0.0004932     0.33       0.0218     -1                                                   2
# 0.0002543     0.55       0.0378     -1                                                   2
INPUTS = 13
LABEL_COLUMN = 13  # columns count from 0
EXAMPLE = [0.001, 0.2, 0.05, -1, 0.45, 0.72, 0.4, 0.05, 0.04, 0.28, 0.17, 0.39, 0.05]
EXAMPLE_IN_WORDS = "a made-up town: little crime, off the river, 7.2 rooms to a home"
HIDDEN = 10
BATCH_SIZE = 10
LEARNING_RATE = 0.01
EPOCHS = 250

# ---- Data, network and training ----


class BostonDataset(Dataset[tuple[Tensor, Tensor]]):
    """The rows of a file as (inputs, target) pairs, where the target is the class's midpoint."""

    def __init__(self, path: str | Path, k: int) -> None:
        self.inputs, self.labels = read_table(path, k)  # (rows, INPUTS) and (rows,)
        self.targets = class_to_target(self.labels, k).unsqueeze(1)  # (rows, 1), like the output

    def __len__(self) -> int:
        return len(self.labels)

    def __getitem__(self, index: int) -> tuple[Tensor, Tensor]:
        return self.inputs[index], self.targets[index]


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


def train(model: Net, dataset: BostonDataset, epochs: int) -> None:
    """Ordinary regression. The order is in the targets: a farther miss is a larger error."""
    loader = DataLoader(dataset, batch_size=BATCH_SIZE, shuffle=True)
    optimizer = torch.optim.Adam(model.parameters(), lr=LEARNING_RATE, fused=True)  # fused: faster
    report_every = max(1, epochs // 5)  # a few lines of progress, however long the run
    model.train()
    for epoch in range(1, epochs + 1):
        total_loss = 0.0
        for inputs, targets in loader:
            optimizer.zero_grad()
            loss = nn.functional.mse_loss(model(inputs), targets)
            loss.backward()
            optimizer.step()
            total_loss += loss.item() * len(inputs)
        if epoch in (1, epochs) or epoch % report_every == 0:
            print(f"  epoch {epoch:4}   mean loss {total_loss / len(dataset):.5f}")


# ---- Evaluation ----

# In characters, so that the picture fits a terminal of 80.
PICTURE_WIDTH = 56
MIN_INTERVAL_WIDTH = 8
COUNT_WIDTH = 6  # kept free for the number beside a bar


@torch.no_grad()  # nothing is being learned, so keep no record for gradients
def predict(model: Net, inputs: Tensor) -> Tensor:
    """Return the raw outputs, (rows,), from one pass over all the rows."""
    model.eval()  # layers such as dropout, if you add any, act differently in training
    return model(inputs).squeeze(1)


def accuracy(predicted: Tensor, labels: Tensor) -> tuple[float, int]:
    """Return the share of the rows whose predicted class is right, and how many those are."""
    right = int((predicted == labels).sum())
    return right / len(labels), right


def print_scores(title: str, predicted: Tensor, labels: Tensor) -> None:
    """Print how often the classes are right and, as they have an order, how far they miss."""
    share, right = accuracy(predicted, labels)
    miss = (predicted - labels).abs().float().mean()
    print(f"{title:22} mean error {miss:.3f} classes, accuracy {share:.4f} ({right}/{len(labels)})")


def print_picture(predicted: Tensor, labels: Tensor, k: int) -> None:
    """Draw the 0-1 line once per true class, with a bar for the outputs in each interval."""
    counts = [predicted[labels == label].bincount(minlength=k) for label in range(k)]
    largest = int(torch.stack(counts).max())
    name_width = max(len(name) for name in CLASS_NAMES)
    width = max(PICTURE_WIDTH // k, name_width, MIN_INTERVAL_WIDTH)
    margin = " " * (len("  truly ") + name_width)

    ticks = [f"{label / k:.2g}".ljust(width) for label in range(k)]
    names = [f"{name:^{width}}" for name in CLASS_NAMES]
    print("\nHow many test outputs landed in each interval")
    print(margin + " ".join(ticks) + " 1")
    print(margin + "|" + "|".join(names) + "|")
    for name, row in zip(CLASS_NAMES, counts, strict=True):
        bars = [bar(count, largest, width) for count in row.tolist()]
        print(f"  truly {name:{name_width}}|" + "|".join(bars) + "|")


def bar(count: int, largest: int, width: int) -> str:
    """Draw a count and write it beside its bar, in `width` characters."""
    if count == 0:
        return " " * width
    room = width - COUNT_WIDTH
    length = 1 + room * count // largest
    return f"{'#' * length} {count}".ljust(width)


# ---- The demo ----


def run(options: argparse.Namespace) -> None:
    """Train or load the network, evaluate it, and make one prediction."""
    torch.manual_seed(options.seed)
    torch.set_num_threads(1)  # layers this small are quicker on one core
    k = len(CLASS_NAMES)
    train_set = BostonDataset(options.train, k)
    test_set = BostonDataset(options.test, k)
    print(f"{NAME}: {len(train_set)} training rows, {len(test_set)} test rows, {k} classes")

    model = Net()
    path = Path("models", f"{NAME}.pt")
    if options.load:
        load(model, k, path)
        print(f"Loaded {path}\n")
    else:
        print(f"Training network {INPUTS}-{HIDDEN}-{HIDDEN}-1 with seed {options.seed}")
        train(model, train_set, options.epochs)
        save(model, k, path)
        print(f"Saved {path}\n")

    train_predicted = output_to_class(predict(model, train_set.inputs), k)
    test_predicted = output_to_class(predict(model, test_set.inputs), k)
    guess = train_set.labels.median()  # of all constant guesses, it has the least mean error
    print_scores("training rows", train_predicted, train_set.labels)
    print_scores("test rows", test_predicted, test_set.labels)
    print_scores(f'test, always "{CLASS_NAMES[guess]}"', guess, test_set.labels)
    print_picture(test_predicted, test_set.labels, k)

    # A network takes a batch of rows, so even one example is 2-D: (1, INPUTS).
    output = predict(model, torch.tensor([EXAMPLE]).float())
    label = int(output_to_class(output, k))
    print(f"\nPrediction for {EXAMPLE_IN_WORDS}")
    print(f'  raw output {output.item():.4f} -> class {label} -> "{CLASS_NAMES[label]}"')


# ---- Files and flags: nothing ordinal from here on, so you can skip it ----


def read_table(path: str | Path, k: int) -> tuple[Tensor, Tensor]:
    """Return a file's inputs and labels."""
    lines = data_lines(path)
    if not lines:
        raise ValueError(f"{path}: the file has no rows of numbers")
    try:
        table = parse(list(lines.values()), k)
    except ValueError:
        name_the_bad_line(path, lines, k)
        raise
    inputs = np.delete(table, LABEL_COLUMN, axis=1)
    labels = table[:, LABEL_COLUMN]
    return torch.tensor(inputs).float(), torch.tensor(labels).long()


def data_lines(path: str | Path) -> dict[int, str]:
    """Return the lines that hold rows, by line number, with tabs or spaces between cells."""
    text = Path(path).read_text(encoding="utf-8-sig", errors="replace")
    text = re.sub("#(?!N/A|[A-Z/0]+[!?]).*", "", text)  # comments, but not #N/A or #DIV/0!
    text = text.replace('"', "")
    if ";" in text:  # 0,5;1
        text = text.replace(",", ".")
        text = text.replace(";", "\t")
    elif "\t" not in text:  # 0.5,1
        text = text.replace(",", "\t")

    lines: dict[int, str] = {}
    for number, line in enumerate(text.split("\n"), start=1):
        is_header = not lines and not has_a_number(line)
        if line.strip() and not is_header:
            lines[number] = line
    return lines


def has_a_number(line: str) -> bool:
    """Say whether any cell is all digits and signs. A name such as "income 2020" is not."""
    cells = line.split("\t") if "\t" in line else line.split()
    return any(re.fullmatch(r"[-+. ]*\d[-+. \deE]*", cell) for cell in cells)


def parse(lines: list[str], k: int) -> np.ndarray:
    """Turn lines into a table of numbers, (rows, INPUTS + 1), and check it."""
    table = np.loadtxt(lines, converters=to_number, comments=None, ndmin=2)
    if table.shape[1] != INPUTS + 1:
        raise ValueError(f"expected {INPUTS + 1} columns, found {table.shape[1]}")
    if not torch.tensor(table).float().isfinite().all():
        raise ValueError("a cell is NaN or infinite")
    if not np.isin(table[:, LABEL_COLUMN], range(k)).all():
        raise ValueError(f"column {LABEL_COLUMN} (from 0) is not a whole number 0..{k - 1}")
    return table


def to_number(cell: str) -> float:
    """Read one cell. pandas' get_dummies writes True and False for 1 and 0."""
    if cell.lower() == "true":
        return 1.0
    if cell.lower() == "false":
        return 0.0
    return float(cell)


def name_the_bad_line(path: str | Path, lines: dict[int, str], k: int) -> None:
    """Parse the lines one by one, and raise an error for the first that fails."""
    for number, line in lines.items():
        try:
            parse([line], k)
        except ValueError as error:
            cause = error.__cause__ or error  # loadtxt's own message would call the line "row 0"
            raise ValueError(f"{path}, line {number}: {cause}") from None


def save(model: Net, k: int, path: Path) -> None:
    """Write beside the path, then rename, so that an interruption never leaves half a model."""
    saved = {"format": 1, "name": NAME, "k": k, "weights": model.state_dict()}
    unfinished = path.with_suffix(f".{os.getpid()}.part")
    path.parent.mkdir(exist_ok=True)
    with unfinished.open("wb") as file:
        torch.save(saved, file)
    unfinished.replace(path)


def load(model: Net, k: int, path: Path) -> None:
    """Check that a saved file belongs to this network, and then put its weights in."""
    saved = read_saved(path)
    if not isinstance(saved, dict):
        raise ValueError(f"{path}: damaged, or not a saved model; train again")
    if (saved.get("format"), saved.get("name"), saved.get("k")) != (1, NAME, k):
        raise ValueError(f"{path}: saved by another demo or version; train again")
    if shapes(saved["weights"]) != shapes(model.state_dict()):
        raise ValueError(f"{path}: saved from a network of other sizes; train again")
    model.load_state_dict(saved["weights"])


def read_saved(path: Path) -> Any:
    """Return a file's contents, or None if it is damaged. With weights_only, it runs no code."""
    content = path.read_bytes()
    try:
        bad_part = zipfile.ZipFile(io.BytesIO(content)).testzip()  # torch.load skips the checksums
    except Exception:  # each of zip's compression methods raises an error of its own
        return None
    try:
        return None if bad_part else torch.load(io.BytesIO(content), weights_only=True)
    except (pickle.UnpicklingError, RuntimeError):  # a zip file of something else
        return None


def shapes(weights: dict[str, Tensor]) -> dict[str, torch.Size]:
    """Return the shape of each named tensor."""
    return {name: tensor.shape for name, tensor in weights.items()}


def main() -> None:
    data = Path(__file__).resolve().parent / "data"
    parser = argparse.ArgumentParser(description=f"Ordinal classification of the {NAME} data.")
    parser.add_argument("--seed", type=int, default=1, help="default: 1")
    parser.add_argument("--epochs", type=int, default=EPOCHS, help=f"default: {EPOCHS}")
    parser.add_argument("--train", metavar="FILE", default=data / f"{NAME}_train_ord.txt")
    parser.add_argument("--test", metavar="FILE", default=data / f"{NAME}_test_ord.txt")
    parser.add_argument("--load", action="store_true", help="use the saved model; do not train")
    options = parser.parse_args()
    if options.epochs < 1 or abs(options.seed) >= 2**63:
        raise SystemExit("error: --epochs must be at least 1, and --seed must fit in 64 bits")
    if len(EXAMPLE) != INPUTS:
        raise SystemExit(f"error: EXAMPLE has {len(EXAMPLE)} numbers, but INPUTS is {INPUTS}")
    try:
        run(options)
    except (OSError, ValueError) as error:
        raise SystemExit(f"error: {error}") from None
    except KeyboardInterrupt:
        raise SystemExit(130) from None


if __name__ == "__main__":
    main()
