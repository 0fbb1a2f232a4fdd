"""A cell that could be misread is read rightly, or is asked about."""

from datetime import UTC, date, datetime, timedelta, timezone
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from conftest import LOGISTIC, read

from models import ExtendedBinary
from models.table.cells.dates import is_date
from models.table.scale import off_scale

# ---- Labels ----

SCALES = [
    (["1 - Poor", "2 - Fair", "3 - Good", "99 - Refused"], ["99 - Refused"]),
    (["-9. Refused", "1. Poor", "2. Fair", "3. Good", "8. Unsure"], ["-9. Refused", "8. Unsure"]),
    (["1 star", "2 stars", "3 stars", "99 stars"], ["99 stars"]),
    ([-9, -8, -2, -1, 1, 2, 3, 4, 5], [-9, -8, -2, -1]),
    ([-9, -8, -7, 1, 2, 3], [-9, -8, -7]),
    ([1, 1.5, 2, 2.5, 3, 99], [99]),
    ([0.1, 0.2, 0.3, 0.4, 9], [9]),
    ([10, 20, 30, 40, 999], [999]),
    ([1, 2, 4, 5, 99], [99]),
    ([-1, 0, 1, 9], [9]),
    ([1, 2, 3, 10], [10]),
    ([1, 2, 3, 4, 5, 7, 8, 9, 10], []),
    ([1, 3, 5, 7, 9], []),
    ([1, 2, 3, 5, 8], []),
    ([1, 2, 5, 10, 20, 50], []),
    ([-3, -2, -1, 1, 2, 3], []),
    ([-2, -1, 0, 1, 2, 3, 4], []),
    (["0-9", "10-19", "20-29", "99+"], []),
]


@pytest.mark.parametrize(("classes", "odd"), SCALES, ids=str)
def test_which_labels_are_off_the_scale(classes, odd):
    assert off_scale(classes) == odd


@pytest.mark.parametrize(("classes", "odd"), SCALES[:6], ids=str)
def test_the_advice_blanks_just_those_labels(train, classes, odd):
    table = pd.DataFrame({"x": np.arange(90) % 7, "grade": np.resize(classes, 90)})
    refusal = train(table, refused=["off the scale"])
    flags = refusal.err.rpartition("if it is not")[2]
    advice = refusal._replace(err=flags).advice
    used = (~table.grade.isin(odd)).sum()
    assert f"{used} used" in train(table, *advice, *LOGISTIC).out


@pytest.mark.parametrize(
    "labels",
    [
        ["(-5, 0]", "(0, 5]", "(5, 10]", "(10, 15]"],
        ["(0,50]", "(50,100]", "(100,500]", "(500,1000]"],
        ["Under $5,000", "$5,000 to $9,999", "$10,000 to $49,999", "$50,000 or more"],
    ],
    ids=str,
)
def test_bands_are_offered_in_the_order_of_their_numbers(train, labels):
    table = pd.DataFrame({"x": np.arange(60) % 7, "grade": np.resize(labels[::-1], 60)})
    said = train(table, *train(table, refused=["--order"]).advice, *LOGISTIC).out
    places = [" ".join(said.split()).index(f"{label} (") for label in labels]
    assert places == sorted(places)


@pytest.mark.parametrize("labels", [["0-17", "18-64", "65-"], ["0-", "18-", "65-"]], ids=str)
def test_an_open_band_is_no_negative_number(train, labels):
    table = pd.DataFrame({"x": np.arange(60) % 7, "grade": labels[::-1] * 20})
    assert " < ".join(f"{label} (20)" for label in labels) in train(table, *LOGISTIC).out


# ---- Cells ----


