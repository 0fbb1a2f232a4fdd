"""train and score: their flags, their output, and their agreement with Python."""

import os
import re
import shlex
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


def test_text_labels_need_an_order_and_ignore_case(table, train):
    train(table, refused=["t.csv", "--order high,low,medium\n"])
    clean = train(table, *ORDER).out
    table.loc[5, "grade"] = f" {table.grade[5].upper()} "
    assert train(table, *ORDER).out == clean
    table.loc[7, "grade"] = "middling"
    train(table, *ORDER, refused=["t.csv, line 9", "'middling'", "--missing middling"])
    train(table, "--order", "low,LOW,high", refused=["once"])


def test_the_suggested_order_can_be_pasted(table, train):
    table.grade = table.grade.map({"low": "- don't", "medium": 'so, "so"', "high": "$good"})
    message = train(table, refused=["--order"]).err
    assert "120 used" in train(table, *shlex.split(message[message.rindex("--order") :])).out


@pytest.mark.parametrize(
    "labels",
    [
        ["1 - poor", "2", "10 - great"],
        ["$5", "$10", "$200"],
        ["18_24", "25_34", "100_120"],
        ["1 star", "2 stars", "10 stars"],
    ],
)
def test_labels_that_begin_with_their_number_need_no_order(table, train, score, labels):
    table.grade = table.grade.map(dict(zip(LEVELS, labels, strict=True)))
    train(table)
    scored = score(table).scored
    assert list(scored)[-3:] == [f"p_{label}" for label in labels]
    assert set(scored.predicted) == set(labels)


@pytest.mark.parametrize(
    "labels",
    [
        ["3 days", "2 weeks", "6 months"],
        ["5 times a year", "1 time a week", "2 times a day"],
        ["500-999", "1,000-1,999", "2,000+"],
    ],
)
def test_a_leading_number_that_could_mislead_is_not_used(table, train, labels):
    train(
        table.assign(grade=table.grade.map(dict(zip(LEVELS, labels, strict=True)))),
        refused=["--order"],
    )


def test_a_code_for_no_answer_is_asked_about(table, train, score):
    table.grade = table.grade.map({"low": 1, "medium": 2, "high": 3})
    table.loc[4:9, "grade"] = 99
    train(table, refused=["line 6", "--missing 99", "--order 1,2,3,99"])
    assert "< 99 (6)" in train(table, "--order", "1,2,3,99").out
    assert "114 used, 6 skipped" in train(table, "--missing", 99).out
    assert "120 scored, 114 with a label\n" in score(table).err


def test_numeric_labels_sort_as_numbers_and_score_may_meet_new_ones(table, train, score):
    table.grade = table.grade.map({"low": -1, "medium": 2.5, "high": 10})
    assert re.search(r"-1 \(\d+\) < 2.5 \(\d+\) < 10 \(", train(table).out)
    table.loc[0, "grade"] = -5
    result = score(table)
    assert list(result.scored)[-3:] == ["p_-1", "p_2.5", "p_10"]
    right = np.mean(result.scored.predicted == table.grade)
    assert result.figure("accuracy") == pytest.approx(right, abs=1e-4)
    assert re.search(r"-5 +-1 +2.5 +10 +recall\n", result.err)


def test_an_odd_label_never_blocks_score(table, train, score):
    train(table, *ORDER)
    table.loc[[0, 7], "grade"] = "pending"
    result = score(table)
    assert result.scored.predicted.notna().sum() == 120
    assert "118 with a label, 2 left out of the report" in result.err
    right = np.sum(result.scored.predicted == table.grade) / 118
    assert result.figure("accuracy") == pytest.approx(right, abs=1e-4)


def test_absent_classes_keep_their_place(table, train, score):
    order = "none,low,fair,medium,high,top"
    assert "fair (0)" in train(table, "--order", order).out
    result = score(table.assign(grade="medium")[table["size"] < -1.5])
    assert list(result.scored)[4:] == [f"p_{name}" for name in order.split(",")]
    assert result.figure("mean error in ranks") == 2  # low is two below medium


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


def test_blanks_and_new_categories(table, train, score):
    table.loc[:2, "grade"], table.loc[3:5, "size"], table.loc[6, "town"] = None, "#DIV/0!", None
    said = train(table, *ORDER).out
    assert "117 used, 3 skipped" in said
    assert "answers" not in said
    table.loc[7, "town"] = "Cork"
    result = score(table)
    assert result.scored.p_low.notna().sum() == 120
    assert "town: 1 cell(s) with a new category" in result.err
    assert "120 scored, 117 with a label" in result.err
    assert np.allclose(score(table[3:4]).chances, result.chances[3], atol=1e-5)


def test_a_change_of_unit_is_pointed_out(table, train, score):
    table["size"] = 2000 + 500 * table["size"]
    train(table, *ORDER)
    assert "far outside" not in score(table).err
    assert (
        "size: 100% of the values lie far outside"
        in score(table.assign(size=table["size"] / 20 - 300)).err
    )


