"""train and score: their flags, their output, and their agreement with Python."""

import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from conftest import LEVELS, ORDER, ROOT

from models import ExtendedBinary, Midpoint, Multiclass, load, save

METHODS = {"extended": ExtendedBinary, "midpoint": Midpoint, "multiclass": Multiclass}


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("learner", ["network", "logistic"])
def test_train_then_score_gives_what_python_gives(table, train, score, method, learner):
    said = train(table, *ORDER, "--method", method, "--learner", learner, "--seed", 3).out
    assert "120 used, 0 skipped" in said
    assert "Numeric: size\nCategorical: town\n" in said
    assert f"low ({sum(table.grade == 'low')}) < medium" in said
    result = score(table)
    chances = [] if method == "midpoint" else ["p_low", "p_medium", "p_high"]
    assert list(result.scored) == [*table, "predicted", *chances]
    assert result.scored[list(table)].to_numpy().tolist() == table.to_numpy().tolist()
    right = np.mean(result.scored.predicted == table.grade)
    assert right > 0.85
    assert result.figure("accuracy") == pytest.approx(right, abs=1e-4)

    X = pd.read_csv("t.csv")[["town", "size"]]
    model = METHODS[method](learner=learner, seed=3, order=LEVELS).fit(X, table.grade)
    assert model.predict(X).tolist() == result.scored.predicted.tolist()
    assert load("m.pt").get_params() == model.get_params() | {"missing": []}
    if chances:
        assert np.allclose(result.chances, model.predict_proba(X, ordered=True), atol=1e-6)


def test_score_takes_a_model_from_python(table, score):
    model = ExtendedBinary(order=LEVELS).fit(table[["size", "town"]], table.grade)
    save(model, "m.pt")
    result = score(table)
    assert np.allclose(result.chances, model.predict_proba(table, ordered=True), atol=1e-6)
    assert "120 with a label" in result.err
    save(model.fit(table[["size", "town"]].to_numpy(), table.grade), "m.pt")
    assert score(table.to_csv(index=False, header=False)).figure("accuracy") > 0.85


def test_score_matches_columns_by_name_and_needs_no_label(table, train, score):
    train(table.rename(columns={"size": "floor_size"}), *ORDER)
    moved = score(
        table[["town", "size"]].set_axis(["TOWN", "Floor Size"], axis=1).assign(predicted=1)
    )
    assert moved.scored.new_p_low.equals(
        score(table.rename(columns={"size": "floor_size"})).scored.p_low
    )
    assert moved.err == ""
    score(table[["town"]], refused=["new.csv", "no column 'floor_size'"])


def test_column_order_and_spelling_do_not_change_the_model(table, train, score):
    train(table, *ORDER)
    expected = score(table).out
    messy = table.copy()
    messy.loc[:50, "town"] = messy.town.replace("Ayr", " AYR.")
    assert (
        "merged: Town (AYR. = Ayr)"
        in train(messy.iloc[:, ::-1].rename(columns=str.title), *ORDER).out
    )
    assert score(table).out == expected


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("", range(120)),
        ("n", np.random.default_rng(0).permutation(120)),
        ("RespondentID", np.arange(120) ** 2 % 1009),
        ("who", [f"person {i}" for i in range(120)]),
        ("same", [3] * 120),
    ],
)
def test_ids_and_constants_are_left_out(table, train, name, values):
    table.insert(0, name, values)
    assert f"Left out, unless you --keep them: {name or 1} (" in train(table, *ORDER).out
    kept = train(table, *ORDER, "--keep", name or 1).out
    assert re.search(rf"(Numeric|Categorical): {name or 1}, ", kept)


def test_a_possible_id_needs_a_decision_and_real_predictors_stay(table, train):
    table["paid"] = np.arange(120) ** 2 % 1009
    table["heat index"] = np.random.default_rng(0).integers(0, 400, 120)
    table["n"] = np.arange(120) * 3
    train(table, *ORDER, refused=["--drop n", "--keep n"])
    assert "Numeric: size, paid, heat index\n" in train(table, *ORDER, "--drop", "N").out


def test_every_unusable_column_is_reported_at_once(table, train):
    table["other"], table["n"] = table["size"], np.arange(120) * 3
    table.loc[3, "size"], table.loc[8, "other"] = "about 3", "1..2"
    train(table, refused=["line 5", "'size'", "line 10", "'other'", "--drop n", "--order"])


def test_progress_shows_only_on_a_terminal(table, train, monkeypatch):
    assert train(table, *ORDER).err == ""
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert "training step" in train(table, *ORDER).err


@pytest.mark.parametrize("error", [MemoryError(), RuntimeError("can't allocate memory")])
def test_running_out_of_memory_is_one_line(table, train, monkeypatch, error):
    def fail(*_):
        raise error

    monkeypatch.setattr("models.estimator.model.Settings.fit", fail)
    train(table, *ORDER, refused=["t.csv", "out of memory"])


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        (["--help"], 0),
        (["train"], 2),
        (["score", "m.pt", "absent.csv"], 1),
        (["train", "data/houses.csv", "--label", "prise"], 1),
        (["cross-validate", "data/houses.csv", "--label", "price"], 1),  # asks for the order
    ],
)
def test_help_errors_and_questions_do_not_wait_for_torch(arguments, code):
    line = [sys.executable, "-X", "importtime", "-m", "models", *arguments]
    result = subprocess.run(line, cwd=ROOT, capture_output=True)
    assert result.returncode == code
    assert b"argparse" in result.stderr
    assert b"torch" not in result.stderr


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"grade": 1}, "only one class"),
        ({"grade": range(120)}, "120 distinct"),
        ({"size": 1, "town": None, "grade": [0, 1] * 60}, "no predictors"),
    ],
)
def test_a_table_with_nothing_to_learn_is_refused(table, train, change, message):
    train(table.assign(**change), refused=["t.csv", message])
    assert os.listdir() == ["t.csv"]


