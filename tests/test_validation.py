"""cross-validate's report, against scikit-learn and scipy."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd
import pytest
from conftest import LOGISTIC, ORDER, problem
from scipy import stats
from sklearn import metrics
from sklearn.calibration import calibration_curve

from models import ExtendedBinary, cross_validate
from models.evaluation.margins import t_critical_value


class Run(NamedTuple):
    said: str
    rows: pd.DataFrame  # with their out-of-fold predictions
    folds: list


@pytest.fixture
def noisy():
    X, y = problem(noise=0.8)
    return pd.DataFrame(X.round(5), columns=["x", "z", "useless"]).assign(grade=y)


@pytest.fixture(params=["plain", "weighted"])
def run(request, noisy, validate, fits, random):
    weights = random.uniform(0.2, 3, 300).round(2) if request.param == "weighted" else 1
    flags = ["--weight", "w"] if request.param == "weighted" else []
    said = validate(noisy.assign(w=weights), *flags, "--out", "out.csv", "--range", 0.7).out
    rows = pd.read_csv("out.csv")
    return Run(said, rows, [rows[~np.isin(rows.x, seen)] for seen in fits])


def ranked_score(fold, chances=None):
    chances = fold.filter(like="p_").to_numpy() if chances is None else chances
    below = np.cumsum(chances, axis=1).clip(0, 1)
    options = {"sample_weight": fold.w}
    return sum(metrics.brier_score_loss(fold.grade <= r, below[:, r], **options) for r in range(3))


def weighted(measure, **options):
    return lambda fold: measure(fold.grade, fold.predicted, sample_weight=fold.w, **options)


REFERENCES = {
    "accuracy": weighted(metrics.accuracy_score),
    "within one": lambda fold: np.average(abs(fold.grade - fold.predicted) <= 1, weights=fold.w),
    "mean error in ranks": weighted(metrics.mean_absolute_error),
    "quadratic kappa": weighted(metrics.cohen_kappa_score, weights="quadratic"),
    "ranked probability score": ranked_score,
}


def test_each_row_is_tested_once_in_stratified_folds(run, noisy):
    assert run.rows.grade.equals(noisy.grade)
    assert sorted(pd.concat(run.folds).index) == list(range(300))
    assert np.ptp([np.bincount(fold.grade) for fold in run.folds], axis=0).max() <= 1


def test_the_measures(run):
    for name, reference in REFERENCES.items():
        values = list(map(reference, run.folds))
        printed = re.search(rf"(?m)^{name} +(\S+) \+- (\S+)", run.said).groups()
        expected = [np.mean(values), np.std(values, ddof=1)]
        assert list(map(float, printed)) == pytest.approx(expected, abs=1e-4), name


def test_the_recalls(run):
    recalls = weighted(metrics.recall_score, average=None)(run.rows)
    assert re.findall(r"(?m)^\d .* (\S+)$", run.said) == [f"{recall:.2f}" for recall in recalls]


def test_each_classes_totals(run):
    rows = run.rows
    totals = {
        "predicted": np.bincount(rows.predicted, rows.w),
        "expected": rows.w @ rows.filter(like="p_"),
        "true": np.bincount(rows.grade, rows.w),
    }
    for name, counts in totals.items():
        printed = re.search(rf"total {name}(.*)", run.said)[1].split()
        assert list(map(float, printed)) == pytest.approx(list(counts), abs=0.5)


def test_the_range(run):
    rows = run.rows
    held = np.average(rows.grade.between(rows.range_low, rows.range_high), weights=rows.w)
    width = np.average(rows.range_high - rows.range_low + 1, weights=rows.w)
    assert re.search(rf"70% range held the truth in {held:.1%} of .* spans {width:.2f}", run.said)


def test_the_gain_over_guessing_and_its_corrected_margin(run):
    gains = []
    for fold in run.folds:
        others = run.rows.drop(fold.index)
        frequencies = np.bincount(others.grade, others.w) / others.w.sum()
        gains.append(ranked_score(fold, [frequencies] * len(fold)) - ranked_score(fold))
    margin = stats.t.ppf(0.975, 4) * np.std(gains, ddof=1) * np.sqrt(1 / 5 + 60 / 240)
    printed = re.search(r"beats guessing: it gains (\S+) .* is (\S+)", run.said).groups()
    assert list(map(float, printed)) == pytest.approx([np.mean(gains), margin], abs=1e-3)


def test_weighted_figures_say_so_and_class_counts_follow_the_weights(run):
    is_weighted = run.rows.w.nunique() > 1
    assert ("below is weighted by w" in run.said) == is_weighted
    counts = re.findall(r"\((\S+)\)", re.search("Classes of.*", run.said)[0])
    assert list(map(float, counts)) == pytest.approx(
        np.bincount(run.rows.grade, run.rows.w), abs=0.5
    )


def test_the_report_fits_a_screen(run):
    assert len(run.said.splitlines()) <= 35


@pytest.mark.parametrize("freedom", [1, 2, 4, 30, 5000])
@pytest.mark.parametrize("risk", [0.05, 0.001])
def test_students_t_agrees_with_scipy(freedom, risk):
    assert t_critical_value(freedom, risk) == pytest.approx(
        stats.t.isf(risk / 2, freedom), rel=1e-3
    )


def test_the_check_of_probabilities_agrees_with_scikit_learn(noisy, validate):
    result, rows = validate(noisy, "--out", "out.csv"), pd.read_csv("out.csv")
    chances = rows.filter(like="p_").to_numpy()
    curve = calibration_curve(
        np.eye(4)[rows.grade].ravel(), chances.ravel(), n_bins=5, strategy="uniform"
    )
    for title, shares in zip(["observed ", "Probability predicted"], curve, strict=True):
        assert f"{title}  {'  '.join(f'{share:.2f}' for share in shares)}\n" in result.out


def test_several_methods_stand_side_by_side(table, validate):
    said = validate(table, *ORDER, "--folds", 3, "--method", "extended,midpoint").out
    header = r"3 folds\n +extended +midpoint +always the median\n"
    assert re.search(header + r"accuracy( +\S+ \+- \S+){3}\n", said)


def test_a_run_repeats_unless_the_seed_or_the_learner_changes(table, validate):
    runs = [validate(table, *ORDER, *flags).out for flags in ([], [], ["--seed", 1], LOGISTIC)]
    assert runs[0] == runs[1]
    assert len(set(runs)) == 3


@pytest.mark.parametrize(("folds", "message"), [(121, "t.csv: 120 rows"), (1, "--folds")])
def test_impossible_folds_are_refused(table, validate, folds, message):
    validate(table, *ORDER, "--folds", folds, refused=[message])


def test_out_of_fold_predictions_stay_beside_their_rows(noisy, validate):
    noisy = noisy.assign(w=np.arange(300) % 5, grade=noisy.grade.mask(noisy.index % 7 == 0))
    validate(noisy, "--weight", "w", "--out", "out.csv", *LOGISTIC)
    rows = pd.read_csv("out.csv")
    assert rows.predicted.isna().equals(rows.grade.isna() | (rows.w == 0))
    assert (rows.predicted - rows.grade).abs().mean() < 0.6


def test_the_answer_comes_first(noisy, validate):
    result = validate(noisy)
    error = result.figure("mean error in ranks")
    assert result.answer.startswith(f"extended misses by {error:.2f} classes on average, against")


def test_a_gain_too_small_to_print_does_not_beat_guessing(noisy):
    estimate = cross_validate(
        ExtendedBinary(learner="logistic"), noisy[["x"]], noisy.grade
    ).estimate
    estimate.fold_gains = np.full(5, 0.0004)
    assert estimate.gain > estimate.noise
    assert not estimate.beats_guessing


def test_a_recall_of_zero_is_explained_and_the_cost_gives_what_is_promised(noisy, validate):
    noisy.loc[(noisy.grade == 3) & (noisy.index % 10 > 0), "grade"] = 2
    said = " ".join(validate(noisy).out.split())
    promised = re.search(r"Recall is 0.00 for 3: .*? --cost balanced gives (\S+)", said)[1]
    assert re.search(rf"(?m)^3 .* {promised}$", validate(noisy, "--cost", "balanced").out)
    assert float(promised) > 0.3


def test_the_reason_for_a_recall_of_zero_holds_for_a_class_that_is_often_predicted():
    random = np.random.default_rng(1)
    X = random.normal(size=(80, 4))
    y = pd.qcut(X[:, 0] + random.normal(size=80), 10, labels=False)
    report = cross_validate(ExtendedBinary(), X, y)
    never_right = np.setdiff1d(y, y[report.predicted == y])
    assert max(np.sum(report.predicted == rank) for rank in never_right) >= np.bincount(y).max()
    names = ", ".join(map(str, never_right))
    reason = "for such rows, another class seems the better choice"
    assert f"Recall is 0.00 for {names}: {reason}" in " ".join(str(report).split())


def test_an_accuracy_below_the_guesss_is_explained_likewise(validate, random):
    x = random.normal(size=900)
    grade = np.digitize(0.5 * x + random.normal(size=900), [0.15, 0.55])
    frame = pd.DataFrame({"x": x, "grade": grade})
    promised = re.search(r"--cost accuracy gives (\S+)", validate(frame, *LOGISTIC).out)[1]
    assert validate(frame, "--cost", "accuracy", *LOGISTIC).figure("accuracy") == float(promised)


@pytest.mark.parametrize("classes", [4, 30])
def test_the_report_fits_100_columns(validate, random, classes):
    question = "How satisfied were you with the service that you had from our staff on visit {}"
    frame = pd.DataFrame({question.format(n): random.normal(size=600) for n in range(4)})
    names = [f"{rank} - which is a rather long name for one class" for rank in range(classes)]
    grade = pd.qcut(frame.iloc[:, 0] + frame.iloc[:, 1], classes, labels=names)
    flags = ["--explain-all", "--method", "extended,midpoint,multiclass", *LOGISTIC]
    assert max(map(len, validate(frame.assign(grade=grade), *flags).out.splitlines())) <= 100


# ---- In Python ----


def test_python_gives_the_commands_report_and_predictions(noisy, validate, random):
    noisy["w"], noisy["shop"] = random.uniform(0.2, 3, 300).round(2), np.arange(300) // 3
    noisy.loc[:9, "w"] = 0
    flags = ["--weight", "w", "--group", "shop", "--folds", 3, "--out", "out.csv"]
    result, rows = validate(noisy, *flags), pd.read_csv("out.csv")
    X = noisy[["x", "z", "useless"]]
    report = cross_validate(ExtendedBinary(), X, noisy.grade, noisy.w, noisy.shop, folds=3)
    assert result.out.startswith(f"{report}\n")
    assert report.estimate.measures["accuracy"] == pytest.approx(
        result.figure("accuracy"), abs=1e-4
    )
    assert report.predicted.tolist() == [None] * 10 + rows.predicted[10:].tolist()
    assert np.allclose(report.probabilities, rows.filter(like="p_"), atol=1e-6, equal_nan=True)


def test_pythons_advice_keeps_its_word_too(noisy):
    model, X = ExtendedBinary(learner="logistic"), noisy.drop(columns="grade")
    report = cross_validate(model, X.assign(leak=noisy.grade), noisy.grade)
    assert "drop ['leak'] from X" in str(report)
    followed = cross_validate(model, X, noisy.grade)
    assert report.doubts[0].estimate.measures == followed.estimate.measures
