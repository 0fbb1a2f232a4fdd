"""The three Python classes, against scikit-learn, the scripts and known answers."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
import torch
from conftest import problem
from sklearn.compose import make_column_transformer
from sklearn.ensemble import (
    BaggingClassifier,
    HistGradientBoostingClassifier,
    RandomForestClassifier,
    VotingClassifier,
)
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_val_predict, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.utils.estimator_checks import check_estimator

import house_price_ord
from models import ExtendedBinary, Midpoint, Multiclass

every_method = pytest.mark.parametrize("method", [ExtendedBinary, Midpoint, Multiclass])
WORDS = np.array(["low", "medium", "high", "top"])


X, Y = problem()
X_NEW, Y_NEW = problem(seed=1)


def error(predicted):
    return np.abs(predicted - Y_NEW).mean()


class Spy:
    """A classifier with only `predict`, which says yes to the first two questions."""

    def fit(self, X, y, sample_weight=None):
        self.seen = X.tolist(), y.tolist()
        self.weights = sample_weight

    def predict(self, X):
        return np.where(X[:, 1] + X[:, 2] > 0, 1, -1)


def test_one_copy_is_trained_on_the_extended_examples():
    spy = Spy()
    model = ExtendedBinary(spy).fit([[7], [1], [2], [4], [5]], [3, 1, 2, 4, 5])
    inputs, labels = model.classifier_.seen
    assert inputs[:4] == [[7, 1, 0, 0, 0], [7, 0, 1, 0, 0], [7, 0, 0, 1, 0], [7, 0, 0, 0, 1]]
    assert labels[:8] == [1, 1, 0, 0, 0, 0, 0, 0]
    assert len(inputs) == len(labels) == 20
    assert model.predict([[0]]).tolist() == [3]
    assert not hasattr(spy, "seen")


@pytest.mark.parametrize(
    "classifier", [None, LogisticRegression(), HistGradientBoostingClassifier()], ids=repr
)
def test_any_classifier_learns_and_predicts_its_median(classifier):
    model = ExtendedBinary(classifier).fit(X, Y)
    predicted, chances = model.predict(X_NEW), model.predict_proba(X_NEW)
    assert error(predicted) < 0.3
    assert np.array_equal((chances.cumsum(axis=1) >= 0.5).argmax(axis=1), predicted)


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


def test_midpoint_encodes_and_decodes_as_the_scripts_do():
    for k in range(2, 101):
        task = Midpoint().task(k)
        targets = house_price_ord.class_to_target(torch.arange(k), k)
        assert torch.equal(task.targets[:, 0], targets)
        edges = torch.arange(k + 1) / k
        outputs = torch.cat([targets, edges, edges.nextafter(torch.tensor(1.0))])
        expected = house_price_ord.output_to_class(outputs, k)
        assert task.decode(outputs[:, None].numpy()).ranks.tolist() == expected.tolist()


def frame(inputs):
    grade = pd.Series(np.digitize(inputs[:, 1], np.arange(-2, 2, 0.25))).map("grade {}".format)
    return pd.DataFrame({"a": pd.array(inputs[:, 0], dtype="Float64"), "grade": grade})


def test_frames_with_words_blanks_and_moved_columns():
    train, new = frame(X), frame(X_NEW)
    train.iloc[:3] = None
    new.loc[0, "grade"] = "never seen"
    model = ExtendedBinary().fit(train, pd.Series(pd.Categorical(WORDS[Y], WORDS, ordered=True)))
    assert model.order_.tolist() == WORDS.tolist()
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
    search = GridSearchCV(ExtendedBinary(LogisticRegression()), {"classifier__alpha": [1e6, 0.1]})
    assert search.fit(X, Y).best_estimator_.classifier_.alpha == 0.1


def test_sparse_input_from_a_pipeline():
    pipeline = make_pipeline(OneHotEncoder(), ExtendedBinary()).fit(Y[:, None], Y)
    assert error(pipeline.predict(Y_NEW[:, None])) == 0


@pytest.mark.parametrize(
    ("inputs", "labels", "message"),
    [
        (X, WORDS[Y], "order="),
        (X, Y * 0, "only one class"),
        (X, X[:, 0], "300 distinct"),
        (X, np.where(Y == 0, np.nan, Y), "none missing"),
        (X, Y[1:], "300 rows"),
        (X[:, 0], Y, "shape"),
        (X + np.inf, Y, "infinity"),
        (pd.DataFrame({"a": ["oops", *X[1:, 0]]}), Y, "row 0: 'oops'"),
    ],
)
def test_bad_input_is_explained(inputs, labels, message):
    with pytest.raises(ValueError, match=message):
        ExtendedBinary().fit(inputs, labels)


def test_predicting_needs_a_fit_and_the_same_columns():
    with pytest.raises(ValueError, match="not fitted"):
        Midpoint().predict(X)
    with pytest.raises(ValueError, match="2 features"):
        Midpoint().fit(X, Y).predict(X[:, :2])


def test_score_matches_labels_as_fit_does():
    model = ExtendedBinary(order=list(WORDS)).fit(X, np.char.upper(WORDS[Y]))
    assert model.score(X, np.char.upper(WORDS[Y])) == model.score(X, WORDS[Y]) > 0.8


def test_probabilities_follow_sorted_classes_unless_ordered():
    words, ranks = ExtendedBinary(order=list(WORDS)).fit(X, WORDS[Y]), ExtendedBinary().fit(X, Y)
    assert words.classes_.tolist() == sorted(WORDS)
    assert np.array_equal(words.predict_proba(X, ordered=True), ranks.predict_proba(X))
    by_words = cross_val_score(words, X, WORDS[Y], scoring="roc_auc_ovr", cv=2)
    assert by_words == pytest.approx(cross_val_score(ranks, X, Y, scoring="roc_auc_ovr", cv=2))


def test_tools_that_recode_the_labels_are_explained():
    model = ExtendedBinary(order=list(WORDS))
    for tool in (VotingClassifier([("ours", model)]), BaggingClassifier(model)):
        with pytest.raises(ValueError, match="integer ranks"):
            tool.fit(X, WORDS[Y])
    with pytest.raises(ValueError, match="integer ranks"):
        cross_val_predict(model, X, WORDS[Y], method="predict_proba")


BY_DESIGN = {
    "check_classifiers_classes": "text labels need order=, and are never sorted alphabetically",
    "check_classifiers_train": "predict gives the median class, which need not be the likeliest",
    "check_sample_weight_equivalence_on_dense_data": "repeating rows changes the random batches",
    "check_sample_weight_equivalence_on_sparse_data": "the same",
}


@pytest.mark.filterwarnings("ignore")
def test_scikit_learns_own_checks():
    results = check_estimator(ExtendedBinary(), on_fail=None)
    failed = {r["check_name"]: r["exception"] for r in results if r["status"] == "failed"}
    assert len(results) > 40
    assert failed.keys() <= BY_DESIGN.keys(), failed


def test_feature_names():
    model = ExtendedBinary().fit(frame(X), Y)
    assert (model.n_features_in_, model.feature_names_in_.tolist()) == (2, ["a", "grade"])
    assert not hasattr(model.fit(X, Y), "feature_names_in_")


@pytest.mark.parametrize("others", [["unknown"], ["unknown", "maybe"]])
def test_true_and_false_as_words_match_a_later_bool(others):
    answers = np.array(["False", "True", *others])[Y % (2 + len(others))]
    model = ExtendedBinary().fit(pd.DataFrame({"a": answers}), answers == "True")
    assert model.predict(pd.DataFrame({"a": [True, False]})).tolist() == [True, False]


@pytest.mark.parametrize(
    "make",
    [
        lambda cells: pd.DataFrame({"a": pd.Categorical(cells)}),
        lambda cells: pl.DataFrame({"a": pl.Series(cells, dtype=pl.Categorical)}),
    ],
)
def test_a_categorical_keeps_its_categories(make):
    cells = make(np.array(["aa", "Aa", "AA", "NA"])[Y].tolist())
    assert ExtendedBinary().fit(cells, Y).score(cells, Y) == 1


def test_every_kind_of_blank():
    holes = np.where(np.arange(900).reshape(300, 3) % 7, X, np.nan)
    expected = ExtendedBinary().fit(holes, Y).predict_proba(holes)
    masked, nullable = np.ma.array(X, mask=np.isnan(holes)), pd.DataFrame(holes).convert_dtypes()
    for same in (masked, nullable, nullable.to_numpy(), pl.DataFrame(holes).fill_nan(None)):
        assert np.array_equal(ExtendedBinary().fit(same, Y).predict_proba(same), expected)


def test_your_classifier_starts_fresh():
    forest = RandomForestClassifier(10, warm_start=True).fit(np.ones((300, 6)), Y > 1)
    assert error(ExtendedBinary(forest).fit(X, Y).predict(X_NEW)) < 0.4


@pytest.mark.parametrize("library", [pd, pl], ids=["pandas", "polars"])
def test_your_pipeline_gets_the_frame_with_its_words(library):
    def pipeline(remainder):
        encoder = make_column_transformer((OneHotEncoder(), ["word"]), remainder=remainder)
        return ExtendedBinary(make_pipeline(encoder, LogisticRegression()))

    table = library.DataFrame({"word": WORDS[Y], "noise": X[:, 2]})
    model = pipeline("passthrough").fit(table, Y, sample_weight=np.ones(300))
    assert model.score(table[["noise", "word"]], Y) == 1
    with pytest.raises(ValueError, match="passthrough"):
        pipeline("drop").fit(table, Y)


def test_each_extended_row_has_its_own_rows_weight():
    model = ExtendedBinary(Spy()).fit([[7], [1], [2]], [3, 1, 2], sample_weight=[7, 1, 2])
    inputs, _ = model.classifier_.seen
    assert model.classifier_.weights.tolist() == [row[0] for row in inputs]


def test_a_label_may_be_a_frame_of_one_column():
    labels = pd.DataFrame({"y": pd.Categorical(WORDS[Y], WORDS, ordered=True)})
    assert ExtendedBinary().fit(X, labels).order_.tolist() == WORDS.tolist()


def test_a_number_and_a_string_are_different_names():
    table = pd.DataFrame({1: X[:, 0], "1": X[:, 1]})
    assert ExtendedBinary().fit(table, Y).score(table.iloc[:, ::-1], Y) > 0.85


@pytest.mark.parametrize(
    ("cells", "reason"), [(range(300), "an ID"), (3, "constant"), (np.nan, "empty")]
)
def test_python_warns_of_a_column_that_it_leaves_out(cells, reason):
    with pytest.warns(UserWarning, match=rf"left out .* 'id' \({reason}\)") as caught:
        model = ExtendedBinary().fit(frame(X).assign(id=cells), Y)
    assert caught[0].filename == __file__
    assert model.score(frame(X).assign(id="words now"), Y) > 0.7