@pytest.mark.parametrize("unit", ["K", "M", "bn", " million"])
def test_a_bare_number_beside_a_multiple_is_asked_about(unit):
    cells = [f"{number}{unit}" for number in range(1, 30)]
    assert read([*cells, "0"]).numbers[-1] == 0
    with pytest.raises(ValueError, match=r"row 29: '850'.*a multiple or a unit"):
        read([*cells, "850"])
    model = ExtendedBinary(learner="logistic").fit(pd.DataFrame({"x": cells}), np.arange(29) // 15)
    with pytest.raises(ValueError, match="a multiple or a unit"):
        model.predict(pd.DataFrame({"x": [850]}))


def test_a_year_before_a_month_is_asked_about():
    cells = ["22-Jan", "21-Jun", "17-Jul", "19-Oct"]
    with pytest.raises(ValueError, match="date_order='my'"):
        read(cells)
    assert read(cells, date_order="my").numbers[0] == datetime(2022, 1, 1, tzinfo=UTC).timestamp()
    assert read(cells, date_order="md").numbers[0] == datetime(2000, 1, 22, tzinfo=UTC).timestamp()


def test_a_clock_may_drop_its_seconds():
    assert read(["06:05", "17:07:10", "08:08"]).numbers[0] == 6 * 3600 + 5 * 60


def test_what_may_be_a_clock_or_a_stopwatch_is_asked_about(train, score):
    with pytest.raises(ValueError, match="may be durations"):
        read(["14:26", "19:10", "1:02:03"])
    train("lap,grade\n" + "7:55,0\n13:41,1\n19:51,2\n" * 10, *LOGISTIC)
    score("lap\n1:02:10\n", refused=["line 2", "may be durations"])
    score("lap\n9:00\n99:00\n", refused=["line 3", "'99:00'"])


def test_an_hour_is_at_most_24():
    assert is_date("4 Feb 2020 24:00")
    assert not any(map(is_date, ["99:00", "24:10", "4 Feb 2020 25:00"]))


def test_a_wrong_encoding_names_the_line_and_other_encodings(ordinal):
    Path("t.csv").write_bytes(b"x,grade\n" + b"a,1\nb,2\n" * 3000 + b"\x81,2\n")
    command = ["train", "t.csv", "--label", "grade", "--out", "m.pt", *LOGISTIC, "--encoding"]
    ordinal(*command, "cp1252", refused=["line 6002", "(such as latin-1 or utf-16)"])
    assert "6,001 used" in ordinal(*command, "latin-1").out


# ---- Values that have a type ----


def test_a_decimal_is_a_number_whatever_the_decimal_mark():
    X = pd.DataFrame({"x": ["1,5", "2,5", "900,5", "1400,5"] * 10})
    model = ExtendedBinary(learner="logistic").fit(X, [0, 0, 1, 1] * 10)
    assert (model.predict_proba({"x": Decimal("1.500")}) == model.predict_proba({"x": 1.5})).all()


def test_pythons_times_keep_their_types():
    laps = read(pd.Series([timedelta(minutes=7), timedelta(hours=2), None], dtype=object))
    assert (laps.type.name, *laps.numbers[:2]) == ("duration", 420, 7200)
    moments = [date(1500, 1, 1), datetime(1970, 1, 1, 3, tzinfo=timezone(timedelta(hours=2)))]
    expected = [datetime(1500, 1, 1, tzinfo=UTC).timestamp(), 3600]
    assert read(pd.Series(moments, dtype=object)).numbers.tolist() == expected


def test_a_date_still_finds_its_category():
    days = [date(2020, 1, 1), date(2021, 1, 1)]
    model = ExtendedBinary().fit(pd.DataFrame({"x": pd.Categorical(days * 20)}), [0, 1] * 20)
    assert model.predict([{"x": day} for day in days]).tolist() == [0, 1]


DAYS = np.array(["1900-01-01", "2020-03-01", "2021-05-06"], "datetime64[s]")


@pytest.mark.parametrize(
    ("cells", "missing"),
    [
        (DAYS, ["1900-01-01"]),
        (DAYS, ["1/1/1900"]),
        (DAYS, [pd.Timestamp(1900, 1, 1)]),
        (DAYS, DAYS[:1].astype("datetime64[ns]")),
        (DAYS.astype("datetime64[D]").astype(str), [pd.Timestamp(1900, 1, 1)]),
        (pd.to_timedelta([0, 99, 7], "s"), [timedelta(0), 99]),
        (np.array([-99.9, 1.5, 2.5], np.float32), [-99.9]),
        (np.array([99999999, 100000000, 5]), [99999999]),
    ],
)
def test_missing_finds_a_value_of_any_type(cells, missing):
    assert read(cells, missing=missing).is_blank().tolist() == [True, False, False]


@pytest.mark.parametrize("placeholder", ["9999-12-31", "0001-01-01"])
def test_a_placeholder_date_is_the_same_answer_as_its_text(placeholder, random):
    days = np.datetime64("2020-01-01") + random.integers(900, size=200).astype("m8[D]")
    grade = (days > np.datetime64("2021-03-01")).astype(int)
    days[::10] = placeholder
    chances = [
        ExtendedBinary(learner="logistic").fit(X, grade).predict_proba(X)
        for X in (pd.DataFrame({"closed": cells}) for cells in (days, days.astype(str)))
    ]
    assert np.array_equal(*chances)
    assert (chances[0].argmax(axis=1) == grade).mean() > 0.9


def test_an_index_in_another_order_is_warned_of():
    X = pd.DataFrame({"a": np.arange(20.0), "b": np.arange(20) % 3})
    y = X.a // 10
    model = ExtendedBinary(learner="logistic").fit(X, y.set_axis(y.index + 5))  # another index
    for call in (
        lambda: model.score(X, y[::-1]),
        lambda: model.predict({"a": X.a, "b": X.b[::-1]}),
        lambda: model.fit(X, y, sample_weight=X.b[::-1] + 1),
        lambda: model.fit(X, y[::-1]),
    ):
        with pytest.warns(UserWarning, match="index"):
            call()
    assert model.predict({"a": 19, "b": 0}) == 0  # as the rows were paired by position
