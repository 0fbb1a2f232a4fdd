"""The files in data/ are what their sources describe."""

import runpy

import numpy as np
import pandas as pd
import pytest
from conftest import ROOT

DATA = ROOT / "data"


def load(name):
    return [np.loadtxt(DATA / f"{name}_{part}_ord.txt") for part in ("train", "test")]


def test_boston_files_regenerate(tmp_path):
    runpy.run_path(str(DATA / "prepare_boston.py"))["prepare"](tmp_path)
    for name in ("boston_train_ord.txt", "boston_test_ord.txt"):
        assert (tmp_path / name).read_text() == (DATA / name).read_text()


def test_boston_matches_the_post():
    prices = np.loadtxt(DATA / "boston.csv", delimiter=",", skiprows=1)[:, -1]
    assert prices.sum() == pytest.approx(11401.6)
    train, test = load("boston")
    assert (train.shape, test.shape) == ((400, 14), (106, 14))
    rows = np.vstack([train, test])
    assert np.bincount(rows[:, -1].astype(int)).tolist() == [24, 191, 207, 53, 31]
    assert np.abs(rows[:, :-1]).max() <= 1
    assert set(rows[:, 3]) == {-1, 1}


def test_houses_have_the_articles_shape():
    assert [part.shape for part in load("houses")] == [(200, 9), (40, 9)]


def test_houses_csv_holds_the_same_rows_in_words():
    frame = pd.read_csv(DATA / "houses.csv")
    columns = [
        frame.air_conditioning.map({"no": -1, "yes": 1}),
        frame.square_feet / 10_000,
        pd.get_dummies(frame["style"]),
        frame.price.map({"low": 0, "medium": 1, "high": 2, "very high": 3}),
        pd.get_dummies(frame.school),
    ]
    assert np.allclose(np.column_stack(columns), np.vstack(load("houses")))
