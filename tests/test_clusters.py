"""Rows that belong together count once, and are never split: each safeguard on its own."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

from models import ExtendedBinary
from models.estimator.model import Settings
from models.evaluation.folds import make_folds
from models.evaluation.margins import mean_and_margin
from models.learner.target_encoding import target_encode
from models.table.rows import Rows


def test_the_margin_is_statsmodels_cluster_robust_one(random):
    person = np.arange(30).repeat(10)
    differences = random.normal(size=30)[person] + random.normal(0, 0.3, 300)
    weights = random.uniform(0.5, 2, 300)
    regression = sm.WLS(differences, np.ones(300), weights)
    fit = regression.fit(cov_type="cluster", cov_kwds={"groups": person}, use_t=True)
    mean, margin = mean_and_margin(differences, weights, person)
    assert [mean - margin, mean + margin] == pytest.approx(fit.conf_int()[0], abs=1e-3)


def test_crossed_folds_train_on_no_copy_of_a_test_row(random):
    X = pd.DataFrame({"x": np.tile(random.random(500), 2)})
    y = np.tile(random.integers(3, size=500), 2)
    dataset = Settings.of(ExtendedBinary()).read(X, y)
    dataset.groups = {name: random.integers(40, size=1000) for name in ("student", "lecturer")}
    assert dataset.is_crossed
    for fold in make_folds(dataset, 5, seed=0):
        assert not np.isin(X.x[fold.train], X.x[fold.test]).any()


def test_target_encoding_takes_nothing_from_a_rows_own_cluster(random):
    person = np.arange(100).repeat(6)
    ranks = random.integers(4, size=100)[person]
    _, (means, log_counts) = target_encode(person, 100, Rows(ranks, np.ones(600), person))
    assert np.allclose(means, 0) and np.allclose(log_counts, 0)
