"""The command line: `python -m models` in a clone, or `ordinal` once installed."""

import argparse
import codecs
import csv
import gc
import io
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

from . import progress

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


def make_parser() -> Parser:
    """Describe the three commands."""
    program = "python -m models" if __package__ == "models" else "ordinal"
    parser = Parser(prog=program, description="Predict an ordered label from a CSV file.")
    add_command = parser.add_subparsers(dest="command", required=True).add_parser
    train = add_command("train", help="fit a model to a file and save it")
    score = add_command("score", help="write a file's rows with their predictions")
    validate = add_command("cross-validate", help="estimate the error on unseen rows")

    score.add_argument("model", type=Path, metavar="MODEL", help="a file that train saved")
    for command in (train, score, validate):
        command.add_argument("file", type=Path, metavar="FILE", help="a CSV or similar table")
        command.add_argument("--encoding", type=encoding, default="utf-8", help="default: utf-8")
    for command in (train, validate):
        add = command.add_argument
        add("--label", required=True, metavar="COLUMN", help="the column to predict")
        add("--order", type=comma_list, metavar="LOW,...,HIGH", help="needed for text labels")
        for flag, purpose in {
            "--drop": "do not use this column",
            "--keep": "use this column, though it looks like an ID",
            "--categorical": "treat this column's numbers as categories",
        }.items():
            add(flag, action="append", default=[], metavar="COLUMN", help=f"{purpose} (repeatable)")
        add("--no-header", action="store_true", help="columns are then numbered from 1")
        add(
            "--learner", choices=["network", "logistic"], default="network", help="default: network"
        )
        add("--seed", type=at_least(0), default=0, help="default: 0")
    train.add_argument("--method", choices=METHODS, default="extended", help="default: extended")
    train.add_argument("--out", type=Path, metavar="MODEL", help="default: models/NAME.ordinal.pt")
    score.add_argument("--out", type=Path, metavar="CSV", help="default: standard output")
    validate.add_argument("--folds", type=at_least(2), default=5, metavar="N", help="default: 5")
    validate.add_argument(
        "--method", type=method_list, action="extend", help=f"one or more of {','.join(METHODS)}"
    )
    return parser


def main() -> None:
    """Run one command. Whatever goes wrong with the input ends it with one line."""
    options = make_parser().parse_args()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    try:
        from . import commands  # only now, since importing torch takes a second

        gc.freeze()  # for speed: the garbage collector need not search torch's modules
        with progress.stage(options.command):
            getattr(commands, options.command.replace("-", "_"))(options)
        sys.stdout.flush()
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:  # the reader has gone, as `head` does; let Python exit quietly
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)
    except OSError as error:
        place = error.filename or getattr(options, "out", None) or "standard output"
        sys.exit(f"error: {place}: {error.strerror}")
    except ValueError as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
