"""Extended binary classification: predict an ordered label with one yes/no classifier.

With k ordered classes, ask k-1 questions about a row: "is its class above 0?", "above 1?" and so
on. Copy the row once per question, add a few inputs that say which question it is, and train one
binary classifier on all the copies. To predict, ask every question and count the yeses.

                  above low?    above medium?    above high?
    low               no             no              no
    medium            yes            no              no
    high              yes            yes             no
    very high         yes            yes             yes

Missing by two classes takes two wrong answers, which is how the order enters the loss. Unlike the
scripts' midpoints, this assumes nothing about the gaps between classes, and gives probabilities.

The method is Li and Lin's (2006), as Azure ML Studio's "Ordinal Regression" page describes it. The
doctests follow that page's example: the third class of five, which is 2 when counting from 0.
Run it:  python -m models.extended_binary
"""

import argparse
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.utils.data import DataLoader, TensorDataset

# ---- The idea ----


def extend_rows(inputs: Tensor, k: int) -> Tensor:
    """Copy each row k-1 times, and add a row of the identity matrix to say which question it is.

    >>> extend_rows(torch.tensor([[7.0]]), k=5)
    tensor([[7., 1., 0., 0., 0.],
            [7., 0., 1., 0., 0.],
            [7., 0., 0., 1., 0.],
            [7., 0., 0., 0., 1.]])
    """
    copies = inputs.repeat_interleave(k - 1, dim=0)  # (rows * (k-1), columns)
    identity = torch.eye(k - 1, dtype=inputs.dtype, device=inputs.device)
    questions = identity.repeat(len(inputs), 1)  # (rows * (k-1), k-1)
    return torch.cat([copies, questions], dim=1)


def extend_labels(labels: Tensor, k: int) -> Tensor:
    """Give each extended row its right answer: +1 for yes, and -1 for no.

    >>> extend_labels(torch.tensor([2]), k=5)
    tensor([ 1,  1, -1, -1])
    """
    questions = torch.arange(k - 1, device=labels.device)
    is_above = labels.unsqueeze(1) > questions  # (rows, k-1)
    return torch.where(is_above, 1, -1).flatten()


def count_yeses(chances: Tensor) -> Tensor:
    """Turn each row's chances of a yes, (rows, k-1), into its class.

    >>> count_yeses(torch.tensor([[0.9, 0.7, 0.2, 0.1]]))
    tensor([2])
    """
    return (chances > 0.5).sum(dim=1)


def class_probabilities(chances: Tensor) -> Tensor:
    """Return (rows, k) probabilities. P(class 2) is P(above 1) - P(above 2), and so on.

    >>> class_probabilities(torch.tensor([[0.9, 0.7, 0.2, 0.1]]))
    tensor([[0.1000, 0.2000, 0.5000, 0.1000, 0.1000]])
    """
    # Nothing forces the chances to fall from one question to the next. Sorting them keeps the
    # number of yeses, and leaves no difference negative.
    above = chances.sort(dim=1, descending=True).values
    always = above.new_ones(len(above), 1)  # every row is at least class 0,
    never = above.new_zeros(len(above), 1)  # and none is above the top class
    return torch.cat([always, above], dim=1) - torch.cat([above, never], dim=1)


# ---- Settings: the data, the layers and the number of steps are house_price_ord.py's ----

DATA = Path(__file__).resolve().parent.parent / "data"
CLASS_NAMES = ["low", "medium", "high", "very high"]
INPUTS = 8
LABEL_COLUMN = 5  # columns count from 0
EXAMPLE = [-1, 0.23, 0, 0, 1, 0, 1, 0]
EXAMPLE_IN_WORDS = "no air conditioning, 2,300 square feet, colonial, Kennedy school"
HIDDEN = 10
BATCH_SIZE = 30  # extended rows: as many as 10 houses make
LEARNING_RATE = 0.01
EPOCHS = 500

# ---- Data, classifier and training ----


def read_houses(part: str) -> tuple[Tensor, Tensor]:
    """Return the inputs, (rows, INPUTS), and the labels, (rows,), of "train" or "test"."""
    table = np.loadtxt(DATA / f"houses_{part}_ord.txt", dtype=np.float32)
    inputs = np.delete(table, LABEL_COLUMN, axis=1)
    labels = table[:, LABEL_COLUMN]
    return torch.tensor(inputs), torch.tensor(labels).long()


def make_classifier(columns: int) -> nn.Module:
    """An ordinary binary classifier. Its one output is a logit: above 0 means yes."""
    return nn.Sequential(
        nn.Linear(columns, HIDDEN),
        nn.Tanh(),
        nn.Linear(HIDDEN, HIDDEN),
        nn.Tanh(),
        nn.Linear(HIDDEN, 1),
    )


