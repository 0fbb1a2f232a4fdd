"""The train command: fit one method to a whole file, and save it."""

from argparse import Namespace
from pathlib import Path

from ..table.errors import on_lines
from .flags import check_method, make_model, protect, read_for_training
from .summary import grouping_notes
from .terminal import say, show
lazy from ..estimator.model import Settings
lazy from ..storage.model_file import save


def run(options: Namespace) -> None:
    # The suffix keeps a file called boston.csv from replacing that demo's model.
    path = options.out or Path("models", f"{options.file.stem}.ordinal.pt")
    protect(path, options.file)
    check_method(options.method, options)
    training, missing = read_for_training(options, will_validate=False)
    dataset, line_numbers = training.dataset, training.file.line_numbers
    del training  # the file's text is no longer needed, and takes much memory
    for note in grouping_notes(dataset.cluster_groups):
        say(f"{note} when training checks its progress")
    estimator = make_model(options.method, options, missing)
    with on_lines(options.file, line_numbers):
        model = Settings.of(estimator).fit(dataset, show)
    estimator.learner_, estimator.label_ = model.learner, model.label
    save(estimator, path)
    say(f"Saved {path} ({options.method}, {options.learner})")
