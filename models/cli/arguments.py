"""The flags of the three commands."""

import argparse
import codecs
import csv
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

from .. import __version__
from ..decisions import COSTS
from ..table.settings import CHOICES

METHODS = ["extended", "midpoint", "multiclass"]  # methods.py has them too, but imports torch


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
    parser.add_argument("--version", action="version", version=f"ordinal {__version__}")
    parser.set_defaults(range=None, time=None)  # for the commands that lack these flags
    add_command = parser.add_subparsers(dest="command", required=True).add_parser

    train = add_command("train", help="fit a model to a file and save it")
    add_training_flags(train)
    add_file_flags(train)
    train.add_argument("--method", choices=METHODS, default="extended", help="default: extended")
    train.add_argument("--out", type=Path, metavar="MODEL", help="default: models/NAME.ordinal.pt")

    score = add_command("score", help="write a file's rows with their predictions")
    score.add_argument("model", type=Path, metavar="MODEL", help="a file that train saved")
    add_file_flags(score)
    add_range(score)
    add_list(score, "--drop", "COLUMN", "take this column as blank")
    score.add_argument("--out", type=Path, metavar="CSV", help="default: standard output")

    validate = add_command("cross-validate", help="estimate the error on unseen rows")
    add_training_flags(validate)
    add_file_flags(validate)
    add_range(validate)
    add = validate.add_argument
    add("--method", type=method_list, action="extend", help=f"one or more of {','.join(METHODS)}")
    add("--folds", type=at_least(2), default=5, metavar="N", help="default: 5")
    add("--time", metavar="COLUMN", help="always test on later rows than were trained on")
    add("--explain", action="store_true", help="say which columns matter, and what they do")
    add("--explain-all", action="store_true", help="as --explain, for every column")
    add("--out", type=Path, metavar="CSV", help="write each row's out-of-fold prediction")
    return parser


def add_training_flags(command: Parser) -> None:
    """Add the flags that say what to learn, and from what."""
    add = command.add_argument
    add("--label", required=True, metavar="COLUMN", help="the column to predict")
    add(
        "--order",
        type=comma_list,
        metavar="LOW,...,HIGH",
        help="the labels, lowest first; text needs it",
    )
    add_list(command, "--drop", "COLUMN", "do not use this column")
    add_list(command, "--keep", "COLUMN", "use this column, though it looks like an ID")
    add_list(command, "--categorical", "COLUMN", "treat each spelling in this column as a category")
    add_list(command, "--group", "COLUMN", "keep rows that share this value in one fold")
    add(
        "--no-header", action="store_true", help="the file has no header; number its columns from 1"
    )
    add("--learner", choices=["network", "logistic"], default="network", help="default: network")
    add("--seed", type=at_least(0), default=0, help="default: 0")


def add_file_flags(command: Parser) -> None:
    """Add the file, and the flags that every command takes."""
    add = command.add_argument
    add("file", type=Path, metavar="FILE", help="a CSV or similar table")
    add_list(command, "--missing", "[COLUMN=]VALUE", "this value stands for a blank")
    add("--weight", metavar="COLUMN", help="a column of survey weights or counts")
    add("--cost", choices=COSTS, help="choose the median, the likeliest, or the rare classes")
    add("--encoding", type=encoding, default="utf-8", help="default: utf-8")

    answer = command.add_argument_group("answers, if the file leaves a question open").add_argument
    answer("--decimal", choices=CHOICES["decimal"], help="the decimal mark")
    purpose = "the order of day, month and year (repeatable)"
    answer("--date-order", choices=CHOICES["date_order"], action="append", help=purpose)
    purpose = "whether 54%% is written 54 or 0.54 where it has no sign"
    answer("--percent", choices=CHOICES["percent"], help=purpose)
    purpose = "whether a quoted line break stays in its cell or ends the row"
    answer("--line-breaks", choices=["cells", "rows"], help=purpose)


def add_range(command: Parser) -> None:
    """Add the flag for a range of classes."""
    purpose = "give the shortest run of classes with this much probability, such as 0.8"
    command.add_argument("--range", type=share, metavar="SHARE", help=purpose)


def add_list(command: Parser, flag: str, metavar: str, purpose: str) -> None:
    """Add a flag that can be given several times."""
    purpose += " (repeatable)"
    command.add_argument(flag, action="append", default=[], metavar=metavar, help=purpose)