def train(classifier: nn.Module, rows: Tensor, answers: Tensor, epochs: int) -> None:
    """Ordinary binary classification. The order is all in the extended rows and their answers."""
    is_yes = (answers > 0).float().unsqueeze(1)  # (rows, 1), like the output
    loader = DataLoader(TensorDataset(rows, is_yes), batch_size=BATCH_SIZE, shuffle=True)
    optimizer = torch.optim.Adam(classifier.parameters(), lr=LEARNING_RATE, fused=True)
    report_every = max(1, epochs // 5)  # a few lines of progress, however long the run
    classifier.train()
    for epoch in range(1, epochs + 1):
        total_loss = 0.0
        for inputs, targets in loader:
            optimizer.zero_grad()
            loss = nn.functional.binary_cross_entropy_with_logits(classifier(inputs), targets)
            loss.backward()
            optimizer.step()
            total_loss += loss.item() * len(inputs)
        if epoch in (1, epochs) or epoch % report_every == 0:
            print(f"  epoch {epoch:4}   mean loss {total_loss / len(rows):.5f}")


# ---- Evaluation ----


@torch.no_grad()
def ask(classifier: nn.Module, inputs: Tensor, k: int) -> Tensor:
    """Ask every question about every row, and return the chances of a yes, (rows, k-1)."""
    classifier.eval()
    logits = classifier(extend_rows(inputs, k))  # (rows * (k-1), 1)
    return logits.sigmoid().view(len(inputs), k - 1)


def print_scores(title: str, predicted: Tensor, labels: Tensor) -> None:
    """Print how often the classes are right and, as they have an order, how far they miss."""
    right = int((predicted == labels).sum())
    share = right / len(labels)
    miss = (predicted - labels).abs().float().mean()
    print(f"{title:22} mean error {miss:.3f} classes, accuracy {share:.4f} ({right}/{len(labels)})")


def print_example(classifier: nn.Module, k: int) -> None:
    """Follow one house from its extended rows, through their answers, to its class."""
    house = torch.tensor([EXAMPLE])  # (1, INPUTS)
    rows = extend_rows(house, k).tolist()
    chances = ask(classifier, house, k)
    print(f"\nPrediction for {EXAMPLE_IN_WORDS}")
    print(f"  {'extended row':30}{'question':16}chance of a yes")
    for row, name, chance in zip(rows, CLASS_NAMES[:-1], chances[0].tolist(), strict=True):
        cells = " ".join(f"{cell:.2g}" for cell in row)
        question = f"above {name}?"
        print(f"  {cells:30}{question:16}{chance:.4f}")

    label = int(count_yeses(chances))
    print(f'  {label} yeses -> class {label} -> "{CLASS_NAMES[label]}"')
    probabilities = zip(CLASS_NAMES, class_probabilities(chances)[0].tolist(), strict=True)
    print("  " + ", ".join(f"P({name}) {chance:.3f}" for name, chance in probabilities))


# ---- The demo ----


def run(seed: int, epochs: int) -> None:
    """Train one classifier on the extended rows, evaluate it, and make one prediction."""
    torch.manual_seed(seed)
    torch.set_num_threads(1)  # layers this small are quicker on one core
    k = len(CLASS_NAMES)
    train_inputs, train_labels = read_houses("train")
    test_inputs, test_labels = read_houses("test")
    print(f"houses: {len(train_labels)} training rows, {len(test_labels)} test rows, {k} classes")

    rows = extend_rows(train_inputs, k)
    answers = extend_labels(train_labels, k)
    classifier = make_classifier(columns=INPUTS + k - 1)  # a house, and which question it is
    print(f"Training one yes/no classifier on {len(rows)} extended rows with seed {seed}")
    train(classifier, rows, answers, epochs)

    train_predicted = count_yeses(ask(classifier, train_inputs, k))
    test_predicted = count_yeses(ask(classifier, test_inputs, k))
    guess = train_labels.median()  # of all constant guesses, it has the least mean error
    print()
    print_scores("training rows", train_predicted, train_labels)
    print_scores("test rows", test_predicted, test_labels)
    print_scores(f'test, always "{CLASS_NAMES[guess]}"', guess, test_labels)
    print_example(classifier, k)


def main() -> None:
    parser = argparse.ArgumentParser(description="Extended binary classification of the houses.")
    parser.add_argument("--seed", type=int, default=1, help="default: 1")
    parser.add_argument("--epochs", type=int, default=EPOCHS, help=f"default: {EPOCHS}")
    options = parser.parse_args()
    if options.epochs < 1 or abs(options.seed) >= 2**63:
        raise SystemExit("error: --epochs must be at least 1, and --seed must fit in 64 bits")
    try:
        run(options.seed, options.epochs)
    except FileNotFoundError as error:
        raise SystemExit(f"error: {error} Set DATA to the folder that holds the houses") from None


if __name__ == "__main__":
    main()
