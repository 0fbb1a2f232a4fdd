"""train, score and cross-validate, on tables with the faults that real ones have."""

import io
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import torch
from conftest import ROOT

from models import commands, network
from models.features import Features

ORDER = ["--order", "low,medium,high"]
TRAIN = ["train", "t.csv", "--label", "grade", "--out", "m.pt"]
COMMAND = [sys.executable, "-m", "models"]


@pytest.fixture
def table():
    random = np.random.default_rng(0)
    size, town = random.normal(size=120).round(3), random.choice(["Ayr", "Bath"], 120)
    grade = np.array(["low", "medium", "high"])[np.digitize(size + (town == "Ayr"), [0, 1])]
    return pd.DataFrame({"size": size, "town": town, "grade": grade}).astype(object)


@pytest.fixture
def train(ordinal):
    def run(frame, *arguments):
        frame.to_csv("t.csv", index=False)
        return ordinal(*TRAIN, *arguments)

    return run


@pytest.fixture
def score(ordinal):
    def run(frame, *arguments):
        frame.to_csv("new.csv", index=False)
        return ordinal("score", "m.pt", "new.csv", *arguments)

    return run


def parse(result):
    assert result.code == 0, result.err
    return pd.read_csv(io.StringIO(result.out))


@pytest.mark.parametrize("method", ["extended", "midpoint", "multiclass"])
@pytest.mark.parametrize("learner", ["network", "logistic"])
def test_train_then_score(table, train, score, method, learner):
    said = train(table, *ORDER, "--method", method, "--learner", learner).out
    assert "120 used, 0 skipped" in said
    assert "Numeric: size\nCategorical: town\n" in said
    assert f"low ({sum(table.grade == 'low')}) < medium" in said
    result = score(table)
    scored = parse(result)
    chances = [] if method == "midpoint" else ["p_low", "p_medium", "p_high"]
    assert list(scored) == [*table, "predicted", *chances]
    assert scored[list(table)].to_numpy().tolist() == table.to_numpy().tolist()
    right = np.mean(scored.predicted == scored.grade)
    assert right > 0.85
    assert re.search(rf"accuracy +{right:.4f}", result.err)
    assert not chances or np.allclose(scored[chances].sum(axis=1), 1, atol=1e-5)


def test_score_matches_columns_by_name_and_needs_no_label(table, train, score):
    train(table, *ORDER)
    moved = score(table[["town", "size"]].rename(columns=str.upper).assign(predicted=1))
    assert parse(moved).new_p_low.equals(parse(score(table)).p_low)
    assert moved.err == ""
    score(table[["town"]]).refused("new.csv", "no column 'size'")


def test_column_order_and_spelling_do_not_change_the_model(table, train, score):
    train(table, *ORDER)
    expected = score(table).out
    train(table.iloc[:, ::-1].replace("Ayr", " AYR.").rename(columns=str.title), *ORDER)
    assert score(table).out == expected


def test_text_labels_need_an_order_and_ignore_case(table, train):
    train(table).refused("t.csv", "--order", "'low'", "'medium'", "'high'")
    clean = train(table, *ORDER).out
    table.loc[5, "grade"] = f" {table.grade[5].upper()} "
    assert train(table, *ORDER).out == clean
    table.loc[7, "grade"] = "middling"
    train(table, *ORDER).refused("t.csv, line 9", "'middling'")
    train(table, "--order", "low,LOW,high").refused("--order", "once")


def test_numeric_labels_sort_as_numbers_and_score_may_meet_new_ones(table, train, score):
    table.grade = table.grade.map({"low": -1, "medium": 2.5, "high": 10})
    assert re.search(r"-1 \(\d+\) < 2.5 \(\d+\) < 10 \(", train(table).out)
    table.loc[0, "grade"] = -5
    result = score(table)
    assert list(parse(result))[-3:] == ["p_-1", "p_2.5", "p_10"]
    right = np.mean(parse(result).predicted == table.grade)
    assert re.search(rf"accuracy +{right:.4f}", result.err)
    assert re.search(r"-5 +-1 +2.5 +10\n", result.err)


