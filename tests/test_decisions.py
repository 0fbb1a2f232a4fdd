"""Costs and ranges, against trying every choice."""

import itertools

import numpy as np
import pytest
from conftest import problem
from sklearn.metrics import balanced_accuracy_score

from models import ExtendedBinary, Multiclass

X, Y = problem(1500, noise=1.5)
Y = np.where((Y == 3) & (np.arange(1500) % 8 > 0), 2, Y)  # the top class is rare


@pytest.fixture(scope="module", params=[ExtendedBinary, Multiclass])
def model(request):
    return request.param().fit(X, Y)


def test_named_costs(model):
    chances = model.predict_proba(X)
    expected = {
        "absolute": (chances.cumsum(axis=1) < 0.5).sum(axis=1),
        "accuracy": chances.argmax(axis=1),
        "balanced": (chances / np.bincount(Y)).argmax(axis=1),
    }
    default = "absolute" if isinstance(model, ExtendedBinary) else "accuracy"
    assert type(model)().cost == default
    for cost, ranks in expected.items():
        assert np.array_equal(model.set_params(cost=cost).predict(X), ranks)
    assert 3 in expected["balanced"]
    assert 3 not in expected["absolute"]
    assert balanced_accuracy_score(Y, expected["balanced"]) > balanced_accuracy_score(
        Y, expected[default]
    )


def test_a_cost_matrix_has_the_true_class_down(model, random):
    costs = random.random((4, 4)) * (1 - np.eye(4))
    rows = model.predict_proba(X[:100])
    expected = [
        min(range(4), key=lambda c: sum(p[t] * costs[t, c] for t in range(4))) for p in rows
    ]
    assert model.set_params(cost=costs).predict(X[:100]).tolist() == expected


@pytest.mark.parametrize("cost", ["cheap", np.ones((3, 3))])
def test_a_bad_cost_is_refused_by_fit(cost):
    with pytest.raises(ValueError, match="cost"):
        ExtendedBinary(cost=cost).fit(X, Y)


@pytest.mark.parametrize("coverage", [0.3, 0.8, 0.95])
def test_ranges_are_the_shortest_that_hold_enough(model, coverage):
    low, high = model.predict_range(X[:100], coverage)
    for p, ends in zip(model.predict_proba(X[:100]), zip(low, high, strict=True), strict=True):
        runs = itertools.combinations_with_replacement(range(4), 2)
        enough = [
            (b - a, -p[a : b + 1].sum(), a, b) for a, b in runs if p[a : b + 1].sum() >= coverage
        ]
        assert ends == min(enough)[2:]
