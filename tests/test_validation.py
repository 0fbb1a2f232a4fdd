"""cross-validate: fair folds, and a report that agrees with scikit-learn and scipy."""

import re

import numpy as np
import pandas as pd
import pytest
from conftest import ORDER, problem
from scipy import stats
from sklearn import metrics

from models import ExtendedBinary, explain


@pytest.fixture
def fits(monkeypatch):
    """Record the values of column `x` that each fit is given."""
    seen, fit = [], ExtendedBinary.fit

    def spy(self, X, *rest):
        seen.append(X["x"].numbers)
        return fit(self, X, *rest)

    monkeypatch.setattr(ExtendedBinary, "fit", spy)
    return seen


@pytest.fixture
def noisy():
    X, y = problem(noise=0.8)
    return pd.DataFrame(X.round(5), columns=["x", "z", "useless"]).assign(grade=y)


@pytest.mark.parametrize("weighted", [False, True])
def test_the_report_agrees_with_scikit_learn(noisy, validate, fits, random, weighted):
    weights = random.uniform(0.2, 3, 300).round(2) if weighted else np.ones(300)
    result = validate(noisy.assign(w=weights), "--weight", "w", "--out", "out.csv", "--range", 0.7)
    rows = pd.read_csv("out.csv")
    assert rows.grade.equals(noisy.grade)
    assert sum(~np.isin(rows.x, seen) for seen in fits).tolist() == [1] * 300  # each is tested once
    folds = [rows[~np.isin(rows.x, seen)] for seen in fits]
    assert np.ptp([np.bincount(fold.grade) for fold in folds], axis=0).max() <= 1

    def ranked(f, chances):
        below = np.cumsum(chances, axis=1).clip(0, 1)
        return sum(
            metrics.brier_score_loss(f.grade <= r, below[:, r], sample_weight=f.w) for r in range(3)
        )

    references = {
        "accuracy": lambda f: metrics.accuracy_score(f.grade, f.predicted, sample_weight=f.w),
        "within one": lambda f: np.average(abs(f.grade - f.predicted) <= 1, weights=f.w),
        "mean error in ranks": lambda f: metrics.mean_absolute_error(
            f.grade, f.predicted, sample_weight=f.w
        ),
        "quadratic kappa": lambda f: metrics.cohen_kappa_score(
            f.grade, f.predicted, weights="quadratic", sample_weight=f.w
        ),
        "ranked probability score": lambda f: ranked(f, f.filter(like="p_").to_numpy()),
    }
    for name, reference in references.items():
        values = list(map(reference, folds))
        printed = re.search(rf"(?m)^{name} +(\S+) \+- (\S+)", result.out).groups()
        assert list(map(float, printed)) == pytest.approx(
            [np.mean(values), np.std(values, ddof=1)], abs=1e-4
        )
    assert result.figure("mean error in ranks") < 0.6

    recalls = metrics.recall_score(rows.grade, rows.predicted, average=None, sample_weight=weights)
    assert re.findall(r"(?m)^\d .* (\S+)$", result.out) == [f"{recall:.2f}" for recall in recalls]
    held = np.average(rows.grade.between(rows.range_low, rows.range_high), weights=weights)
    width = np.average(rows.range_high - rows.range_low + 1, weights=weights)
    assert f"70% range held the truth in {held:.1%} of rows, and spans {width:.2f}" in result.out

    gains = []
    for fold in folds:
        others = rows.drop(fold.index)
        frequencies = np.bincount(others.grade, others.w) / others.w.sum()
        gains.append(
            ranked(fold, [frequencies] * len(fold)) - references["ranked probability score"](fold)
        )
    gain, noise = re.search(r"beats guessing: it gains (\S+) .* is (\S+)", result.out).groups()
    assert float(gain) == pytest.approx(np.mean(gains), abs=1e-3)
    assert float(noise) == pytest.approx(stats.t.ppf(0.975, 4) * stats.sem(gains), abs=1e-3)
    assert len(result.out.splitlines()) <= 30


def test_the_check_of_probabilities_agrees_with_scikit_learn(noisy, validate):
    from sklearn.calibration import calibration_curve

    result, rows = validate(noisy, "--out", "out.csv"), pd.read_csv("out.csv")
    curve = calibration_curve(
        np.eye(4)[rows.grade].ravel(), rows.filter(like="p_").to_numpy().ravel()
    )
    for title, shares in zip(["observed ", "Probability predicted"], curve, strict=True):
        assert f"{title}  {'  '.join(f'{share:.2f}' for share in shares)}\n" in result.out


