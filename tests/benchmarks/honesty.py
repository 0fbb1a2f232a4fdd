"""Do cross-validate's margins, drivers and second estimates say what they claim to?"""

import numpy as np

from models import ExtendedBinary, explain
from models.estimator.base import read_dataset
from models.evaluation.folds import make_folds
from models.evaluation.metrics import Predictions, concatenate
from models.evaluation.newcomers import try_newcomers
from models.evaluation.suspects import find_suspects
from models.evaluation.validation import cross_validate, guess
from models.table.progress import silent

from . import tables
from .measure import print_table, timed

RUNS = 100
NEW_ROWS = 20_000  # on which the true gain is measured


def made_up(random, rows, effect, noise_columns):
    X = random.normal(size=(rows, 1 + noise_columns))
    return X, np.digitize(effect * X[:, 0] + random.normal(size=rows), [-0.8, 0, 0.8])


def five_folds(X, y):
    dataset = read_dataset(ExtendedBinary(), X, y, None, None)
    return dataset, cross_validate(ExtendedBinary(), dataset, make_folds(dataset, 5, 0), silent)


def margin_holds(random, rows, effect):
    """Say whether the margin holds the gain that a model of all the rows has on new ones."""
    X, y = made_up(random, rows, effect, noise_columns=5)
    gain, margin = five_folds(X, y)[1].gain()
    model = ExtendedBinary().fit(X, y)
    new, truth = made_up(random, NEW_ROWS, effect, noise_columns=5)
    ones = np.ones(NEW_ROWS)
    loss = Predictions(truth, ones, model.predict(new), model.predict_proba(new)).loss()
    return abs(guess(model, truth, ones).loss() - loss - gain) <= margin


def listed(random, rows, effect):
    """Say whether any of ten noise columns is listed as a driver, and whether the real one is."""
    lines = explain(ExtendedBinary(), *made_up(random, rows, effect, noise_columns=10))
    drivers = {line.column for line in lines if line.worsening > line.noise}
    return bool(drivers - {"0"}), "0" in drivers


def simulations():
    random = np.random.default_rng(0)
    rows = []
    for size, effect in [(200, 0), (200, 0.5), (1000, 0.25), (1000, 1)]:
        held = sum(margin_holds(random, size, effect) for _ in range(RUNS))
        noise, real = np.sum([listed(random, size, effect) for _ in range(RUNS)], axis=0)
        rows.append([f"{size:,}", str(effect), held, noise, real if effect else "-"])
    header = ["Rows", "Effect", "Margin held the true gain", "Noise listed", "Effect listed"]
    print_table(f"Of {RUNS} runs", header, rows)


def second_estimates():
    rows = []
    for name, X, y in tables.suite("field") + tables.suite("unseen"):
        (dataset, first), first_seconds = timed(five_folds, X, y)
        found, seconds = timed(try_newcomers, ExtendedBinary(), dataset, first, silent)
        suspects = ", ".join(suspect.name for suspect in find_suspects(dataset))
        same, new = (concatenate(estimate.results).loss() for estimate in (first, found.estimate))
        scores = f"{same:.3f} / {new:.3f}" if found.names else ""
        rows.append(
            [name, suspects, ", ".join(found.names), scores, f"{seconds / first_seconds:.0%}"]
        )
    header = ["Table", "Suspects", "Reported", "Score, same / new", "Added time"]
    print_table("Second estimates", header, rows)


def run():
    second_estimates()
    simulations()
