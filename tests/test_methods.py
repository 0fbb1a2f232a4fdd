"""The three Python classes, against scikit-learn, the scripts and known answers."""

import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import torch
from conftest import ROOT
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC

import house_price_ord
from models import ExtendedBinary, Midpoint, Multiclass

every_method = pytest.mark.parametrize("method", [ExtendedBinary, Midpoint, Multiclass])
WORDS = np.array(["low", "medium", "high", "top"])


def problem(rows=300, noise=0.15, seed=0):
    """Four classes cut from a noisy linear score; a constant guess misses by about 1."""
    random = np.random.default_rng(seed)
    X = random.normal(size=(rows, 3))
    return X, np.digitize(X[:, 0] - X[:, 1] + noise * random.normal(size=rows), [-1, 0, 1])


X, Y = problem()
X_NEW, Y_NEW = problem(seed=1)


def error(predicted):
    return np.abs(predicted - Y_NEW).mean()


class Spy:
    """A classifier with only `predict`, which says yes to the first two questions."""

    def fit(self, X, y):
        self.seen = X.tolist(), y.tolist()

    def predict(self, X):
        return np.where(X[:, 1] + X[:, 2] > 0, 1, -1)


def test_one_copy_is_trained_on_the_extended_examples():
    spy = Spy()
    model = ExtendedBinary(spy).fit([[7], [1], [2], [4], [5]], [3, 1, 2, 4, 5])
    inputs, labels = model.classifier_.seen
    assert inputs[:4] == [[7, 1, 0, 0, 0], [7, 0, 1, 0, 0], [7, 0, 0, 1, 0], [7, 0, 0, 0, 1]]
    assert labels[:8] == [1, 1, -1, -1, -1, -1, -1, -1]
    assert len(inputs) == len(labels) == 20
    assert model.predict([[0]]).tolist() == [3]
    assert not hasattr(spy, "seen")


@pytest.mark.parametrize(
    "classifier", [None, LogisticRegression(), SVC(), HistGradientBoostingClassifier()], ids=repr
)
def test_any_classifier_learns_and_predicts_its_median(classifier):
    model = ExtendedBinary(classifier).fit(X, Y)
    predicted, chances = model.predict(X_NEW), model.predict_proba(X_NEW)
    assert error(predicted) < 0.3
    assert np.array_equal((chances.cumsum(axis=1) >= 0.5).argmax(axis=1), predicted)


@given(arrays(float, st.tuples(st.just(3), st.integers(1, 30)), elements=st.integers(0, 64)))
def test_probabilities_hold_when_answers_cross(sixty_fourths):
    model, answers = ExtendedBinary(), sixty_fourths / 64
    chances = model.probabilities(answers)
    assert chances.min() >= 0
    assert np.allclose(chances.sum(axis=1), 1)
    assert np.array_equal((chances.cumsum(axis=1) >= 0.5).argmax(axis=1), model.decode(answers))


@every_method
@pytest.mark.parametrize("learner", ["network", "logistic"])
def test_labels_are_any_numbers(method, learner):
    labels = np.array([-7, -0.5, 0.25, 1000])
    model = method(learner=learner).fit(X, labels[Y])
    assert model.classes_.tolist() == labels.tolist()
    assert np.mean(model.predict(X_NEW) == labels[Y_NEW]) > 0.8


@every_method
def test_two_classes_and_two_rows(method):
    assert method().fit(X, Y > 1).score(X_NEW, Y_NEW > 1) > 0.9
    assert method().fit([[0], [1]], [5, 9]).predict([[0], [1]]).tolist() == [5, 9]


@pytest.mark.parametrize("classifier", [None, LogisticRegression()], ids=repr)
def test_reversing_the_scale_mirrors_the_result(classifier):
    up, down = (ExtendedBinary(classifier).fit(X, labels) for labels in (Y, -Y))
    assert np.array_equal(up.predict(X_NEW), -down.predict(X_NEW))
    assert np.allclose(up.predict_proba(X_NEW), down.predict_proba(X_NEW)[:, ::-1], atol=1e-6)


def test_logistic_learner_agrees_with_scikit_learn():
    inputs, labels = problem(rows=3000, noise=1)
    for ours, reference in [
        (ExtendedBinary(learner="logistic"), ExtendedBinary(LogisticRegression())),
        (Multiclass(learner="logistic"), LogisticRegression()),
    ]:
        chances = [model.fit(inputs, labels).predict_proba(X_NEW) for model in (ours, reference)]
        assert np.abs(chances[0] - chances[1]).mean() < 0.02


def test_midpoint_encodes_and_decodes_as_the_scripts_do():
    for k in range(2, 101):
        model = Midpoint()
        model.classes_ = np.arange(k)
        targets = house_price_ord.class_to_target(torch.arange(k), k)
        assert torch.equal(model.task(k).targets[:, 0], targets)
        edges = torch.arange(k + 1) / k
        outputs = torch.cat([targets, edges, edges.nextafter(torch.tensor(1.0))])
        expected = house_price_ord.output_to_class(outputs, k)
        assert model.decode(outputs[:, None].numpy()).tolist() == expected.tolist()


