"""cross-validate cannot be flattered by repeated people, copied rows, counts or time."""

import re

import numpy as np
import pandas as pd
import pytest
from conftest import LOGISTIC, problem, visits


def is_whole(fits, rows_each):
    """Say whether each fit saw all or none of the rows that share the whole part of `x`."""
    return [set(np.unique(seen // 1, return_counts=True)[1]) for seen in fits] == [{rows_each}] * 5


@pytest.mark.parametrize("name", ["subject_id", "childid", "idcode", "ID_client", "hhid", "farm"])
def test_a_group_is_never_on_both_sides(validate, fits, random, name):
    person, frame = visits(random)
    flags = ["--group", name] if name == "farm" else []
    assert f"same {name} (40 groups)" in validate(frame.assign(**{name: person}), *flags).out
    assert is_whole(fits, 8)


def test_a_finer_id_does_not_displace_a_coarser(validate, fits, random):
    person, frame = visits(random)
    validate(frame.assign(visit_id=np.arange(320).clip(1), patient_id=person), *LOGISTIC)
    assert is_whole(fits, 8)


def test_crossed_ids_are_both_new_in_every_test(validate, fits, random):
    student, lecturer = random.integers(60, size=(2, 1500))
    frame = pd.DataFrame({"student_id": student, "lecturer_id": lecturer, "x": random.random(1500)})
    said = validate(frame.assign(grade=student % 3), "--out", "out.csv", *LOGISTIC).out
    rows = pd.read_csv("out.csv")
    tested = rows[rows.predicted.notna()]
    assert f"only {len(tested)} rows can be tested" in said
    new_in_some_fit = np.zeros(len(tested), bool)
    for seen in fits:
        trained = rows[np.isin(rows.x.round(12), seen.round(12))]
        is_known = tested.student_id.isin(trained.student_id)
        new_in_some_fit |= ~(is_known | tested.lecturer_id.isin(trained.lecturer_id)).to_numpy()
    assert new_in_some_fit.all()


def test_words_that_only_contain_id_are_predictors(train, random):
    names = ["paid", "uric acid", "idle", "ideology", "child", "case"]
    frame = pd.DataFrame(random.integers(50, size=(200, 6)), columns=names)
    assert f"Numeric: {', '.join(names)}\n" in train(frame.assign(grade=frame.paid // 20)).out


# ---- Copies ----


@pytest.mark.parametrize("answers", [4, 5, 12])
def test_copies_of_survey_rows_stay_together(validate, random, answers):
    survey = pd.DataFrame(random.integers(5, size=(150, answers))).add_prefix("q")
    result = validate(pd.concat([survey.assign(grade=np.arange(150) % 4)] * 3)[:-1])
    assert "repeat an earlier one" in result.out
    assert result.figure("accuracy") < 0.36


@pytest.mark.parametrize("rows", [120, 119])
def test_copies_of_a_few_survey_rows_stay_together(validate, random, rows):
    survey = pd.DataFrame(random.integers(5, size=(40, 4))).add_prefix("q")
    result = validate(pd.concat([survey.assign(grade=np.arange(40) % 4)] * 3)[:rows])
    assert "repeat an earlier one" in result.out
    assert "does not clearly beat guessing" in result.out


def test_a_plain_file_that_was_pasted_twice_is_noticed(validate, random):
    survey = pd.DataFrame(random.integers(5, size=(150, 3))).add_prefix("q")
    result = validate(pd.concat([survey.assign(grade=np.arange(150) % 4)] * 2))
    assert "does not clearly beat guessing" in result.out


def test_rows_that_match_by_chance_are_not_copies(validate, random):
    survey = pd.DataFrame(random.integers(2, size=(300, 4))).add_prefix("q")
    result = validate(survey.assign(grade=survey.sum(axis=1) % 3))
    assert "repeat" not in result.out
    assert result.figure("accuracy") > 0.95


@pytest.mark.parametrize(("cities", "rows", "noise"), [(20, 200, 0), (60, 300, 0.3)])
def test_columns_that_imply_each_other_do_not_make_copies(validate, random, cities, rows, noise):
    city = random.integers(cities, size=rows)
    frame = pd.DataFrame({"city": city, "country": city % 8}).map("n{}".format)
    grade = np.where(random.random(rows) < noise, 0, random.integers(3, size=cities)[city])
    result = validate(frame.assign(grade=grade))
    assert "repeat an earlier one" not in result.out
    assert result.figure("accuracy") > 0.55


def test_copies_stay_together_when_groups_are_given(validate, fits, random):
    frame = pd.DataFrame(
        {"x": np.arange(100) + 0.5, "z": random.random(100), "grade": np.arange(100) % 3}
    )
    validate(pd.concat([frame] * 2).assign(shop=np.arange(200)), "--group", "shop", *LOGISTIC)
    assert is_whole(fits, 2)


# ---- Counts ----


@pytest.fixture
def people(random):
    frame = pd.DataFrame(random.integers(3, size=(3000, 3)), columns=["a", "b", "c"])
    return frame.assign(grade=np.digitize(frame.a + random.normal(size=3000), [0.5, 1.5]))


@pytest.mark.parametrize("flags", [[], ["--drop", "c"]])
def test_counts_give_what_the_raw_rows_give(validate, people, flags):
    counts = people[(people.c > 0) | (people.b > 0)].value_counts().rename("n").reset_index()
    raw = counts.loc[counts.index.repeat(counts.n)].drop(columns="n")
    weighted = validate(counts, "--weight", "n", *flags, *LOGISTIC)
    assert "The weights are counts" in weighted.out
    assert weighted.figure("accuracy") == validate(raw, *flags, *LOGISTIC).figure("accuracy")


def test_percentages_are_not_counts(validate, people):
    shares = people.value_counts(normalize=True).rename("n").reset_index()
    validate(shares, "--weight", "n", refused=["t.csv", "needs counts"])


def test_whole_survey_weights_are_not_counts(validate, fits, random):
    frame = pd.DataFrame({"x": random.random(100), "w": random.integers(50, 99, 100)})
    validate(frame.assign(grade=np.arange(100) % 3), "--weight", "w", *LOGISTIC)
    assert list(map(len, fits)) == [80] * 5


# ---- Time ----


@pytest.fixture
def dated():
    X, y = problem(noise=0.8)
    day = pd.Timestamp("2020-01-01") + pd.to_timedelta((X[:, 0] * 20).round(), "D")
    return pd.DataFrame({"x": X[:, 0].round(5), "day": day, "grade": y})


def test_time_always_tests_on_later_rows(dated, validate, fits):
    validate(dated, "--time", "day", "--folds", 3, "--out", "out.csv")
    rows = pd.read_csv("out.csv")
    for seen in fits:
        trained = np.isin(rows.x, seen)
        assert rows.day[trained].max() < rows.day[~trained].min()
    assert list(map(len, fits)) == pytest.approx([75, 150, 225], abs=10)
    assert rows.predicted.isna().tolist() == np.isin(rows.x, fits[0]).tolist()


def test_time_shows_each_folds_period_and_score(dated, validate):
    said = validate(dated, "--time", "day", "--folds", 3, "--out", "out.csv", *LOGISTIC).out
    rows = pd.read_csv("out.csv")
    periods = re.findall(r"(?m)^(\S+) to (\S+) +(\S+) +\S+$", said)
    assert len(periods) == 3
    for first, last, printed in periods:
        fold = rows[rows.day.between(first, last)]
        misses = fold.filter(like="p_").to_numpy().cumsum(1) - np.eye(4)[fold.grade].cumsum(1)
        assert float(printed) == pytest.approx(np.square(misses).sum(1).mean(), abs=1e-4)


def test_time_needs_dates_or_numbers(dated, validate):
    validate(dated.assign(day="soon"), "--time", "day", refused=["line 2", "--time"])


@pytest.mark.parametrize("name", ["patient_id", "MRN"])
def test_time_does_not_claim_to_hold_people_out(validate, random, name):
    person, frame = visits(random)
    said = validate(
        frame.assign(t=np.arange(320) % 8, **{name: person}), "--time", "t", *LOGISTIC
    ).out
    assert "held out together" not in said
    assert f"same {name} can be in both the training and the test rows" in said


def test_a_period_that_weighs_nothing_is_passed_over(dated, validate):
    weights = (dated.day > "2019-12-20") * 1.5
    said = validate(dated.assign(w=weights), "--time", "day", "--weight", "w", *LOGISTIC).out
    assert f"{sum(weights == 0)} for a weight of 0" in said