def test_blanks_are_skipped_in_the_label_and_filled_elsewhere(table, train, score):
    table.loc[:2, "grade"], table.loc[3:5, "size"], table.loc[6, "town"] = None, "#DIV/0!", None
    said = train(table, *ORDER).out
    assert "117 used, 3 skipped" in said
    assert "answers" not in said
    result = score(table)
    assert result.scored.p_low.notna().sum() == 120
    assert "120 scored, 117 with a label" in result.err


def test_even_one_new_category_is_reported(table, train, score):
    train(table, *ORDER)
    table.loc[7, "town"] = "Cork"
    assert "town: 1 cell(s) with a new category" in score(table).err


@pytest.fixture
def headless(table, ordinal):
    """A model in its default place, trained on a file whose second column is the label."""
    table[["size", "grade", "town"]].to_csv("t.csv", header=False, index=False)
    table[["size", "town"]].to_csv("new.csv", header=False, index=False)
    assert "120 used" in ordinal("train", "t.csv", "--label", 2, "--no-header", *ORDER).out
    return "models/t.ordinal.pt"


def test_a_file_without_a_header_points_to_the_flag(headless, ordinal):
    ordinal("train", "t.csv", "--label", "grade", refused=["--no-header"])


def test_without_a_header_the_label_may_be_absent(headless, ordinal):
    full, bare = (ordinal("score", headless, name).scored for name in ("t.csv", "new.csv"))
    assert full.drop(columns="2").equals(bare)
    unnamed = pd.read_csv("new.csv", header=None)
    assert load(headless).predict(unnamed).tolist() == bare.predicted.tolist()


def test_without_a_header_a_title_is_passed_over(headless, ordinal):
    Path("t.csv").write_text("Grades\n" + Path("t.csv").read_text())
    assert "starts on line 2" in ordinal("score", headless, "t.csv").err


@pytest.fixture
def unsure(table, train):
    table["size"] = table["size"].sample(frac=1, random_state=0).to_numpy()
    train(table, *ORDER, "--cost", "accuracy")
    return table


def test_ranges_are_pythons(unsure, score):
    scored = score(unsure, "--range", 0.7).scored
    low, high = load("m.pt").predict_range(unsure, 0.7)
    assert scored.range_low.tolist() == low.tolist() != high.tolist()
    assert scored.range_high.tolist() == high.tolist()


def test_the_model_keeps_its_cost(unsure, score):
    result = score(unsure)
    assert result.scored.predicted.tolist() == [LEVELS[i] for i in result.chances.argmax(axis=1)]


def test_score_can_change_the_cost(unsure, score):
    result = score(unsure, "--cost", "absolute")
    medians = (result.chances.cumsum(axis=1) < 0.5).sum(axis=1)
    assert result.scored.predicted.tolist() == [LEVELS[i] for i in medians]


def test_a_range_is_a_share(table, score):
    score(table, "--range", 80, refused=["--range"])


def test_midpoint_takes_no_cost(table, train):
    train(table, *ORDER, "--method", "midpoint", "--cost", "balanced", refused=["midpoint"])


COUNTS = pd.DataFrame({"site": list("aaabbb"), "grade": LEVELS * 2, "n": [80, 15, 5, 5, 25, 70]})


def test_counts_give_what_repeated_rows_give(train, score):
    train(COUNTS, *ORDER, "--weight", "n")
    weighted = score(COUNTS).chances
    assert np.allclose(weighted[[0, 3]].ravel(), COUNTS.n / 100, atol=0.04)
    train(COUNTS.loc[COUNTS.index.repeat(COUNTS.n), ["site", "grade"]], *ORDER)
    assert np.array_equal(score(COUNTS).chances, weighted)


def test_scores_report_follows_the_weights(train, score):
    train(COUNTS, *ORDER, "--weight", "n")
    result = score(COUNTS, "--weight", "n")
    assert result.figure("accuracy") == 0.75
    assert "weighted by n" in result.err


@pytest.mark.parametrize("weight", [-1, "many", None])
def test_a_bad_weight_is_named(train, weight):
    counts = COUNTS.astype(object).replace({25: weight})
    train(counts, *ORDER, "--weight", "n", refused=["line 6", "weight"])


def test_python_matches_train_on_a_repeated_id_if_it_is_passed_as_groups(table, train, score):
    person = np.arange(120) // 3
    train(table.assign(person_id=person), *ORDER)
    model = ExtendedBinary(order=LEVELS).fit(table[["size", "town"]], table.grade, groups=person)
    assert np.allclose(score(table).chances, model.predict_proba(table, ordered=True), atol=1e-6)
