"""A doubt states a fact, its advice keeps its word, and an ordinary table raises none."""

import shlex

import numpy as np
import pandas as pd
import pytest
from conftest import LOGISTIC, problem, visits

NO_GAIN = "does not clearly beat guessing"


@pytest.fixture
def rated():
    X, y = problem(noise=1.5)
    return pd.DataFrame(X.round(4), columns=["x", "z", "useless"]).assign(grade=y)


@pytest.fixture
def doubts(validate):
    """Return a table's doubts, having checked that following each gives what it promises."""

    def run(frame, *flags):
        found = validate(frame, *flags).doubts
        for advice, promised in found.items():
            if promised:
                assert validate(frame, *flags, *shlex.split(advice)).answer == promised
        return found

    return run


# ---- One column gives the label ----

COPIES = {
    "a copy": lambda y, random: y,
    "words": lambda y, random: y.map(dict(enumerate(["red", "amber", "green", "blue"]))),
    "the score that was cut": lambda y, random: (y + random.random(len(y))).round(3),
    "a copy with blanks": lambda y, random: y.mask(y.index % 5 == 0),
    "a copy with typos": lambda y, random: y.mask(y.index % 40 == 0, 3 - y),
}


@pytest.mark.parametrize("kind", COPIES)
def test_a_column_that_gives_the_label_is_named(doubts, rated, random, kind):
    found = doubts(rated.assign(leak=COPIES[kind](rated.grade, random)), *LOGISTIC)
    assert list(found) == ["--drop leak"]
    assert "beats guessing" in found["--drop leak"]


def test_every_such_column_is_named(doubts, rated, random):
    leaks = {"colour": COPIES["words"](rated.grade, random), "stars": rated.grade + 1}
    assert list(doubts(rated.assign(**leaks), *LOGISTIC)) == ["--drop colour --drop stars"]


def test_ids_that_are_sorted_by_the_label_can_be_dropped_or_grouped(doubts, random):
    person = np.arange(60).repeat(5)
    frame = pd.DataFrame({"MRN": 5000 + person, "x": random.random(300), "grade": person // 20})
    found = doubts(frame, *LOGISTIC)
    assert list(found) == ["--drop MRN", "--group MRN"]
    assert all(NO_GAIN in answer for answer in found.values())


def test_train_states_the_fact_too(train, rated):
    assert "leak alone gives the label" in train(rated.assign(leak=rated.grade), *LOGISTIC).out
    assert "Doubt" not in train(rated, *LOGISTIC).out


def test_the_dropped_source_of_the_label_raises_no_doubt(doubts, rated, random):
    score = 10 * rated.grade + random.integers(10, size=300)
    assert not doubts(rated.assign(score=score), "--drop", "score", *LOGISTIC)


# ---- Repeated people ----


@pytest.mark.parametrize(
    ("name", "form", "people", "flags"),
    [
        ("MRN", "S{}", 60, []),
        ("Probandennummer", "{}", 60, []),
        ("subj", "{}", 12, []),
        ("patient_id", "P{}", 6, []),
        ("USUBJID", "S{}", 60, ["--drop", "USUBJID"]),
    ],
)
def test_repeated_people_are_found_whatever_their_column_is_called(
    doubts, random, name, form, people, flags
):
    person, frame = visits(random, people)
    found = doubts(frame.assign(**{name: [form.format(n) for n in person]}), *flags)
    assert NO_GAIN in found[f"--group {name}"]


def test_a_measurement_that_marks_out_a_person_is_no_copy_of_the_label(doubts, random):
    person, frame = visits(random)
    assert not doubts(frame.assign(farm=person), "--group", "farm", *LOGISTIC)
    leaky = frame.assign(farm=person, leak=frame.grade)
    assert list(doubts(leaky, "--group", "farm", *LOGISTIC)) == ["--drop leak"]


def test_two_unnamed_ids_are_both_held_out(doubts, random):
    pupil, teacher = random.integers(40, size=(2, 3000))
    grade = random.integers(2, size=40)[pupil] + random.integers(2, size=40)[teacher]
    frame = pd.DataFrame({"pupil": pupil, "teacher": teacher}).map("n{}".format)
    found = doubts(frame.assign(x=random.random(3000), grade=grade), *LOGISTIC)
    advice, answer = found.popitem()
    assert set(advice.split()) == {"--group", "pupil", "teacher"}
    assert NO_GAIN in answer


def test_a_measurement_is_not_taken_for_a_person(doubts, random):
    pressure = random.integers(90, 180, 900)
    grade = (pressure % 10 == 0) * 1 + (pressure + random.normal(0, 9, 900) > 140)
    assert not doubts(pd.DataFrame({"pressure": pressure, "grade": grade}), *LOGISTIC)


def test_a_suspect_that_makes_no_difference_is_not_reported(validate, fits, random):
    shop = random.permutation(60).repeat(10)
    quality = random.normal(size=60)[shop] + random.normal(0, 0.01, 600)
    grade = np.digitize(quality + random.normal(0, 0.5, 600), [-0.5, 0.5])
    frame = pd.DataFrame({"shop": shop, "x": quality, "grade": grade})
    assert "Doubt" not in validate(frame, *LOGISTIC).out
    assert len(fits) == 10


# ---- Copies ----


def test_rows_that_are_copies_but_for_one_column(doubts, random):
    rows = pd.DataFrame(random.normal(size=(150, 6)).round(3)).add_prefix("m")
    rows["grade"] = np.arange(150) % 4
    found = doubts(pd.concat([rows.assign(sheet=sheet) for sheet in ("May", "June", "July")]))
    assert NO_GAIN in found["--drop sheet"]


def test_an_ordinary_table_is_fitted_only_once_per_fold(validate, fits, random):
    X, _ = problem(600)
    frame = pd.DataFrame({"x": X[:, 0], "age": random.integers(18, 70, 600)})
    frame["job"] = random.choice(list("abcdef"), 600)
    score = frame.x + frame.age / 10 + (frame.job < "c")
    assert "Doubt" not in validate(frame.assign(grade=pd.qcut(score, 4, labels=False))).out
    assert len(fits) == 5
