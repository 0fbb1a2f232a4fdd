"""The cross-validate command: test each method on rows that it was not trained on."""

from argparse import Namespace

from ..decisions import Decision
from ..evaluation.metrics import concatenate
from ..table.errors import on_lines
from .flags import check_method, make_model, protect, read_for_training
from .predictions_file import write_predictions
from .summary import summary
from .terminal import say, show
lazy from ..estimator.model import Settings
lazy from ..evaluation.explanation import Explainer
lazy from ..evaluation.report import COVERAGE, make_report


def run(options: Namespace) -> None:
    protect(options.out, options.file)
    names = options.method or ["extended"]
    for name in names:
        check_method(name, options)
    training = read_for_training(options, will_validate=True)
    missing = training.settings.missing
    methods = {name: Settings.of(make_model(name, options, missing)) for name in names}
    explains = options.explain or options.explain_all
    explainer = Explainer(training.dataset, options.seed) if explains else None

    with on_lines(options.file, training.file.line_numbers):
        inspect = explainer.add_fold if explainer else None
        coverage = options.range or COVERAGE
        report = make_report(methods, training, options.folds, coverage, show, inspect)
    if options.out:
        results = concatenate(report.estimate.results)
        decision = Decision(results.predicted, results.probabilities)
        classes = training.dataset.labels.names
        write_predictions(
            options.out, training.file, classes, decision, report.result_of, options.range
        )
    say(f"{report}\n\n{summary(training)}")
    if explainer:
        say("\n" + explainer.explanation().text(options.explain_all))