def test_flags(table, validate):
    said = validate(table, *ORDER, "--folds", 3, "--method", "extended,midpoint").out
    assert re.search(
        r"3 folds\n +extended +midpoint +always the median\naccuracy( +\S+ \+- \S+){3}\n", said
    )
    runs = [
        validate(table, *ORDER, *flags).out
        for flags in ([], [], ["--seed", 1], ["--learner", "logistic"])
    ]
    assert runs[0] == runs[1]
    assert len(set(runs)) == 3
    validate(table, *ORDER, "--folds", 121, refused=["t.csv", "120 rows"])
    validate(table, *ORDER, "--folds", 1, refused=["--folds"])


def test_copies_stay_together_and_honest_twins_do_not(validate, random):
    noise = (
        pd.DataFrame(random.normal(size=(200, 6))).add_prefix("x").assign(grade=np.arange(200) % 5)
    )
    result = validate(pd.concat([noise, noise]))
    assert "200 row(s) repeat an earlier one" in result.out
    assert result.figure("accuracy") < 0.3
    assert "does not clearly beat guessing" in result.out
    survey = pd.DataFrame(random.integers(2, size=(300, 4))).add_prefix("q")
    result = validate(survey.assign(grade=survey.sum(axis=1) % 3))
    assert "repeat" not in result.out
    assert result.figure("accuracy") > 0.95


@pytest.mark.parametrize("name", ["subject_id", "childid", "idcode", "ID_client", "hhid", "farm"])
def test_a_group_is_never_on_both_sides(validate, fits, random, name):
    person, flags = np.arange(40).repeat(8), ["--group", name] if name == "farm" else []
    frame = pd.DataFrame(
        {
            name: person,
            "x": person + random.random(320) / 2,
            "grade": random.integers(5, size=40)[person],
        }
    )
    result = validate(frame, *flags)
    assert f"same {name} (40 groups)" in result.out
    assert [set(np.unique(seen // 1, return_counts=True)[1]) for seen in fits] == [{8}] * 5


def test_explain_needs_two_folds(noisy):
    with pytest.raises(ValueError, match="at least 2"):
        explain(ExtendedBinary(), noisy[["x"]], noisy.grade, folds=1)


def test_words_that_only_contain_id_are_predictors(train, random):
    names = ["paid", "uric acid", "idle", "ideology", "child", "case"]
    frame = pd.DataFrame(random.integers(50, size=(200, 6)), columns=names)
    assert f"Numeric: {', '.join(names)}\n" in train(frame.assign(grade=frame.paid // 20)).out


def test_time_always_tests_on_later_rows(noisy, validate, fits):
    noisy["day"] = pd.Timestamp("2020-01-01") + pd.to_timedelta((noisy.x * 20).round(), "D")
    validate(noisy, "--time", "day", "--folds", 3, "--out", "out.csv")
    rows = pd.read_csv("out.csv")
    for seen in fits:
        trained = np.isin(rows.x, seen)
        assert rows.day[trained].max() < rows.day[~trained].min()
    assert list(map(len, fits)) == pytest.approx([75, 150, 225], abs=10)
    assert rows.predicted.isna().tolist() == np.isin(rows.x, fits[0]).tolist()
    validate(noisy.assign(day="soon"), "--time", "day", refused=["line 2", "--time"])


def test_a_class_that_is_never_predicted_points_to_the_cost(noisy, validate):
    noisy.loc[(noisy.grade == 3) & (noisy.index % 10 > 0), "grade"] = 2
    assert "Never predicted: 3. To find rare classes, use --cost balanced" in validate(noisy).out
    assert float(re.search(r"(?m)^3 .* (\S+)$", validate(noisy, "--cost", "balanced").out)[1]) > 0.3


def test_explain(noisy, validate, random):
    from sklearn.inspection import permutation_importance

    shop = random.choice(["a", "b", "c"], 300)
    noisy = noisy.assign(shop=shop, grade=(noisy.grade + (shop == "a") - (shop == "c")).clip(0, 3))
    said = validate(noisy, "--explain").out
    X = pd.read_csv("t.csv").drop(columns="grade")
    table = explain(ExtendedBinary(), X, noisy.grade)
    assert said.endswith(f"{table}\n")
    lines = {line.column: line for line in table}
    assert said.endswith("Within noise of nothing: useless\n")
    assert lines["x"].shift > 1 > -1 > lines["z"].shift
    assert float(lines["x"].higher) == pytest.approx(X.x.quantile(0.9), abs=0.05)
    assert (lines["shop"].lower, lines["shop"].higher) == ("c", "a")

    def scorer(model, X, y):
        return -np.square(model.predict_proba(X).cumsum(1) - np.eye(4)[y].cumsum(1)).sum(1).mean()

    model = ExtendedBinary().fit(X[:200], noisy.grade[:200])
    reference = permutation_importance(
        model, X[200:], noisy.grade[200:], scoring=scorer, random_state=0
    )
    assert [lines[name].worsening for name in X] == pytest.approx(
        reference.importances_mean, abs=0.1
    )
