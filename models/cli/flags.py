"""Turn the flags that several commands share into the library's objects."""

from argparse import Namespace
from pathlib import Path

from ..storage.safe_write import check_output
from ..table.cells.words import match_headings
from ..table.choices import Choices, Missing
from ..table.files.csv_reader import read_csv
from ..table.files.training_file import Roles, TrainingFile, read_training_file
from ..table.order import as_labels
from .summary import summary
from .terminal import say, show
lazy from ..estimator.base import Estimator, ProbabilityEstimator
lazy from ..methods import METHODS


def protect(out: Path | None, *inputs: Path) -> None:
    """Refuse, before any work, to replace an input or a file that the shell has opened for us."""
    if out:
        check_output(out, [*inputs, *Path("/dev/fd").glob("*")])


def missing_from(flags: list[str], names: list[str]) -> Missing:
    """Read each --missing as COLUMN=VALUE if it begins with a column's name, and else as VALUE."""
    missing = Missing()
    for flag in flags:
        for sign in [position for position, character in enumerate(flag) if character == "="]:
            (position,) = match_headings([flag[:sign]], names)
            if position >= 0:
                missing.by_column.setdefault(names[position], []).append(flag[sign + 1 :])
                break
        else:
            missing.everywhere.append(flag)
    return missing


def choices_from(options: Namespace, missing: list) -> Choices:
    """Return how to read the cells."""
    return Choices.of(missing, options.decimal, options.date_order, options.percent)


def check_method(method: str, options: Namespace) -> None:
    """Refuse the flags that only a method with probabilities can follow."""
    if (options.cost or options.range) and not issubclass(METHODS[method], ProbabilityEstimator):
        raise ValueError("--cost and --range need probabilities, which midpoint does not give")


def make_model(method: str, options: Namespace, missing: Missing) -> Estimator:
    """Return an unfitted model with the settings that the flags give."""
    order = as_labels(options.order) if options.order else None
    model = METHODS[method](
        learner=options.learner, order=order, missing=missing.as_setting(), seed=options.seed
    )
    return model.set_params(cost=options.cost) if options.cost else model


def read_for_training(options: Namespace, will_validate: bool) -> tuple[TrainingFile, Missing]:
    """Read a labelled file, and say what was found."""
    has_header = not options.no_header
    show(f"reading {options.file}")
    file = read_csv(
        options.file, options.encoding, has_header, [options.label], options.line_breaks
    )
    missing = missing_from(options.missing, file.names)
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
    choices = choices_from(options, missing.as_setting())
    training = read_training_file(file, roles, choices, show, will_validate)
    say(summary(training))
    return training, missing