def test_limits(table, train):
    train(table.assign(grade=1), refused=["t.csv", "only one class"])
    train(table.assign(grade=range(120)), refused=["t.csv", "120 distinct", "regression"])
    train(table.assign(size=1, town=None), *ORDER, refused=["t.csv", "no predictors"])
    assert sorted(os.listdir()) == ["t.csv"]


def test_no_header(table, ordinal):
    table[["size", "grade", "town"]].to_csv("t.csv", header=False, index=False)
    table[["size", "town"]].to_csv("new.csv", header=False, index=False)
    ordinal("train", "t.csv", "--label", "grade", refused=["--no-header"])
    assert "120 used" in ordinal("train", "t.csv", "--label", 2, "--no-header", *ORDER).out
    full, bare = (ordinal("score", "models/t.ordinal.pt", f).scored for f in ("t.csv", "new.csv"))
    assert full.drop(columns="2").equals(bare)
    unnamed = pd.read_csv("new.csv", header=None)
    assert load("models/t.ordinal.pt").predict(unnamed).tolist() == bare.predicted.tolist()
    Path("t.csv").write_text("Grades\n" + Path("t.csv").read_text())
    assert "starts on line 2" in ordinal("score", "models/t.ordinal.pt", "t.csv").err


def test_words_stay_words_in_a_spreadsheet_and_can_be_scored_again(table, train, score):
    table = table.replace({"low": "=low", "Ayr": "+", "Bath": "-"}).rename(columns={"town": "@t"})
    train(table, "--order", "=low,medium,high")
    new = pd.DataFrame({"size": -3, "@t": "+", "note": ["=1+1", "-2.5", 'a, "b"\nc']})
    assert score(new, "--out", "out.csv").out == ""
    lines = Path("out.csv").read_text().splitlines()
    assert lines[0].startswith("size,'@t,note,predicted,")
    assert lines[1].startswith("-3,'+,'=1+1,'=low,")
    assert lines[2].startswith("-3,'+,-2.5,")
    assert pd.read_csv("out.csv").note[2] == new.note[2]
    once = score(table)
    twice = score(once.out)
    assert np.array_equal(twice.scored.filter(like="new_p_"), once.chances)
    assert twice.err == once.err


def test_money_that_is_also_an_address_stays_text(table, train, score):
    train(table, *ORDER)
    notes = ["-A$1", "-USD5", "-$5", "+1e3"]
    assert list(score(table[:4].assign(note=notes)).scored.note) == ["'-A$1", "'-USD5", *notes[2:]]


def test_ranges_and_costs(table, train, score):
    table["size"] = table["size"].sample(frac=1, random_state=0).to_numpy()  # so that it is unsure
    train(table, *ORDER, "--cost", "accuracy")
    result, model = score(table, "--range", 0.7), load("m.pt")
    low, high = model.predict_range(table, 0.7)
    assert result.scored.range_low.tolist() == low.tolist() != high.tolist()
    assert result.scored.range_high.tolist() == high.tolist()
    assert result.scored.predicted.tolist() == [LEVELS[i] for i in result.chances.argmax(axis=1)]
    medians = (result.chances.cumsum(axis=1) < 0.5).sum(axis=1)
    assert score(table, "--cost", "absolute").scored.predicted.tolist() == [
        LEVELS[i] for i in medians
    ]
    score(table, "--range", 80, refused=["--range"])
    train(table, *ORDER, "--method", "midpoint", "--cost", "balanced", refused=["midpoint"])


def test_counts_give_what_repeated_rows_give(train, score):
    counts = pd.DataFrame(
        {"site": list("aaabbb"), "grade": LEVELS * 2, "n": [80, 15, 5, 5, 25, 70]}
    )
    train(counts, *ORDER, "--weight", "n")
    weighted = score(counts, "--weight", "n")
    assert np.allclose(weighted.chances[[0, 3]].ravel(), counts.n / 100, atol=0.04)
    assert weighted.figure("accuracy") == 0.75
    train(counts.loc[counts.index.repeat(counts.n), ["site", "grade"]], *ORDER)
    assert np.array_equal(score(counts).chances, weighted.chances)
    train(counts.replace(25, -1), *ORDER, "--weight", "n", refused=["line 6", "weight"])


def test_progress_shows_only_on_a_terminal(table, train, monkeypatch):
    assert train(table, *ORDER).err == ""
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert "training step" in train(table, *ORDER).err


@pytest.mark.parametrize("error", [MemoryError(), RuntimeError("can't allocate memory")])
def test_running_out_of_memory_is_one_line(table, train, monkeypatch, error):
    def fail(*_):
        raise error

    monkeypatch.setattr(ExtendedBinary, "fit", fail)
    train(table, *ORDER, refused=["t.csv", "out of memory"])


@pytest.mark.parametrize(("arguments", "code"), [(["--help"], 0), (["train"], 2)])
def test_help_and_argument_errors_do_not_wait_for_torch(arguments, code):
    line = [sys.executable, "-X", "importtime", "-m", "models", *arguments]
    result = subprocess.run(line, cwd=ROOT, capture_output=True)
    assert result.returncode == code
    assert b"argparse" in result.stderr
    assert b"torch" not in result.stderr
