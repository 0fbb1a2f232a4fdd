"""The train command: fit one method to a whole file, and save it."""

from argparse import Namespace
from pathlib import Path

from ..evaluation.layout import paragraph
from ..table.errors import on_lines
from .flags import check_method, make_model, protect, read_for_training
from .summary import summary
from .terminal import say, show
lazy from ..estimator.model import Settings
lazy from ..evaluation.doubts import label_doubts
lazy from ..evaluation.wording import doubts_text, held_out_together
lazy from ..storage.model_file import save


def run(options: Namespace) -> None:
    # The suffix keeps a file called boston.csv from replacing that demo's model.
    path = options.out or Path("models", f"{options.file.stem}.ordinal.pt")
    protect(path, options.file)
    check_method(options.method, options)
    training = read_for_training(options, will_validate=False)
    say(summary(training))
    dataset, line_numbers = training.dataset, training.file.line_numbers
    for name, grouping in dataset.cluster_groups.items():
        say(paragraph(f"{held_out_together(name, grouping)} when training checks its progress"))
    if doubts := label_doubts(dataset):
        say(doubts_text(doubts, training, options.method))
    estimator = make_model(options.method, options, training.settings.missing)
    del training  # the file's text is no longer needed, and takes much memory
    with on_lines(options.file, line_numbers):
        model = Settings.of(estimator).fit(dataset, show)
    estimator.learner_, estimator.label_ = model.learner, model.label
    save(estimator, path)
    say(f"Saved {path} ({options.method}, {options.learner})")