def test_absent_classes_keep_their_place(table, train, score, ordinal):
    order = ["--order", "none,low,fair,medium,high,top"]
    table.loc[0, "grade"] = "top"  # in one fold only
    assert "fair (0)" in train(table, *order).out
    result = score(table.assign(grade="medium")[table["size"] < -1.5])
    assert list(parse(result))[4:] == [f"p_{name}" for name in order[1].split(",")]
    assert re.search(r"mean error in ranks +2.0000", result.err)  # low is two below medium
    said = ordinal("cross-validate", "t.csv", "--label", "grade", *order).out
    confusion = np.array([line.split()[1:] for line in said.splitlines()[-6:]], dtype=int)
    assert confusion.sum(axis=1).tolist() == [sum(table.grade == n) for n in order[1].split(",")]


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
    assert "Left out" not in train(table, *ORDER, "--keep", name or 1).out


def test_a_possible_id_needs_a_decision_and_real_predictors_stay(table, train):
    table["paid"] = np.arange(120) ** 2 % 1009
    table["heat index"] = np.random.default_rng(0).integers(0, 400, 120)
    table["n"] = np.arange(120) * 3
    train(table, *ORDER).refused("--drop 'n'", "--keep 'n'")
    assert "Numeric: size, paid, heat index\n" in train(table, *ORDER, "--drop", "N").out


def test_blanks_and_new_categories(table, train, score):
    table.loc[:2, "grade"], table.loc[3:5, "size"], table.loc[6, "town"] = None, "NA", None
    assert "117 used, 3 skipped" in train(table, *ORDER).out
    table.loc[7, "town"] = "Cork"
    result = score(table)
    assert parse(result).p_low.notna().sum() == 120
    assert "town: 1 cell(s) with a new category" in result.err
    assert "120 scored, 117 with a label" in result.err
    assert parse(score(table[3:4])).p_low[0] == pytest.approx(parse(result).p_low[3], abs=1e-5)


@pytest.mark.parametrize("word", ["about 3", "inf", "1,234.5"])
def test_a_stray_word_among_numbers_is_an_error(table, train, score, word):
    train(table, *ORDER)
    table.loc[10, "size"] = word
    score(table).refused("new.csv, line 12", repr(word), "'size'")
    train(table, *ORDER).refused("t.csv, line 12", repr(word), "'size'")


def test_digits_mixed_with_words_are_categories_but_prices_are_not(table, train):
    table["doors"], table["zone"] = ["2", "3", "4", "5more"] * 30, [1, 2, 3] * 40
    assert "Categorical: town, doors, zone" in train(table, *ORDER, "--categorical", "zone").out
    table["cost"] = [f"${n % 50},000" for n in range(120)]
    train(table, *ORDER).refused("line 2", "'cost'")


def test_a_second_header_row_is_pointed_out(table, train):
    table.loc[0] = "Response"
    train(table, *ORDER).refused("line 2", "second header row")


def test_limits(table, train):
    train(table.assign(grade=1)).refused("t.csv", "only one class")
    train(table.assign(grade=range(120))).refused("t.csv", "120 distinct", "regression")
    many = pd.concat([table] * 20).assign(code=[f"c{n % 1100}" for n in range(2400)])
    train(many, *ORDER).refused("t.csv", "'code'", "1,100 categories")
    assert sorted(os.listdir()) == ["t.csv"]


def test_no_header(table, ordinal):
    table[["size", "grade", "town"]].to_csv("t.csv", header=False, index=False)
    table[["size", "town"]].to_csv("new.csv", header=False, index=False)
    ordinal("train", "t.csv", "--label", "grade").refused("--no-header")
    assert "120 used" in ordinal("train", "t.csv", "--label", 2, "--no-header", *ORDER).out
    full, bare = (parse(ordinal("score", "models/t.ordinal.pt", f)) for f in ("t.csv", "new.csv"))
    assert full.drop(columns="2").equals(bare)
    Path("t.csv").write_text("Grades\n" + Path("t.csv").read_text())
    assert "starts on line 2" in ordinal("score", "models/t.ordinal.pt", "t.csv").err


def test_encodings(table, ordinal):
    table.replace("Ayr", "Köln").to_csv("t.csv", index=False, encoding="cp1252")
    ordinal(*TRAIN, *ORDER).refused("t.csv", "--encoding")
    ordinal(*TRAIN, *ORDER, "--encoding", "cp1252")
    assert "Köln" in ordinal("score", "m.pt", "t.csv", "--encoding", "cp1252").out


def test_words_stay_words_in_a_spreadsheet(table, train, score):
    train(table.replace("low", "=low"), "--order", "=low,medium,high")
    new = pd.DataFrame({"size": [-3, -3], "town": "Ayr", "@note": ["=1+1", "-2.5"]})
    assert score(new, "--out", "out.csv").out == ""
    lines = Path("out.csv").read_text().splitlines()
    assert lines[0].startswith("size,town,'@note,predicted,")
    assert lines[1].startswith("-3,Ayr,'=1+1,'=low,")
    assert lines[2].startswith("-3,Ayr,-2.5,")


