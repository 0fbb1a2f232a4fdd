"""Do cross-validate's margins and drivers say what they claim to?"""

import numpy as np

from models import ExtendedBinary, cross_validate, explain
from models.evaluation.metrics import Predictions
from models.evaluation.validation import guess

from .measure import print_table

RUNS = 100
NEW_ROWS = 20_000  # on which the true gain is measured


def made_up(random, rows, effect, noise_columns):
    X = random.normal(size=(rows, 1 + noise_columns))
    return X, np.digitize(effect * X[:, 0] + random.normal(size=rows), [-0.8, 0, 0.8])


def margin_holds(random, rows, effect):
    """Say whether the margin holds the gain that a model of all the rows has on new ones."""
    X, y = made_up(random, rows, effect, noise_columns=5)
    estimate = cross_validate(ExtendedBinary(), X, y).estimate
    model = ExtendedBinary().fit(X, y)
    new, truth = made_up(random, NEW_ROWS, effect, noise_columns=5)
    ones = np.ones(NEW_ROWS)
    loss = Predictions(truth, ones, model.predict(new), model.predict_proba(new)).loss()
    return abs(guess(model.label_, truth, ones).loss() - loss - estimate.gain) <= estimate.noise


def listed(random, rows, effect):
    """Say whether any of ten noise columns is listed as a driver, and whether the real one is."""
    lines = explain(ExtendedBinary(), *made_up(random, rows, effect, noise_columns=10))
    drivers = {line.column for line in lines if line.worsening > line.noise}
    return bool(drivers - {"0"}), "0" in drivers


def run():
    random = np.random.default_rng(0)
    rows = []
    for size, effect in [(200, 0), (200, 0.5), (1000, 0.25), (1000, 1)]:
        held = sum(margin_holds(random, size, effect) for _ in range(RUNS))
        noise, real = np.sum([listed(random, size, effect) for _ in range(RUNS)], axis=0)
        rows.append([f"{size:,}", str(effect), held, noise, real if effect else "-"])
    header = ["Rows", "Effect", "Margin held the true gain", "Noise listed", "Effect listed"]
    print_table(f"Of {RUNS} runs", header, rows)
