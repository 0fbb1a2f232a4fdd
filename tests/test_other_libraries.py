"""The estimators inside other people's programs: torch's modes, threads, and other libraries."""

import pickle
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import sklearn
import torch
from conftest import ROOT, problem
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from models import ExtendedBinary, Midpoint, Multiclass, explain, load, save
from models.learner import training

X, Y = problem()
WEIGHTS = np.where(Y == 0, 9.0, 1.0)
MODES = {
    "no_grad": torch.no_grad,
    "inference": torch.inference_mode,
    "autocast": lambda: torch.autocast("cpu"),
    "another device": lambda: torch.device("meta"),
}


@pytest.mark.parametrize("method", [ExtendedBinary, Midpoint, Multiclass])
@pytest.mark.parametrize("mode", MODES)
def test_torchs_modes_change_nothing(method, mode, tmp_path):
    def results():
        model = method().fit(X, Y)
        save(model, tmp_path / "m.pt")
        return load(tmp_path / "m.pt").predict(X).tolist(), explain(model, X, Y, folds=2)

    with MODES[mode]():
        inside = results()
    assert inside == results()


def test_your_own_classifier_works_under_another_default_device():
    with torch.device("meta"):
        assert ExtendedBinary(LogisticRegression()).fit(X, Y).score(X, Y) > 0.8


def test_the_default_dtype_changes_nothing():
    torch.set_default_dtype(torch.float64)
    try:
        inside = ExtendedBinary().fit(torch.tensor(X, requires_grad=True), torch.tensor(Y))
    finally:
        torch.set_default_dtype(torch.float32)
    assert np.array_equal(inside.predict_proba(X), ExtendedBinary().fit(X, Y).predict_proba(X))


def test_a_fit_leaves_torchs_seed_alone():
    state = torch.get_rng_state()
    ExtendedBinary().fit(X, Y)
    assert torch.equal(torch.get_rng_state(), state)


def test_the_seed_decides_the_model():
    first, again, other = (ExtendedBinary(seed=s).fit(X, Y).predict_proba(X) for s in (0, 0, 1))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_a_model_can_be_pickled():
    model = ExtendedBinary().fit(X, Y)
    assert np.array_equal(
        pickle.loads(pickle.dumps(model)).predict_proba(X), model.predict_proba(X)
    )


def in_a_new_thread(function):
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(function).result()


def test_a_thread_that_starts_during_a_fit_is_not_affected(monkeypatch):
    seen, blend = [], training.blend

    def look(*arguments):
        seen.append(torch.get_num_threads())
        seen.append(in_a_new_thread(torch.get_num_threads))
        seen.append(in_a_new_thread(lambda: (torch.tensor(1e-39) / 2).item() > 0))
        return blend(*arguments)

    monkeypatch.setattr(training, "blend", look)
    torch.set_num_threads(2)
    ExtendedBinary().fit(X, Y)
    assert seen == [1, 2, True]


def test_fits_in_several_threads_leave_the_thread_count_alone():
    torch.set_num_threads(2)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: ExtendedBinary().fit(X, Y), range(8)))
    assert in_a_new_thread(torch.get_num_threads) == torch.get_num_threads() == 2


