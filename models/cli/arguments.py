"""The flags of the three commands."""

import argparse
import codecs
import csv
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

METHODS = ["extended", "midpoint", "multiclass"]


class Parser(argparse.ArgumentParser):
    """A parser whose errors take one line."""

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"error: {message} (see {self.prog} --help)\n")


def at_least(lowest: int) -> Callable[[str], int]:
    """Make an argument type for whole numbers."""

    def whole_number(text: str) -> int:
        if not (text.isdecimal() and lowest <= int(text) < 2**63):
            raise argparse.ArgumentTypeError(f"need a whole number from {lowest}, not {text!r}")
        return int(text)

    return whole_number


def comma_list(text: str) -> list[str]:
    """Split on commas; double quotes protect a comma inside an item."""
    return next(csv.reader([text.replace("\n", " ")], skipinitialspace=True))


def method_list(text: str) -> list[str]:
    """Read one method, or several with commas between."""
    if not text or not set(comma_list(text)) <= set(METHODS):
        raise argparse.ArgumentTypeError(f"choose from {', '.join(METHODS)}, not {text!r}")
    return comma_list(text)


def encoding(name: str) -> str:
    """Check an encoding's name. UTF-8 may start with a byte-order mark."""
    try:
        "".encode(name)
        return "utf-8-sig" if codecs.lookup(name).name == "utf-8" else name
    except LookupError:
        raise argparse.ArgumentTypeError(f"unknown encoding {name!r}") from None


def share(text: str) -> float:
    """Read a probability."""
    if not 0 < float(text) <= 1:
        raise argparse.ArgumentTypeError(f"need a share such as 0.8, not {text!r}")
    return float(text)


def make_parser() -> Parser:
    """Describe the three commands."""
    program = "python -m models" if __package__ == "models.cli" else "ordinal"
    parser = Parser(prog=program, description="Predict an ordered label from a CSV file.")
    add_command = parser.add_subparsers(dest="command", required=True).add_parser
    train = add_command("train", help="fit a model to a file and save it")
    score = add_command("score", help="write a file's rows with their predictions")
    validate = add_command("cross-validate", help="estimate the error on unseen rows")

    score.add_argument("model", type=Path, metavar="MODEL", help="a file that train saved")
    for command in (train, validate):
        add = command.add_argument
        add("--label", required=True, metavar="COLUMN", help="the column to predict")
        add("--order", type=comma_list, metavar="LOW,...,HIGH", help="needed for text labels")
        for flag, purpose in {
            "--drop": "do not use this column",
            "--keep": "use this column, though it looks like an ID",
            "--categorical": "take this column's cells as categories, as written",
        }.items():
            add(flag, action="append", default=[], metavar="COLUMN", help=f"{purpose} (repeatable)")
        add("--group", metavar="COLUMN", help="hold out together the rows that share a value")
        add("--no-header", action="store_true", help="columns are then numbered from 1")
        learners = ["network", "logistic"]
        add("--learner", choices=learners, default="network", help="default: network")
        add("--seed", type=at_least(0), default=0, help="default: 0")
    for command in (train, score, validate):
        add = command.add_argument
        add("file", type=Path, metavar="FILE", help="a CSV or similar table")
        purpose = "this value stands for a blank (repeatable)"
        add("--missing", action="append", default=[], metavar="VALUE", help=purpose)
        add("--weight", metavar="COLUMN", help="survey weights, or counts")
        costs = ["absolute", "accuracy", "balanced"]
        add("--cost", choices=costs, help="what the choice of class aims for")
        add("--encoding", type=encoding, default="utf-8", help="default: utf-8")
    for command in (score, validate):
        purpose = "give the shortest run of classes with this much probability, such as 0.8"
        command.add_argument("--range", type=share, metavar="SHARE", help=purpose)

    train.add_argument("--method", choices=METHODS, default="extended", help="default: extended")
    train.add_argument("--out", type=Path, metavar="MODEL", help="default: models/NAME.ordinal.pt")
    score.add_argument("--out", type=Path, metavar="CSV", help="default: standard output")
    add = validate.add_argument
    add("--method", type=method_list, action="extend", help=f"one or more of {','.join(METHODS)}")
    add("--folds", type=at_least(2), default=5, metavar="N", help="default: 5")
    add("--time", metavar="COLUMN", help="always test on later rows than were trained on")
    add("--explain", action="store_true", help="rank the columns by how much they matter")
    add("--out", type=Path, metavar="CSV", help="write each row's out-of-fold prediction")
    return parser
