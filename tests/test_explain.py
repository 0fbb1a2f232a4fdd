"""Explanations, against scikit-learn, statsmodels and tables whose truth is known."""

import re

import numpy as np
import pandas as pd
import pytest
from conftest import LOGISTIC, problem
from sklearn.inspection import permutation_importance
from statsmodels.miscmodels.ordinal_model import OrderedModel

from models import ExtendedBinary, Midpoint, Multiclass, explain
from models.estimator.model import Settings
from models.learner.what_if import WhatIf
from models.table.types.base import take


@pytest.fixture(scope="module")
def shops():
    X, y = problem(noise=0.8)
    shop = np.random.default_rng(0).choice(["a", "b", "c"], 300)
    frame = pd.DataFrame(X.round(5), columns=["x", "z", "useless"]).assign(shop=shop)
    return frame, (y + (shop == "a") - (shop == "c")).clip(0, 3)


@pytest.fixture(scope="module")
def lines(shops):
    return {line.column: line for line in explain(ExtendedBinary(), *shops)}


def drivers(explanation):
    return [line.column for line in explanation if line.worsening > line.noise]


def test_the_command_prints_what_python_gives(shops, validate):
    X, y = shops
    said = validate(X.assign(grade=y), "--explain").out
    assert said.endswith(f"{explain(ExtendedBinary(), X, y)}\n")
    assert "Do not clearly improve the predictions: useless\n" in said
    assert re.search(r"(?m)^x +\S+ \+- \S+ #", said)


def test_directions(lines, shops):
    assert lines["x"].shift > 1 > -1 > lines["z"].shift
    assert float(lines["x"].higher) == pytest.approx(shops[0].x.quantile(0.9), abs=0.05)
    assert (lines["shop"].lower, lines["shop"].higher) == ("c", "a")


def test_worsenings_agree_with_scikit_learn(lines, shops):
    def scorer(model, X, y):
        return -np.square(model.predict_proba(X).cumsum(1) - np.eye(4)[y].cumsum(1)).sum(1).mean()

    X, y = shops
    model = ExtendedBinary().fit(X[:200], y[:200])
    reference = permutation_importance(model, X[200:], y[200:], scoring=scorer, random_state=0)
    assert [lines[name].worsening for name in X] == pytest.approx(
        reference.importances_mean, abs=0.1
    )


def test_shares_agree_with_statsmodels_where_proportional_odds_holds(random):
    X = pd.DataFrame({"age": random.normal(size=3000), "land": random.choice(list("ABCD"), 3000)})
    effects = X.land.map({"A": 0, "B": 1.5, "C": -1, "D": 0.5})
    y = np.digitize(X.age + effects + random.logistic(size=3000), [-0.5, 1.5])

    def design(frame):
        return np.column_stack([frame.age, *(frame.land == land for land in "BCD")]).astype(float)

    reference = OrderedModel(y, design(X), distr="logit").fit(method="bfgs", disp=False)
    shares = explain(ExtendedBinary(), X, y).shares
    assert set(shares["land"]) == set("ABCD")
    for column, to_value in [("land", str), ("age", float)]:
        for value, by_class in shares[column].items():
            expected = reference.predict(design(X.assign(**{column: to_value(value)}))).mean(axis=0)
            assert list(by_class.values()) == pytest.approx(expected, abs=0.025)


@pytest.mark.parametrize("method", [ExtendedBinary, Midpoint, Multiclass])
def test_redoing_one_column_gives_what_redoing_them_all_does(method, random):
    X = pd.DataFrame(
        {
            "x": np.where(random.random(400) < 0.1, np.nan, random.normal(size=400)),
            "day": pd.Timestamp("2020-01-01")
            + pd.to_timedelta(random.integers(900, size=400), "D"),
            "shop": np.char.add("s", random.integers(60, size=400).astype(str)),
            "rating": random.choice(["1", "2", "3", "unsure"], 400),
            "tools": random.choice(["Go;R", "R;Go", "R", "Go"], 400),
        }
    )
    settings = Settings.of(method())
    dataset = settings.read(X, (X.x > 0) * 1 + (X.tools == "R"))
    model = settings.fit(dataset)
    learner, task = model.learner, model.task
    what_if = WhatIf(learner, task, dataset.columns)
    donors = take(dataset.columns, random.permutation(400))
    for name in X:
        expected = learner.outputs(dataset.columns | {name: donors[name]}, task)
        assert np.allclose(what_if.replaced(name, what_if.expand(donors)), expected)


def test_noise_is_seldom_listed_and_a_real_effect_is(random):
    false_leads = 0
    for _ in range(20):
        X = random.normal(size=(300, 11))
        y = np.digitize(X[:, 0] + random.normal(size=300), [-0.5, 0.5])
        found = drivers(explain(ExtendedBinary(learner="logistic"), X, y))
        assert "0" in found
        false_leads += len(found) > 1
    assert false_leads <= 2


def test_a_column_that_is_constant_within_a_group_is_found(random):
    site = np.arange(5).repeat(60)
    X = pd.DataFrame({"altitude": 400 * site, "x": random.normal(size=300)})
    y = np.digitize(site + random.normal(0, 0.5, 300), [1, 2, 3])
    assert drivers(explain(ExtendedBinary(), X, y, groups=site)) == ["altitude"]


def test_blanks_are_tried(random):
    is_blank = random.random(300) < 0.3
    X = pd.DataFrame({"income": np.where(is_blank, np.nan, random.normal(50, 9, 300))})
    explanation = explain(ExtendedBinary(), X, np.where(is_blank, 2, random.integers(2, size=300)))
    assert explanation.shares["income"]["(blank)"][2] > 0.9
    assert explanation[0].higher == "(blank)"


def test_times_of_day_are_shown_as_such(random):
    hours = random.integers(6, 22, 300)
    X = pd.DataFrame({"at": [f"{hour}:30" for hour in hours]})
    (line,) = explain(ExtendedBinary(learner="logistic"), X, hours // 8)
    assert (line.lower, line.higher) == ("07:30", "20:30")


def test_the_default_output_fits_a_screen_and_a_flag_shows_the_rest(validate, random):
    X = pd.DataFrame(random.normal(size=(600, 8))).add_prefix("q")
    frame = X.assign(grade=np.digitize(X.sum(axis=1), [-1, 1]))
    short = validate(frame, "--explain", *LOGISTIC).out.partition("Columns, by")[2]
    assert len(short.splitlines()) < 45
    assert "--explain-all" in short
    assert len(re.findall(r"(?m)^q\d$", validate(frame, "--explain-all", *LOGISTIC).out)) == 8


def test_explain_needs_two_folds(shops):
    with pytest.raises(ValueError, match="at least 2"):
        explain(ExtendedBinary(), *shops, folds=1)


def test_every_column_includes_the_weak_ones(shops):
    explanation = explain(ExtendedBinary(learner="logistic", seed=-1), *shops)
    assert "\nuseless\n" not in explanation.text()
    assert "\nuseless\n" in explanation.text(every_column=True)


def test_close_values_are_told_apart(random):
    X = pd.DataFrame({"latitude": 51.5074 + random.random(300) / 1e5})
    y = pd.qcut(X.latitude, 3, labels=False)
    values = explain(ExtendedBinary(learner="logistic"), X, y).shares["latitude"]
    assert len(set(map(float, values))) == 5
