"""Other people's classifiers, threads and processes."""

import errno
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from conftest import ROOT, problem
from sklearn.calibration import CalibratedClassifierCV
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

import models
from models import ExtendedBinary, save


class Strict:
    """Insists on 0 and 1, as XGBoost does, and on training's dtypes, as LightGBM does."""

    def fit(self, X, y):
        assert set(y) == {0, 1}
        self.dtypes = list(X.dtypes)

    def predict_proba(self, X):
        assert len(X)
        assert list(X.dtypes) == self.dtypes
        return np.full((len(X), 2), 0.5)


@pytest.fixture
def shops():
    towns = pd.Categorical(["Bath", "Ayr", "Ely"] * 4, ["Ely", "Bath", "Ayr"])
    return pd.DataFrame({"size": np.arange(12.0), "town": towns}), np.arange(12) % 3


@pytest.mark.parametrize("convert", [pd.DataFrame, pl.from_pandas])
@pytest.mark.parametrize("row", [{"size": 3.5, "town": "Ayr"}, {"size": None, "town": None}])
def test_a_dict_reaches_your_classifier_with_trainings_dtypes(shops, convert, row):
    model = ExtendedBinary(Strict()).fit(convert(shops[0]), shops[1])
    assert model.predict_proba(row).tolist() == [[0.5, 0, 0.5]]


@pytest.mark.parametrize("classifier", [None, Strict()])
def test_no_rows_and_one_row_as_a_series(shops, classifier):
    X, y = shops
    model = ExtendedBinary(classifier).fit(X, y)
    assert model.predict(X[:0]).shape == (0,)
    assert model.predict_proba(X[:0]).shape == (0, 3)
    assert np.array_equal(model.predict_proba(X.iloc[5]), model.predict_proba(X[5:6]))


def test_margins_give_classes_and_nothing_else():
    X, y = problem()
    model = ExtendedBinary(SVC())
    assert not hasattr(model, "predict_proba")
    assert model.fit(X, y).score(X, y) > 0.8
    for method in ("predict_proba", "predict_range"):
        with pytest.raises(AttributeError, match="CalibratedClassifierCV"):
            getattr(model, method)(X)
    model.set_params(cost="balanced")
    for call in (lambda: model.predict(X), lambda: model.fit(X, y)):
        with pytest.raises(ValueError, match="CalibratedClassifierCV"):
            call()
    model.set_params(classifier=CalibratedClassifierCV(SVC()))  # as the message advises
    assert model.fit(X, y).predict_proba(X).max(axis=1).mean() > 0.8


def test_save_says_what_to_do_with_a_pipeline(tmp_path):
    pipeline = make_pipeline(ExtendedBinary(LogisticRegression())).fit(*problem())
    with pytest.raises(ValueError, match=r"not a Pipeline.*joblib"):
        save(pipeline, tmp_path / "m.pt")


def test_a_failed_write_names_the_users_file(tmp_path, monkeypatch):
    def refuse(part, target):
        raise OSError(errno.EBUSY, "Busy", str(part), None, str(target))

    monkeypatch.setattr(Path, "replace", refuse)
    with pytest.raises(OSError, match=r"Busy: '[^']*mine.pt'$"):
        save(ExtendedBinary(learner="logistic").fit(*problem()), tmp_path / "mine.pt")
    assert not list(tmp_path.iterdir())


def test_version(ordinal):
    assert ordinal("--version").out == f"ordinal {models.__version__}\n"


PREPARE = """
import multiprocessing, threading, numpy as np, torch
from models import ExtendedBinary
torch.set_num_threads(2)
X = np.random.default_rng(0).normal(size=(50_000, 4))
y = np.digitize(X[:, 0], [-1, 0, 1])
def fit():
    return ExtendedBinary().fit(X[:300], y[:300])
"""
LATE_THREAD = """
def late():
    threading.main_thread().join()
    print(fit().score(X, y))
threading.Thread(target=late).start()
"""
FORKED_CHILD = """
model = fit()
model.predict(X)  # starts torch's threads
child = multiprocessing.get_context("fork").Process(
    target=lambda: print(model.score(X, y), flush=True), daemon=True
)
child.start()
child.join(30)
"""


@pytest.mark.parametrize("program", [LATE_THREAD, FORKED_CHILD], ids=["thread", "fork"])
def test_a_late_thread_and_a_forked_child(program):
    if program is FORKED_CHILD and sys.platform == "win32":
        pytest.skip("Windows has no fork")
    command = [sys.executable, "-c", PREPARE + program]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True)
    assert float(result.stdout or 0) > 0.9, result.stderr
