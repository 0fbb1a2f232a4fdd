"""Turn the flags that several commands share into the library's objects."""

import re
from argparse import Namespace
from pathlib import Path
from typing import Any

from ..storage.safe_write import check_output
from ..table.cells.words import match_headings
from ..table.files.csv_reader import CsvFile, read_csv
from ..table.files.training_file import Roles, TrainingFile, read_training_file
from ..table.order import as_labels
from ..table.settings import CHOICES, Missing, ReadSettings
from .terminal import show
lazy from ..estimator.base import Estimator, ProbabilityEstimator
lazy from ..methods import METHODS


def protect(out: Path | None, *inputs: Path) -> None:
    """Refuse, before any work, to replace an input or a file that the shell has opened for us."""
    if out:
        check_output(out, [*inputs, *Path("/dev/fd").glob("*")])


def missing_from(flags: list[str], file: CsvFile, names: list[str]) -> Missing:
    """Read each --missing as COLUMN=VALUE if it begins with one of the names, else as VALUE."""
    missing = Missing()
    for flag in flags:
        for sign in [position for position, character in enumerate(flag) if character == "="]:
            (position,) = match_headings([flag[:sign]], names)
            if position >= 0:
                missing.by_column.setdefault(names[position], []).append(flag[sign + 1 :])
                break
        else:
            column, has_sign, _ = flag.partition("=")
            if has_sign and re.search(r"\w", column) and not file.holds(flag):
                file.find([column])  # refuses a misspelled name
            missing.everywhere.append(flag)
    return missing


def settings_from(options: Namespace, missing: Missing) -> dict[str, Any]:
    """Return the estimator's settings that say how to read cells."""
    answers = {name: getattr(options, name) for name in CHOICES}
    return answers | {"missing": missing.as_setting()}


def check_method(method: str, options: Namespace) -> None:
    """Refuse the flags that only a method with probabilities can follow."""
    if (options.cost or options.range) and not issubclass(METHODS[method], ProbabilityEstimator):
        raise ValueError("--cost and --range need probabilities, which midpoint does not give")


def make_model(method: str, options: Namespace, missing: Missing) -> Estimator:
    """Return an unfitted model with the settings that the flags give."""
    order = as_labels(options.order) if options.order else None
    reading = settings_from(options, missing)
    model = METHODS[method](learner=options.learner, order=order, seed=options.seed, **reading)
    return model.set_params(cost=options.cost) if options.cost else model


def read_for_training(options: Namespace, will_validate: bool) -> TrainingFile:
    """Read a labelled file."""
    has_header = not options.no_header
    show(f"reading {options.file}")
    file = read_csv(
        options.file, options.encoding, has_header, [options.label], options.line_breaks
    )
    missing = missing_from(options.missing, file, file.names)
    roles = Roles(
        label=options.label,
        order=options.order,
        weight=options.weight,
        group=options.group,
        time=options.time,
        drop=options.drop,
        keep=options.keep,
        categorical=options.categorical,
    )
    settings = ReadSettings.of(settings_from(options, missing))
    return read_training_file(file, roles, settings, show, will_validate)