def test_folds_are_stratified_and_seeded():
    ranks = np.repeat([0, 1, 2], [50, 23, 2])
    folds = commands.stratified_folds(ranks, 5, seed=0)
    assert np.ptp(pd.crosstab(ranks, folds).to_numpy(), axis=1).max() == 1
    assert np.array_equal(folds, commands.stratified_folds(ranks, 5, seed=0))
    assert not np.array_equal(folds, commands.stratified_folds(ranks, 5, seed=1))


def test_cross_validation_prepares_inside_each_fold(table, ordinal, monkeypatch):
    sizes, fit = [], Features.fit
    monkeypatch.setattr(Features, "fit", lambda c, n: sizes.append(len(c["size"])) or fit(c, n))
    table.to_csv("t.csv", index=False)
    arguments = ["cross-validate", "t.csv", "--label", "grade", *ORDER]
    said = ordinal(*arguments, "--folds", 3, "--method", "extended,midpoint").out
    assert sizes == [80] * 6
    assert re.search(r"extended +midpoint +always the median\naccuracy( +\S+ \+- \S+){3}\n", said)
    ordinal(*arguments, "--folds", 121).refused("t.csv", "120 rows")
    ordinal(*arguments, "--folds", 1).refused("--folds")


def test_outputs_never_replace_inputs(table, train, score):
    train(table, *ORDER)
    os.symlink("t.csv", "link.csv")
    model = Path("m.pt").read_bytes()
    for path in ("t.csv", "link.csv"):
        train(table, *ORDER, "--out", path).refused(path, "an input")
    for path in ("new.csv", "m.pt"):
        score(table, "--out", path).refused(path, "an input")
    assert Path("m.pt").read_bytes() == model
    assert Path("t.csv").read_text() == Path("new.csv").read_text() == table.to_csv(index=False)


def test_ctrl_c_keeps_the_old_model(table, train, monkeypatch):
    train(table, *ORDER)
    model = Path("m.pt").read_bytes()

    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(network, "forward", interrupt)
    result = train(table, *ORDER, "--seed", 1)
    assert (result.code, result.err) == (130, "")
    assert Path("m.pt").read_bytes() == model
    assert sorted(os.listdir()) == ["m.pt", "t.csv"]


class RunsCode:
    def __reduce__(self):
        return os.mkdir, ("ran",)


def test_bad_models_are_refused_and_run_nothing(table, train, score):
    score(table).refused("m.pt", "No such file")
    train(table, *ORDER)
    good, saved = Path("m.pt").read_bytes(), torch.load("m.pt")
    weight = saved["weights"]["second"].numpy().tobytes()
    for content in (b"", good[:-100], good.replace(weight, bytes(len(weight)))):
        Path("m.pt").write_bytes(content)
        score(table).refused("m.pt", "damaged")
    torch.save(saved | {"format": 2}, "m.pt")
    score(table).refused("m.pt", "newer release")
    torch.save(RunsCode(), "m.pt")
    score(table).refused("m.pt", "damaged")
    assert not Path("ran").exists()


def test_progress_shows_only_on_a_terminal(table, train, monkeypatch):
    assert train(table, *ORDER).err == ""
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert "training step" in train(table, *ORDER).err


def test_a_closed_pipe_is_quiet(table, train):
    train(table, *ORDER)
    line = [*COMMAND, "score", Path("m.pt").resolve(), Path("t.csv").resolve()]
    with subprocess.Popen(line, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as child:
        child.stdout.close()
        assert child.stderr.read() == b""


@pytest.mark.parametrize("arguments", [["--help"], ["train"]])
def test_help_and_argument_errors_do_not_wait_for_torch(arguments):
    environment = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    result = subprocess.run([*COMMAND, *arguments], cwd=ROOT, env=environment, capture_output=True)
    assert b"argparse" in result.stderr
    assert b"torch" not in result.stderr


def test_the_readmes_commands_run(ordinal):
    os.symlink(ROOT / "data", "data")
    lines = re.findall(r"(?m)^python -m models (.*)$", (ROOT / "README.md").read_text("utf-8"))
    assert [ordinal(*shlex.split(line)).code for line in lines] == [0, 0, 0]
