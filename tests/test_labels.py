"""An order is inferred only where the labels prove it, and the advice is safe to paste."""

import re

import numpy as np
import pytest
from conftest import LEVELS, LOGISTIC, ORDER

PROVEN = [
    ["1 - poor", "2", "10 - great"],
    ["1: never", "2: at times", "3: every day"],
    ["$5", "$10", "$200"],
    ["18_24", "25_34", "100_120"],
    ["1-9", "10-99", "100+"],
    ["1 star", "2 stars", "10 stars"],
    ["1st", "2nd", "11th"],
    ["5%", "10%", "50%"],
]
UNPROVEN = [
    ["3 days", "2 weeks", "6 months"],
    ["3 months", "1 year", "2 years"],
    ["3-month", "1-year", "2-year"],
    ["3 - 6 months", "1 - 2 years", "7 - 9 years"],
    ["$250", "$500", "$5k"],
    ["10-99", "100-999", "2k+"],
    ["5 times a year", "1 time a week", "2 times a day"],
    ["500-999", "1,000-1,999", "2,000+"],
    ["12-2019", "1-2020", "2-2020"],
    ["Under 18", "18-24", "25+"],
]


def relabelled(table, labels):
    return table.assign(grade=table.grade.map(dict(zip(LEVELS, labels, strict=True))))


@pytest.mark.parametrize("labels", PROVEN, ids=str)
def test_labels_that_prove_their_order(table, train, score, labels):
    train(relabelled(table, labels), *LOGISTIC)
    scored = score(table.drop(columns="grade")).scored
    assert list(scored)[-3:] == [f"p_{label}" for label in labels]
    assert set(scored.predicted) == set(labels)


@pytest.mark.parametrize("labels", UNPROVEN, ids=str)
def test_any_other_labels_are_asked_about_and_no_class_is_lost(table, train, labels):
    refusal = train(relabelled(table, labels), refused=["do not show their order"])
    assert "--missing" not in refusal.err
    assert "120 used" in train(relabelled(table, labels), *refusal.advice, *LOGISTIC).out


def test_text_labels_need_an_order(table, train):
    train(table, refused=["t.csv", "--order high,low,medium\n"])


def test_labels_ignore_case_and_spacing(table, train):
    clean = train(table, *ORDER).out
    table.loc[5, "grade"] = f" {table.grade[5].upper()} "
    assert train(table, *ORDER).out == clean


def test_a_label_outside_the_order_is_named(table, train):
    table.loc[7, "grade"] = "middling"
    refusal = train(table, *ORDER, refused=["line 9", "--order low,medium,high,middling"])
    assert refusal.advice == ["--missing", "grade=middling"]


def test_an_order_lists_each_label_once(table, train):
    train(table, "--order", "low,LOW,high", refused=["once"])


def test_the_suggested_order_can_be_pasted(table, train):
    table = relabelled(table, ["- don't", 'so, "so"', "$good"])
    assert "120 used" in train(table, *train(table, refused=["--order"]).advice).out


def test_a_word_beside_a_scale_may_be_a_class_or_a_blank(table, train):
    table = relabelled(table, ["1", "2", "3"])
    table.loc[:5, "grade"] = "Don't know"
    refusal = train(table, refused=["""--order "1,2,3,Don't know", or if"""])
    assert "114 used" in train(table, *refusal.advice).out


@pytest.mark.parametrize("codes", [[99], [9], [8, 9], [7], [-1], [2.65]], ids=str)
def test_a_code_or_a_total_is_asked_about(table, train, codes):
    table["grade"] = (np.arange(120) % 5 + 1).astype(object)
    table["answer"] = np.resize([*range(6), *codes], 120)
    table.loc[4 : 3 + len(codes), "grade"] = codes
    refusal = train(table, refused=["line 6", "if it is a class add --order"])
    said = train(table, *refusal.advice, *LOGISTIC).out
    assert f"blanked by --missing: grade ({len(codes)})\n" in said


def test_an_order_makes_a_far_label_a_class(table, train):
    assert "< 99 (" in train(relabelled(table, [1, 2, 99]), "--order", "1,2,99").out


def test_score_passes_over_the_codes_that_training_did(table, train, score):
    table = relabelled(table, [1, 2, 3])
    table.loc[4:9, "grade"] = 99
    train(table, "--missing", "grade=99")
    assert "120 scored, 114 with a label\n" in score(table).err


def test_numeric_labels_sort_as_numbers(table, train):
    said = train(relabelled(table, [-1, 2.5, 10])).out
    assert re.search(r"-1 \(\d+\) < 2.5 \(\d+\) < 10 \(", said)


def test_score_makes_room_for_a_new_number(table, train, score):
    table = relabelled(table, [-1, 2.5, 10])
    train(table)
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
