"""Scoring next month's rows: what is unlike training is said, and ordinary rows pass quietly."""

import warnings

import numpy as np
import pandas as pd
import pytest
from conftest import LOGISTIC
from sklearn.linear_model import LogisticRegression

from models import ExtendedBinary


def loans(rows, seed):
    random = np.random.default_rng(seed)
    columns = {
        "income": random.lognormal(11, 0.8, rows),
        "gains": np.where(random.random(rows) < 0.85, 0, random.lognormal(8, 1, rows)),
        "balance": -random.lognormal(9, 1, rows),
        "change": random.normal(0, 500, rows),
        "years": np.where(random.random(rows) < 0.4, np.nan, random.integers(1, 11, rows)),
        "home": random.choice(["rent", "own"], rows),
        "day": pd.Timestamp(f"{2020 + seed}-01-01") + pd.to_timedelta(np.arange(rows) % 300, "D"),
    }
    return pd.DataFrame(columns)


@pytest.fixture(scope="module")
def model():
    X = loans(1000, seed=0)
    return ExtendedBinary(learner="logistic").fit(X, pd.qcut(X.income, 3, labels=False))


@pytest.mark.parametrize("column", ["income", "gains", "balance", "change"])
@pytest.mark.parametrize(("factor", "word"), [(0.001, "smaller"), (1000, "larger")])
def test_a_change_of_unit_is_noticed(model, column, factor, word):
    new = loans(300, seed=1)
    with pytest.warns(UserWarning, match=f"{column}: .* {word} .* unit"):
        model.predict(new.assign(**{column: factor * new[column]}))


@pytest.mark.parametrize("column", ["income", "years", "home", "day"])
def test_a_blank_column_is_noticed(model, column):
    with pytest.warns(UserWarning, match=f"{column}: 100% of the cells are blank"):
        model.predict(loans(100, seed=1).assign(**{column: None}))


def test_many_new_categories_are_noticed(model):
    with pytest.warns(UserWarning, match="home: 100 cell.* new category"):
        model.predict(loans(100, seed=1).assign(home="boat"))


@pytest.mark.parametrize("rows", [1, 3, 10, 300])
def test_ordinary_rows_pass_quietly(model, rows):
    with warnings.catch_warnings(record=True, action="always") as caught:
        for seed in range(1, 20):
            model.predict(loans(rows, seed))
    assert not caught


@pytest.mark.parametrize(
    ("column", "value"),
    [("income", -999), ("income", 1e9), ("balance", 8000), ("day", pd.Timestamp("1900-01-01"))],
)
def test_one_far_cell_is_named(model, column, value):
    with pytest.warns(UserWarning, match=f"{column}: .* row 0 is far outside training's range"):
        model.predict(loans(1, seed=1).assign(**{column: value}))


def test_a_half_blank_column_is_noticed(model):
    new = loans(100, seed=1)
    with pytest.warns(UserWarning, match="income: 50% of the cells are blank"):
        model.predict(new.assign(income=new.income.mask(new.index < 50)))


def test_training_rows_raise_no_remark_alone_or_sorted(model):
    X = loans(1000, seed=0).dropna()
    with warnings.catch_warnings(record=True, action="always") as caught:
        for column in X:
            ordered = X.sort_values(column)
            for rows in (ordered[:1], ordered[-1:], ordered[:30], ordered[-30:]):
                model.predict(rows)
    assert not caught


def test_rare_options_of_training_are_not_new(train, score, random):
    tools = [f"t{a};t{b}" for a, b in random.integers(260, size=(2000, 2))]
    frame = pd.DataFrame({"tools": tools, "grade": np.arange(2000) % 3})
    assert "Ticked options: tools" in train(frame, *LOGISTIC).out
    assert score(frame[["tools"]]).err == ""


def test_the_command_notices_too(train, score):
    frame = loans(300, seed=0)
    train(frame.assign(grade=pd.qcut(frame.income, 3, labels=False)), *LOGISTIC)
    assert score(frame).err == ""
    assert "income: -999 on line 2 is far outside" in score(frame[:1].assign(income=-999)).err
    assert "income: 100% of the values are smaller" in score(frame.assign(income=55)).err


def test_dicts_predict_as_a_frame_does(model):
    new = loans(5, seed=1)
    expected = model.predict_proba(new)
    for X in (new.to_dict("records"), new.to_dict("list"), new.to_dict()):
        assert np.allclose(model.predict_proba(X), expected)
    assert np.allclose(model.predict_proba(new.iloc[0].to_dict()), expected[:1])


def test_a_dict_that_lacks_a_key_is_refused(model):
    first, second = loans(2, seed=1).to_dict("records")
    second["incme"] = second.pop("income")
    with pytest.raises(ValueError, match="row 1 lacks 'income'"):
        model.predict([first, second])


def test_your_own_classifier_takes_dicts_too():
    X = loans(100, seed=0)[["income", "change"]] / 1000
    model = ExtendedBinary(LogisticRegression()).fit(X, pd.qcut(X.income, 3, labels=False))
    assert np.allclose(
        model.predict_proba(X.iloc[:, ::-1].to_dict("records")), model.predict_proba(X)
    )