def test_only_torch_and_numpy_are_needed():
    code = (
        "import sys; sys.modules.update(sklearn=None, pandas=None, scipy=None); import models; "
        "print(models.ExtendedBinary().fit([[0], [1]], [1, 2]).predict([[1]]))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True) == "[2]\n"


@pytest.mark.parametrize("method", [ExtendedBinary, Midpoint, Multiclass])
def test_an_estimator_shows_only_what_the_manual_names(method):
    manual = (ROOT / "models/README.md").read_text(encoding="utf-8")
    public = [name for name in dir(method) if not name.startswith("_")]
    assert not [name for name in public if not re.search(rf"[`.]{name}\b", manual)]


# ---- scikit-learn ----


def test_scikit_learn_sees_a_classifier():
    order = np.argsort(Y)  # so that folds which are not stratified each miss a class
    assert cross_val_score(ExtendedBinary(), X[order], Y[order], cv=3).min() > 0.7


@pytest.fixture
def routing():
    with sklearn.config_context(enable_metadata_routing=True):
        yield


def test_a_pipeline_scores_with_routing_on(routing):
    assert make_pipeline(StandardScaler(), ExtendedBinary()).fit(X, Y).score(X, Y) > 0.8


@pytest.mark.parametrize("is_requested", [True, False])
def test_weights_are_routed_to_fit_and_score_even_unasked(routing, is_requested):
    model = ExtendedBinary()
    if is_requested:
        model.set_fit_request(sample_weight=True).set_score_request(sample_weight=True)
    first, rest = np.arange(200), np.arange(200, 300)
    (routed,) = cross_val_score(model, X, Y, cv=[(first, rest)], params={"sample_weight": WEIGHTS})
    direct = ExtendedBinary().fit(X[first], Y[first], WEIGHTS[first])
    assert routed == direct.score(X[rest], Y[rest], WEIGHTS[rest])


def test_routed_weights_can_be_declined(routing):
    model = ExtendedBinary().set_fit_request(sample_weight=False)
    first, rest = np.arange(200), np.arange(200, 300)
    (routed,) = cross_val_score(model, X, Y, cv=[(first, rest)], params={"sample_weight": WEIGHTS})
    assert routed == ExtendedBinary().fit(X[first], Y[first]).score(X[rest], Y[rest], WEIGHTS[rest])


def weighted_chances(classifier):
    return ExtendedBinary(classifier).fit(X, Y, WEIGHTS).predict_proba(X)


def test_weights_reach_a_nested_pipeline():
    nested = make_pipeline(make_pipeline(LogisticRegression()))
    assert np.allclose(weighted_chances(nested), weighted_chances(LogisticRegression()))


def test_weights_reach_a_pipeline_with_routing_on(routing):
    pipeline = make_pipeline(LogisticRegression().set_fit_request(sample_weight=True))
    assert np.allclose(weighted_chances(pipeline), weighted_chances(LogisticRegression()))


# ---- Other libraries' columns ----

STATUSES = ["paid", "grace period", "late", "default"]
DAYS = list(pd.to_datetime(["2021-01-01", "2020-01-01", "2023-01-01", "2022-01-01"]))


def arrow_dictionary(ranks):
    return pa.DictionaryArray.from_arrays(pa.array(ranks, pa.int8()), STATUSES, ordered=True)


ORDERED = {
    "polars": lambda ranks: pl.Series([STATUSES[r] for r in ranks], dtype=pl.Enum(STATUSES)),
    "pandas": lambda ranks: pd.Series(pd.Categorical.from_codes(ranks, STATUSES, ordered=True)),
    "dates": lambda ranks: pd.Series(pd.Categorical.from_codes(ranks, DAYS, ordered=True)),
    "arrow": lambda ranks: pd.Series(pd.arrays.ArrowExtensionArray(arrow_dictionary(ranks))),
}


@pytest.mark.parametrize("kind", ORDERED)
def test_an_ordered_predictor_is_used_as_ordered(kind):
    ranks = Y.clip(max=2)
    model = ExtendedBinary().fit(ORDERED[kind](ranks).to_frame("status"), ranks)
    assert model.predict(ORDERED[kind]([3, 0]).to_frame("status")).tolist() == [2, 0]


@pytest.mark.parametrize(
    "make", [*ORDERED.values(), arrow_dictionary], ids=[*ORDERED, "bare arrow"]
)
def test_an_ordered_label_keeps_its_order(make):
    model = ExtendedBinary().fit(X, make(Y))
    assert model.order_.tolist() in (STATUSES, DAYS)
    assert model.score(X, make(Y)) > 0.8


@pytest.mark.parametrize(
    ("table", "advice"),
    [(pa.table({"a": X[:, 0]}), "to_pandas"), (pl.LazyFrame({"a": X[:, 0]}), "collect")],
    ids=["arrow", "lazy"],
)
def test_a_table_that_is_no_frame_is_explained(table, advice):
    with pytest.raises(ValueError, match=rf"pass X\.{advice}\(\)"):
        ExtendedBinary().fit(table, Y)


@pytest.mark.parametrize("dtype", [pl.Int128, pl.UInt128])
def test_polars_widest_integers(dtype):
    narrow = pl.DataFrame({"a": [None, *(100 + 10 * X[1:, 0]).astype(int).tolist()]})
    expected = ExtendedBinary().fit(narrow, Y).predict_proba(narrow)
    model = ExtendedBinary().fit(narrow.cast(dtype), pl.Series(Y).cast(dtype))
    assert np.array_equal(model.predict_proba(narrow.cast(dtype)), expected)