def test_repeatable_and_leaves_torch_as_it_was():
    torch.set_num_threads(2)
    state = torch.get_rng_state()
    with torch.no_grad():
        first, other = (ExtendedBinary(seed=seed).fit(X, Y).predict_proba(X) for seed in (0, 1))
    assert torch.equal(torch.get_rng_state(), state)
    assert torch.get_num_threads() == 2
    assert torch.tensor(1e-40).item() > 0  # denormals are no longer flushed
    torch.set_default_dtype(torch.float64)
    try:
        with torch.inference_mode():
            again = ExtendedBinary().fit(torch.tensor(X, requires_grad=True), torch.tensor(Y))
    finally:
        torch.set_default_dtype(torch.float32)
    assert np.array_equal(first, pickle.loads(pickle.dumps(again)).predict_proba(X.tolist()))
    assert not np.array_equal(first, other)


def test_awkward_predictors_do_not_wreck_training():
    def awkward(inputs):
        rows = len(inputs)
        columns = [1.7e12 + inputs[:, 0], np.exp(5 * inputs[:, 1]), 1e200 * inputs[:, 2]]
        columns[0][::50] = np.nan
        return np.column_stack([*columns, np.full(rows, 3.0), np.full(rows, np.nan)])

    assert error(ExtendedBinary().fit(awkward(X), Y).predict(awkward(X_NEW))) < 0.3


def test_many_rows_learn_an_interaction():
    inputs = np.random.default_rng(0).uniform(-1, 1, size=(62_000, 4))
    labels = np.digitize(inputs[:, 0] * inputs[:, 1], [-0.2, 0, 0.2])
    model = ExtendedBinary().fit(inputs[2000:], labels[2000:])
    assert model.score(inputs[:2000], labels[:2000]) > 0.95


def frame(inputs):
    grade = pd.Series(np.digitize(inputs[:, 1], np.arange(-2, 2, 0.25))).map("grade {}".format)
    return pd.DataFrame({"a": pd.array(inputs[:, 0], dtype="Float64"), "grade": grade})


def test_frames_with_words_blanks_and_moved_columns():
    train, new = frame(X), frame(X_NEW)
    train.iloc[:3] = None
    new.loc[0, "grade"] = "never seen"
    model = ExtendedBinary().fit(train, pd.Series(pd.Categorical(WORDS[Y], WORDS, ordered=True)))
    assert model.classes_.tolist() == WORDS.tolist()
    assert model.score(new, WORDS[Y_NEW]) > 0.7
    moved = new.assign(extra=1, grade=new.grade.str.upper()).iloc[:, ::-1]
    assert np.array_equal(model.predict_proba(moved), model.predict_proba(new))
    with pytest.raises(ValueError, match="lacks the columns"):
        model.predict(new[["a"]])


@every_method
def test_scikit_learn_tools(method):
    pipeline = make_pipeline(StandardScaler(), method(order=list(WORDS)))
    assert cross_val_score(pipeline, X, WORDS[Y], cv=2).mean() > 0.7
    search = GridSearchCV(method(), {"learner": ["network", "logistic"]}, cv=2, error_score="raise")
    assert error(search.fit(X, Y).predict(X_NEW)) < 0.3


def test_grid_search_reaches_into_the_classifier():
    search = GridSearchCV(ExtendedBinary(LogisticRegression()), {"classifier__C": [1e-6, 10]})
    assert search.fit(X, Y).best_estimator_.classifier_.C == 10


def test_sparse_input_from_a_pipeline():
    pipeline = make_pipeline(OneHotEncoder(), ExtendedBinary()).fit(Y[:, None], Y)
    assert error(pipeline.predict(Y_NEW[:, None])) == 0


def test_only_torch_and_numpy_are_needed():
    code = (
        "import sys; sys.modules.update(sklearn=None, pandas=None, scipy=None); import models; "
        "print(models.ExtendedBinary().fit([[0], [1]], [1, 2]).predict([[1]]))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True) == "[2]\n"


@pytest.mark.parametrize(
    ("inputs", "labels", "message"),
    [
        (X, WORDS[Y], "text labels need order"),
        (X, Y * 0, "only one class"),
        (X, X[:, 0], "300 distinct"),
        (X, np.where(Y == 0, np.nan, Y), "none missing"),
        (X, Y[1:], "300 rows"),
        (X[:, 0], Y, "shape"),
        (X + np.inf, Y, "infinity"),
        (pd.DataFrame({"a": ["oops", *X[1:, 0]]}), Y, "row 0 has 'oops'"),
    ],
)
def test_bad_input_is_explained(inputs, labels, message):
    with pytest.raises(ValueError, match=message):
        ExtendedBinary().fit(inputs, labels)


def test_predicting_needs_a_fit_and_the_same_columns():
    with pytest.raises(ValueError, match="not fitted"):
        Midpoint().predict(X)
    with pytest.raises(ValueError, match="2 columns"):
        Midpoint().fit(X, Y).predict(X[:, :2])


def test_score_matches_labels_as_fit_does():
    model = ExtendedBinary(order=list(WORDS)).fit(X, np.char.upper(WORDS[Y]))
    assert model.score(X, np.char.upper(WORDS[Y])) == model.score(X, WORDS[Y]) > 0.8
