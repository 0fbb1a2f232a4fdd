"""Costs and ranges, against trying every choice."""

import itertools

import numpy as np
import pandas as pd
import pytest
from conftest import problem
from sklearn.metrics import balanced_accuracy_score

from models import ExtendedBinary, Multiclass, load, save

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


def test_balanced_costs_follow_the_weights():
    weights = np.where(Y == 0, 7.5, 1)
    model = ExtendedBinary(cost="balanced").fit(X, Y, weights)
    expected = (model.predict_proba(X) / np.bincount(Y, weights)).argmax(axis=1)
    assert np.array_equal(model.predict(X), expected)


WORDS = ["low", "medium", "high", "top"]
COSTS = pd.DataFrame([[0, 1, 2, 3], [9, 0, 1, 2], [20, 9, 0, 1], [90, 20, 9, 0]], WORDS, WORDS)


@pytest.fixture(scope="module")
def worded():
    return ExtendedBinary(order=WORDS).fit(X, np.array(WORDS)[Y])


@pytest.mark.parametrize(
    "costs",
    [COSTS.sort_index(), COSTS.sort_index(axis=1), pd.DataFrame(COSTS.to_numpy())],
    ids=["rows sorted", "columns sorted", "unlabelled"],
)
def test_a_cost_frame_is_read_by_its_labels(worded, costs, tmp_path):
    expected = worded.set_params(cost=COSTS.to_numpy()).predict(X)
    save(worded.set_params(cost=costs), tmp_path / "m.pt")
    assert np.array_equal(worded.predict(X), expected)
    assert np.array_equal(load(tmp_path / "m.pt").predict(X), expected)


@pytest.mark.parametrize(
    "costs",
    [COSTS.rename(index={"top": "best"}), COSTS.sort_index(axis=1).reset_index(drop=True)],
    ids=["another class", "rows in doubt"],
)
def test_a_cost_frame_with_other_labels_is_refused(worded, costs):
    with pytest.raises(ValueError, match="cost frame"):
        worded.set_params(cost=costs).predict(X)
