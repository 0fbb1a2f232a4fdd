"""The built-in learner on the kinds of table that can defeat a network."""

import numpy as np
import pandas as pd
import pytest
from conftest import problem
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

from models import ExtendedBinary, Multiclass


def fifths(score):
    return pd.qcut(score, 5, labels=False)


def error(model, X, y, rows):
    """Fit to the first rows, and return the mean miss on the rest."""
    return np.abs(model.fit(X[:rows], y[:rows]).predict(X[rows:]) - y[rows:]).mean()


def test_logistic_learner_agrees_with_scikit_learn():
    (X, y), new = problem(rows=3000, noise=1), problem(seed=1)[0]
    for ours, reference in [
        (ExtendedBinary(learner="logistic"), ExtendedBinary(LogisticRegression())),
        (Multiclass(learner="logistic"), LogisticRegression()),
    ]:
        chances = [model.fit(X, y).predict_proba(new) for model in (ours, reference)]
        assert np.abs(chances[0] - chances[1]).mean() < 0.02


def test_awkward_predictors_do_not_wreck_training():
    X, y = problem(600)
    columns = [1.7e12 + X[:, 0], np.exp(5 * X[:, 1]), 1e200 * X[:, 2], 3 + 0 * y, np.nan * y]
    columns[0][::50] = np.nan
    with pytest.warns(UserWarning, match="left out|far outside"):
        assert error(ExtendedBinary(), np.column_stack(columns), y, 300) < 0.3


def test_many_rows_learn_an_interaction(random):
    X = random.uniform(-1, 1, size=(54_000, 4))
    assert error(ExtendedBinary(), X, np.digitize(X[:, 0] * X[:, 1], [-0.2, 0, 0.2]), 52_000) < 0.05


def test_sharp_cuts_are_found(random):
    X = random.uniform(size=(5000, 10))
    y = (X[:, :4] > [0.07, 0.41, 0.58, 0.9]).sum(axis=1)
    assert error(ExtendedBinary(), X, y, 2000) < 0.015


def test_a_code_in_most_rows_does_not_erase_its_column(random):
    days = np.where(random.random(4000) < 0.9, 999, random.integers(0, 30, 4000))
    X, y = (
        np.column_stack([days, random.normal(size=4000)]),
        np.where(days == 999, 2, days // 3 % 5),
    )
    assert error(ExtendedBinary(), X, y, 3000) < 0.01


def test_more_columns_than_rows(random):
    X = random.normal(size=(800, 1000))
    assert (
        error(ExtendedBinary(), X, fifths(X[:, :3].sum(axis=1) + random.normal(size=800)), 300)
        < 0.7
    )


def test_useless_columns_are_switched_off(random):
    X = random.normal(size=(2500, 60))
    assert error(ExtendedBinary(), X, fifths(X[:, 0] * X[:, 1] + np.abs(X[:, 2])), 1500) < 0.17


@pytest.mark.parametrize("rows", [19, 30])
def test_few_random_labels_give_the_class_frequencies(random, rows):
    tops = []
    for seed in range(30):  # one fit's figure varies by 0.06
        X, y = random.normal(size=(rows + 100, 5)), random.permutation(rows) % 5
        model = ExtendedBinary(seed=seed).fit(X[:rows], y)
        tops.append(model.predict_proba(X[rows:]).max(axis=1).mean())
    assert np.mean(tops) < 0.27


def test_few_rows_with_a_linear_truth_match_a_linear_model(random):
    gaps = []
    for _ in range(6):
        X = random.normal(size=(1100, 10))
        y = fifths(X @ random.normal(size=10) / 2 + random.normal(size=1100))
        gaps.append(
            error(ExtendedBinary(), X, y, 100)
            - error(ExtendedBinary(LogisticRegression()), X, y, 100)
        )
    assert np.mean(gaps) < 0.015


def test_copied_rows_do_not_defeat_early_stopping(random):
    X, y = random.normal(size=(800, 10)), random.integers(5, size=800)
    model = ExtendedBinary().fit(X[:300].repeat(3, axis=0), y[:300].repeat(3))
    assert log_loss(y[300:], model.predict_proba(X[300:])) < 1.65


def test_groups_reach_early_stopping(random):
    person = np.arange(60).repeat(10)
    X = random.normal(size=(60, 5))[person] + 0.01 * random.normal(size=(600, 5))
    y, new = random.integers(5, size=60)[person], random.normal(size=(200, 5))
    assert ExtendedBinary().fit(X, y, groups=person).predict_proba(new).max(axis=1).mean() < 0.4
    assert ExtendedBinary().fit(X, y).predict_proba(new).max(axis=1).mean() > 0.5


def test_a_rare_class_that_one_flag_marks(random):
    X = np.column_stack([random.normal(size=(1000, 9)), np.arange(1000) % 100 == 0])
    X[500:, -1] = 1
    y = np.where(X[:, -1], 3, np.digitize(X[:, 0] + 0.6 * random.normal(size=1000), [-0.5, 0.5]))
    assert ExtendedBinary().fit(X[:500], y[:500]).score(X[500:], y[500:]) > 0.9


def test_being_blank_is_information(random):
    y = random.integers(2, size=400)
    X = np.where(y, np.nan, random.normal(size=400))[:, None]
    assert error(ExtendedBinary(learner="logistic"), X, y, 200) == 0


@pytest.mark.parametrize("classifier", [None, LogisticRegression()], ids=repr)
def test_weights_agree_with_scikit_learn(classifier):
    X, y = problem(2000, noise=1.5)
    y, weights = y > 1, np.where(y > 1, 4.5, 0.5)
    reference = LogisticRegression().fit(X, y, weights).predict_proba(X)
    ours = ExtendedBinary(classifier).fit(X, y, sample_weight=weights).predict_proba(X)
    assert np.abs(ours - reference).mean() < 0.03


def test_only_the_weights_proportions_count_and_zero_leaves_a_row_out(random):
    (X, y), weights = problem(), random.integers(0, 4, 300)
    kept = weights > 0
    first = ExtendedBinary().fit(X, y, weights)
    second = ExtendedBinary().fit(X[kept], y[kept], 1024 * weights[kept])
    assert np.array_equal(first.predict_proba(X), second.predict_proba(X))


def ramp_count(model):
    return len(model.learner_.features.ramps)


def test_a_sharp_label_gets_finer_ramps_and_gains_by_them(random):
    X = np.column_stack([random.integers(40, size=2500), random.normal(size=2500)])
    y = (random.integers(3, size=40)[X[:, 0].astype(int)] + (X[:, 1] > 0)).clip(0, 3)
    assert error(ExtendedBinary(), X, y, 1000) < 0.03


def test_a_noisy_label_gets_no_finer_ramps():
    assert ramp_count(ExtendedBinary().fit(*problem(1000, noise=1.5))) < 40


def test_in_a_wide_table_only_the_telling_columns_get_ramps(random):
    X = random.normal(size=(500, 300))
    model = ExtendedBinary().fit(X, fifths(X[:, 7] + random.normal(size=500)))
    assert 0 < ramp_count(model) < 400  # six for every column would be 1,800
