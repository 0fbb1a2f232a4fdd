"""Dates, money, words among numbers, many categories and ticked options."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from models import ExtendedBinary, load
from models.cli.scan import plain_numbers
from models.columns.dates import read_date
from models.columns.numbers import read_number

QUICK = ["--learner", "logistic"]
DATES = [
    *("%Y-%m-%d", "%Y/%m/%d", "%Y%m%d", "%Y-%m-%dT%H:%M:%SZ", "%Y-%m-%d %H:%M", "%d/%m/%Y"),
    *("%m/%d/%Y", "%d.%m.%Y", "%d-%m-%y", "%m/%d/%y %I:%M %p", "%d %B %Y", "%b %d, %Y"),
    *("%d-%b-%y", "%A, %B %d, %Y", "%d%b%Y", "%d%b%Y:%H:%M:%S"),
    *("%Y/%m/%d %I:%M:%S %p EST", "%a %b %d %H:%M:%S %Y", "%a %b %d %H:%M:%S +0000 %Y"),
]
SWAPPED = str.maketrans(",.", ".,")
MONEY = {
    "plain": "{:.2f}".format,
    "thousands": "{:,.2f}".format,
    "dollars": lambda n: f"-${-n:,.2f}" if n < 0 else f"${n:,.2f}",
    "accounting": lambda n: f" $ ({-n:,.2f})" if n < 0 else f" $ {n:,.2f} ",
    "euros": lambda n: f"{n:,.2f} €".translate(SWAPPED),
    "comma": lambda n: f"{n:.2f}".translate(SWAPPED),
    "french": lambda n: f"{n:,.2f}".replace(",", "\u202f").replace(".", ",").replace("-", "\u2212"),
    "swiss": lambda n: f"CHF {n:,.2f}".replace(",", "'"),
    "scientific": "{:.8E}".format,
    "rupees": "Rs. {:,.2f}".format,
    "short": lambda n: f"${n / 1000:.5f}K" if n > 1000 else f"${n:.2f}",
}
CURRENCY = {"euros": "€", "swiss": "CHF", "rupees": "Rs"}
CURRENCY |= dict.fromkeys(["dollars", "accounting", "short"], "$")


def sales(rows=150):
    random = np.random.default_rng(0)
    days, amount = random.integers(0, 900, rows), random.normal(1500, 1500, rows).round(2)
    grade = np.digitize(days / 300 + amount / 1500, [1.8, 3.2])
    day = pd.Timestamp("2020-01-01") + pd.to_timedelta(days, "D")
    return pd.DataFrame({"day": day, "amount": amount, "grade": grade})


def spelled(frame, date, money, separator):
    cells = frame.assign(day=frame.day.dt.strftime(date), amount=frame.amount.map(MONEY[money]))
    return cells.to_csv(index=False, sep=separator)


@pytest.fixture(scope="module")
def expected():
    frame = sales()
    model = ExtendedBinary(learner="logistic").fit(frame[["day", "amount"]], frame.grade)
    assert model.score(frame, frame.grade) > 0.9
    return model.predict_proba(frame)


spellings = st.tuples(st.sampled_from(DATES), st.sampled_from(list(MONEY)), st.sampled_from(",;\t"))


@settings(max_examples=30)
@given(spellings, spellings)
def test_however_a_table_is_spelled_it_predicts_the_same(train, score, expected, first, second):
    assume(len({CURRENCY.get(first[1]), CURRENCY.get(second[1])} - {None}) < 2)
    train(spelled(sales(), *first), *QUICK)
    assert np.allclose(score(spelled(sales(), *second)).chances, expected, atol=1e-6)


def test_a_clean_model_scores_every_spelling(train, score, expected):
    train(sales(), *QUICK)
    for date, money in zip(DATES, list(MONEY) * 2, strict=False):
        assert np.allclose(score(spelled(sales(), date, money, ";")).chances, expected, atol=1e-6)


@given(st.datetimes(pd.Timestamp("1950-01-01"), pd.Timestamp("2049-12-31")), st.sampled_from(DATES))
def test_dates_agree_with_pandas(moment, spelling):
    text = moment.strftime(spelling)
    parsed = pd.to_datetime(text, format=spelling).replace(year=moment.year)
    assert read_date(text)[spelling.startswith("%m")] == parsed.timestamp()


@given(st.lists(st.text("0123456789.,-", max_size=9) | st.floats().map(str), min_size=1))
def test_the_quick_reading_agrees_with_the_careful_one_and_with_float(cells):
    readings, others, texts = plain_numbers("\0".join(cells))
    assert texts == [cells[i] for i in others]
    for i in set(range(len(cells))) - set(others):
        assert readings[:, i] == pytest.approx(read_number(cells[i])[:2], rel=1e-14, nan_ok=True)
        if cells[i] and "," not in cells[i]:
            assert readings[0, i] == pytest.approx(float(cells[i]), rel=1e-14)


def test_date_types_in_python(expected):
    frame = sales()
    model = ExtendedBinary(learner="logistic").fit(frame[["day", "amount"]], frame.grade)
    zoned = frame.day.dt.tz_localize("UTC").dt.tz_convert("Asia/Tokyo")
    for day in (zoned, zoned.astype(str), frame.day.dt.date, frame.day.dt.to_period("D")):
        assert np.array_equal(model.predict_proba(frame.assign(day=day)), expected)


@pytest.mark.parametrize("cycle", ["weekday", "season", "hour"])
def test_cycles_carry_into_later_years(random, cycle):
    day = pd.Timestamp("2018-01-01") + pd.to_timedelta(np.sort(random.uniform(0, 1460, 1200)), "D")
    y = {
        "weekday": day.day_of_week > 4,
        "season": day.month.isin([6, 7, 8]),
        "hour": day.hour > 15,
    }[cycle]
    X = pd.DataFrame({"day": day})
    assert ExtendedBinary().fit(X[:900], y[:900]).score(X[900:], y[900:]) > 0.9


def test_day_or_month_first(train, score):
    frame = sales()
    early = frame[(frame.day.dt.day <= 12) & (frame.day.dt.day != frame.day.dt.month)]
    train(spelled(early, "%m/%d/%Y", "plain", ","), refused=["line 2", "day or the month first"])
    train(spelled(frame, "%m/%d/%Y", "plain", ","), *QUICK)
    assert np.array_equal(
        score(spelled(early, "%m/%d/%Y", "plain", ",")).chances, score(early).chances
    )
    monthly = frame.assign(day=frame.day.dt.to_period("M").dt.start_time)
    train(spelled(monthly, "%d/%m/%Y", "plain", ","), *QUICK)
    assert score(monthly).figure("accuracy") > 0.85


def test_the_decimal_mark_is_settled_by_all_the_evidence(train, score):
    frame = sales()[["amount", "grade"]]
    frame = frame.assign(
        amount=frame.amount.abs().round().astype(int), grade=frame.amount.abs() // 1500
    )
    train(frame.assign(z=frame.index % 2 + 0.5).to_csv(index=False, sep=";", decimal=","), *QUICK)
    assert np.array_equal(score("amount;z\n2.400;1\n").chances, score("amount;z\n2400;1\n").chances)
    train(
        "amount;grade\n"
        + "".join(f"{a:,};{g:.0f}\n" for a, g in frame.itertuples(index=False)).replace(",", ".")
    )
    assert score(frame).figure("accuracy") > 0.9
    late = "dose;grade\n" + "0;0\n" * 1500 + "0.5;1\n2.5;2\n1.125;1\n" * 20
    assert "Numeric: dose" in train(late, *QUICK).out
    assert score("dose\n2.5\n1.125\n").scored.predicted.tolist() == [2, 1]


@pytest.mark.parametrize("form", ["{} sq ft", "{} sq. m", "${}/mo", "{} € per month", "{} km/h"])
def test_units_of_several_words(form):
    X, y = sales()[["amount"]], sales().grade
    tables = X, X.map(form.format)
    chances = [ExtendedBinary(learner="logistic").fit(t, y).predict_proba(t) for t in tables]
    assert np.array_equal(*chances)


def test_money_in_millions_and_the_accounting_zero(train, score):
    train(sales()[["amount", "grade"]], *QUICK)
    expected = score("amount\n0\n1800\n2000\n").chances
    assert np.array_equal(score("amount\n $-   \n$1.8k\n$0.002M\n").chances, expected)
    assert np.array_equal(score("amount\n- €\n€1.8K\n2000 €\n").chances, expected)


@pytest.mark.parametrize("form", ["{0}/{2:02}", "{0}-{2:02}", "{0}-{1}"])
def test_school_years_are_time(train, score, form):
    def table(years):
        written = [form.format(year, year + 1, (year + 1) % 100) for year in years]
        return pd.DataFrame({"year": written, "grade": np.digitize(years, [2003, 2013])})

    assert "Dates: year\nClasses" in train(table([*range(1994, 2019)] * 6 + [2019]), *QUICK).out
    assert score(table([1990, 2008, 2024])).scored.predicted.tolist() == [0, 1, 2]


def test_percent_and_units(train, score):
    frame = sales().assign(share=lambda f: (f.amount.rank() / 2).round())[["share", "grade"]]
    train(frame.assign(share=frame.share.map("{:.0f}%".format)), *QUICK)
    expected = score(frame).chances
    assert np.allclose(score(frame.assign(share=frame.share / 100)).chances, expected, atol=1e-5)
    for divisor, shown in [(100, 1), (30, 30)]:  # trained on fractions, and on small percentages
        train(frame.assign(share=frame.share / divisor), *QUICK)
        percents = frame.assign(share=(frame.share / shown).map("{}%".format))
        assert np.allclose(score(percents).chances, expected, atol=1e-5)
    train(frame.assign(share=frame.share.map("{} kg".format)), *QUICK)
    assert np.array_equal(score(frame).chances, expected)
    score(frame.assign(share=frame.share.map("{} lb".format)), refused=["line 2", "in kg"])


@pytest.mark.parametrize("word", ["about 3", "inf", "1_5", "oops"])
def test_a_lone_malformed_number_is_an_error(train, score, word):
    frame = sales().astype(object)
    train(frame, *QUICK)
    frame.loc[10, "amount"] = word
    score(frame, refused=["new.csv, line 12", repr(word), "'amount'"])
    train(frame, refused=["t.csv, line 12", repr(word), "'amount'", "--missing"])
    assert len(score(frame, "--missing", word).scored) == len(frame)


@pytest.mark.parametrize("share", [0.03, 0.6])
def test_a_recurring_word_is_an_answer_and_the_numbers_stay_numbers(train, score, random, share):
    answer, unsure = random.uniform(0, 3, 400).round(2), random.random(400) < share
    frame = pd.DataFrame(
        {"q": np.where(unsure, "Don't know", answer), "grade": np.where(unsure, 0, answer // 1)}
    )
    assert 'q ("Don\'t know")' in train(frame).out
    assert score("q\n0.511\n1.511\n2.511\ndon\u2019t know\n").scored.predicted.tolist() == [
        0,
        1,
        2,
        0,
    ]


def test_missing_values_are_kept_in_the_model(train, score):
    blank = sales().astype(object)
    blank.loc[:20, "amount"] = None
    coded = blank.fillna({"amount": 99}).astype(object)
    coded.loc[:5, "amount"] = "-"
    train(blank, *QUICK)
    expected = score(blank).chances
    train(coded, *QUICK, "--missing", 99, "--missing", "-")
    assert np.array_equal(score(coded).chances, expected)
    model = ExtendedBinary(learner="logistic", missing=[99, "-"]).fit(
        coded.iloc[:, :2], coded.grade
    )
    for same in (model, load("m.pt")):
        assert np.allclose(same.predict_proba(coded), expected, atol=1e-6)


def test_categorical_takes_cells_as_written(train, score):
    frame = pd.DataFrame({"code": ["3.1", "3.10", "Aa", "AA"] * 20, "grade": [0, 1, 2, 3] * 20})
    train(frame, "--categorical", "code")
    assert score(frame).figure("accuracy") == 1
    assert "new category" in score("code\n3.100\n").err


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


def test_places_and_ranges_with_commas_are_categories(train):
    places = ["Lyon, France", "Nice, France", "Bonn, Germany", "$25,000 - $49,999"] * 20
    assert (
        "Categorical: place"
        in train(pd.DataFrame({"place": places, "grade": [0, 1] * 40}), *QUICK).out
    )


def test_any_number_of_categories(random):
    school, quality = random.integers(1500, size=9000), random.integers(3, size=1500)
    X = pd.DataFrame({"school": np.char.add("s", school.astype(str))})
    model = ExtendedBinary().fit(X[:8000], quality[school[:8000]])
    assert model.score(X[8000:], quality[school[8000:]]) > 0.9
    noise = ExtendedBinary().fit(X[:8000], random.integers(3, size=8000))
    assert noise.predict_proba(X).max() < 0.45  # a row's own label did not leak into its input
