"""Words among numbers, blanks, categories, ticked options and cycles, from file to prediction."""

import numpy as np
import pandas as pd
import pytest
from conftest import LOGISTIC

from models import ExtendedBinary, load


@pytest.fixture
def amounts(random):
    amount = random.uniform(0, 300, 150).round(2)
    return pd.DataFrame({"amount": amount, "z": np.arange(150) % 4, "grade": amount // 100}).astype(
        object
    )


@pytest.mark.parametrize("cycle", ["weekday", "season", "hour"])
def test_cycles_carry_into_later_years(random, cycle):
    day = pd.Timestamp("2018-01-01") + pd.to_timedelta(np.sort(random.uniform(0, 1460, 1200)), "D")
    labels = {
        "weekday": day.day_of_week > 4,
        "season": day.month.isin([6, 7, 8]),
        "hour": day.hour > 15,
    }
    X, y = pd.DataFrame({"day": day}), labels[cycle]
    assert ExtendedBinary().fit(X[:900], y[:900]).score(X[900:], y[900:]) > 0.9


@pytest.mark.parametrize("form", ["{0}/{2:02}", "{0}-{2:02}", "{0}-{1}"])
def test_school_years_are_time(train, score, form):
    def table(years):
        written = [form.format(year, year + 1, (year + 1) % 100) for year in years]
        return pd.DataFrame({"year": written, "grade": np.digitize(years, [2003, 2013])})

    assert "Dates: year" in train(table([*range(1994, 2019)] * 6 + [2019]), *LOGISTIC).out
    assert score(table([1990, 2008, 2024])).scored.predicted.tolist() == [0, 1, 2]


def test_durations_train_and_score(train, score):
    minutes = np.arange(15, 45)
    frame = pd.DataFrame({"time": [f"{m}:30" for m in minutes], "grade": (minutes - 15) // 10})
    assert "Durations: time (0:15:30 to 0:44:30)" in train(pd.concat([frame] * 3), *LOGISTIC).out
    assert score("time\n16:00\n0:30:00\n1:02:03\n").scored.predicted.tolist() == [0, 1, 2]


def test_a_censored_value_scores_as_its_bound(train, score, amounts):
    train(amounts, *LOGISTIC)
    bounds = score("amount,z\n<2,1\n>299,1\n")
    assert np.array_equal(bounds.chances, score("amount,z\n2,1\n299,1\n").chances)


def test_training_names_the_cells_that_it_reads_at_a_bound(train, amounts):
    amounts.loc[:1, "z"] = [">3", "<1"]
    assert "Read at their bound: z ('<1', '>3')\n" in train(amounts, *LOGISTIC).out


@pytest.mark.parametrize("word", ["about 3", "inf", "1_5", "oops"])
def test_a_lone_malformed_number_stops_training(train, amounts, word):
    amounts.loc[10, "amount"] = word
    refusal = train(amounts, refused=["t.csv, line 12", repr(word), "'amount'"])
    assert "blanked by --missing: amount (1)\n" in train(amounts, *refusal.advice, *LOGISTIC).out


@pytest.mark.parametrize("count", [1, 2, 150])
def test_a_new_word_among_amounts_is_refused_however_often_it_comes(train, score, amounts, count):
    train(amounts, *LOGISTIC)
    amounts.loc[: count - 1, "amount"] = "refused"
    refusal = score(amounts, refused=["new.csv, line 2", "'refused'", "'amount'"])
    assert len(score(amounts, *refusal.advice).scored) == 150


@pytest.mark.parametrize("count", [1, 2, 150])
def test_a_new_word_on_a_scale_is_a_blank_however_often_it_comes(train, score, amounts, count):
    train(amounts, *LOGISTIC)
    amounts.loc[: count - 1, "z"] = "refused"
    assert f"z: {count} cell(s) with a new category" in score(amounts).err


def test_mixed_units_are_refused_with_flags_that_work(train, amounts):
    amounts["size"] = [f"{n}M" for n in range(140)] + [f"{n}k" for n in range(10)]
    refusal = train(amounts, refused=["'0k'", "add --drop size"])
    assert "Categorical: size" in train(amounts, *refusal.advice, *LOGISTIC).out


def test_scoring_can_drop_a_column_that_cannot_be_read(train, score, amounts):
    train(amounts, *LOGISTIC)
    unreadable = amounts.assign(amount=[f"about {n}" for n in range(150)])
    refusal = score(unreadable, refused=["149 other values"])
    blank = score(amounts.assign(amount=None))
    assert np.array_equal(score(unreadable, *refusal.advice).chances, blank.chances)


@pytest.mark.parametrize("share", [0.03, 0.6])
def test_a_recurring_word_is_an_answer_and_the_numbers_stay_numbers(train, score, random, share):
    answer, unsure = random.uniform(0, 3, 400).round(2), random.random(400) < share
    frame = pd.DataFrame({"q": np.where(unsure, "Don't know", answer)})
    assert 'q ("Don\'t know")' in train(frame.assign(grade=np.where(unsure, 0, answer // 1))).out
    result = score("q\n0.511\n1.511\n2.511\ndon\u2019t know\n")
    assert result.scored.predicted.tolist() == [0, 1, 2, 0]


@pytest.fixture
def coded(amounts):
    amounts.loc[:20, "amount"] = 99
    amounts.loc[:5, "amount"] = "-"
    return amounts


def test_missing_values_are_blanks_and_the_model_keeps_them(train, score, coded):
    blank = coded.replace({"amount": {99: None, "-": None}})
    train(blank, *LOGISTIC)
    expected = score(blank).chances
    train(coded, *LOGISTIC, "--missing", 99, "--missing", "amount=-")
    assert np.array_equal(score(coded).chances, expected)
    assert np.allclose(load("m.pt").predict_proba(coded), expected, atol=1e-6)


@pytest.mark.parametrize("missing", [[99, "-"], {"amount": [99, "-"]}, [99, {"Amount": "-"}]])
def test_missing_values_in_python(coded, missing):
    X, y = coded[["amount", "z"]], coded.grade
    blank = X.replace({"amount": {99: None, "-": None}})
    expected = ExtendedBinary(learner="logistic").fit(blank, y).predict_proba(blank)
    model = ExtendedBinary(learner="logistic", missing=missing).fit(X, y)
    assert np.array_equal(model.predict_proba(X), expected)


def test_missing_for_a_column_that_is_not_there_is_refused(coded):
    with pytest.raises(ValueError, match="amuont"):
        ExtendedBinary(missing={"amuont": 99}).fit(coded[["z"]], coded.grade)


def test_a_misspelled_column_in_the_flag_is_refused(train, score, amounts):
    train(amounts, "--missing", "amuont=99", refused=["t.csv", "no column 'amuont'"])
    train(amounts, *LOGISTIC)
    score(amounts, "--missing", "amuont=99", refused=["new.csv", "no column 'amuont'"])


def test_a_blank_may_have_an_equals_sign(train, amounts):
    amounts.loc[3, "amount"] = "n=0"
    assert "amount (1)" in train(amounts, "--missing", "n=0", "--missing", "<=0", *LOGISTIC).out


def test_missing_says_how_many_cells_it_blanked_in_each_column(train, amounts):
    used = amounts[amounts.grade != 2]
    counts = f"z ({sum(used.z == 2)}), grade ({sum(amounts.grade == 2)})\n"
    assert f"blanked by --missing: {counts}" in train(amounts, "--missing", 2, *LOGISTIC).out


@pytest.mark.parametrize(("proof", "blanked"), [("0,5", "none"), ("0.5", "x (10)")])
def test_missing_waits_for_the_decimal_mark(train, proof, blanked):
    text = "x;grade\n" + f"9.000;0\n{proof};1\n3;1\n" * 10
    assert f"--missing: {blanked}\n" in train(text, "--missing", 9, *LOGISTIC).out


def test_categorical_takes_cells_as_written(train, score):
    frame = pd.DataFrame({"code": ["3.1", "3.10", "Aa", "AA"] * 20, "grade": [0, 1, 2, 3] * 20})
    train(frame, "--categorical", "code")
    assert score(frame).figure("accuracy") == 1
    assert "new category" in score("code\n3.100\n").err


def test_categorical_keeps_na_apart_from_a_blank(train, score):
    frame = pd.DataFrame({"region": ["NA", None, "EU"] * 30, "grade": [0, 1, 2] * 30})
    train(frame, "--categorical", "region")
    assert score(frame).figure("accuracy") == 1


def test_na_is_a_group_like_any_other(train, amounts):
    amounts["region"] = ["NA", "EU", "APAC"] * 50
    assert "same region (3 groups)" in train(amounts, "--group", "region", *LOGISTIC).out


@pytest.mark.parametrize(
    ("options", "separator"), [("GPRJC", ";"), ("GPRJC", ", "), ("12345", ",")]
)
def test_ticked_options(train, score, random, options, separator):
    ticks = random.random((300, 5)) < 0.4
    cells = [separator.join(np.array(list(options))[row]) for row in ticks]
    frame = pd.DataFrame({"tools": cells, "grade": ticks[:, :2].sum(axis=1)})
    assert "Ticked options: tools" in train(frame).out
    assert score(frame).figure("accuracy") == 1
    reverse = pd.DataFrame({"tools": [separator.join(options[1::-1])]})
    assert score(reverse).scored.predicted.tolist() == [2]


@pytest.fixture
def schools(random):
    school = random.integers(1500, size=9000)
    return school, pd.DataFrame({"school": np.char.add("s", school.astype(str))})


def test_any_number_of_categories(random, schools):
    school, X = schools
    y = random.integers(3, size=1500)[school]
    assert ExtendedBinary().fit(X[:8000], y[:8000]).score(X[8000:], y[8000:]) > 0.9


def test_a_rows_own_label_does_not_leak_into_its_categorys_mean(random, schools):
    _, X = schools
    assert ExtendedBinary().fit(X, random.integers(3, size=9000)).predict_proba(X).max() < 0.45
