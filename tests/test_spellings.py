"""Decimal marks, date orders and percent signs are settled by proof, or else by asking."""

import numpy as np
import pandas as pd
import pytest
from conftest import LOGISTIC, read
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from models import ExtendedBinary, load, save

DATES = [
    *("%Y-%m-%d", "%Y/%m/%d", "%Y%m%d", "%Y-%m-%dT%H:%M:%SZ", "%Y-%m-%d %H:%M", "%d/%m/%Y"),
    *("%m/%d/%Y", "%d.%m.%Y", "%d.%m.%y", "%m/%d/%y %I:%M %p", "%d %B %Y", "%b %d, %Y"),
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
spellings = st.tuples(st.sampled_from(DATES), st.sampled_from(list(MONEY)), st.sampled_from(",;\t"))


def sales(rows=150):
    random = np.random.default_rng(0)
    days, amount = random.integers(0, 900, rows), random.normal(1500, 1500, rows).round(2)
    grade = np.digitize(days / 300 + amount / 1500, [1.8, 3.2])
    day = pd.Timestamp("2020-01-01") + pd.to_timedelta(days, "D")
    return pd.DataFrame({"day": day, "amount": amount, "grade": grade})


def spelled(frame, date, money="plain", separator=","):
    cells = frame.assign(day=frame.day.dt.strftime(date), amount=frame.amount.map(MONEY[money]))
    return cells.to_csv(index=False, sep=separator)


@pytest.fixture(scope="module")
def expected():
    frame = sales()
    model = ExtendedBinary(learner="logistic").fit(frame[["day", "amount"]], frame.grade)
    assert model.score(frame, frame.grade) > 0.9
    return model.predict_proba(frame)


@settings(max_examples=30)
@given(spellings, spellings)
def test_however_a_table_is_spelled_it_predicts_the_same(train, score, expected, first, second):
    assume(len({CURRENCY.get(first[1]), CURRENCY.get(second[1])} - {None}) < 2)
    train(spelled(sales(), *first), *LOGISTIC)
    assert np.allclose(score(spelled(sales(), *second)).chances, expected, atol=1e-6)


def test_a_clean_model_scores_every_spelling(train, score, expected):
    train(sales(), *LOGISTIC)
    for date, money in zip(DATES, list(MONEY) * 2, strict=False):
        assert np.allclose(score(spelled(sales(), date, money, ";")).chances, expected, atol=1e-6)


@given(st.datetimes(pd.Timestamp("1950-01-01"), pd.Timestamp("2049-12-31")), st.sampled_from(DATES))
def test_dates_agree_with_pandas(moment, spelling):
    texts = [when.strftime(spelling) for when in (moment, pd.Timestamp("1999-12-31"))]
    assume(texts[0] != texts[1])
    parsed = pd.to_datetime(texts[0], format=spelling).replace(year=moment.year)
    assert read(texts).numbers[0] == parsed.timestamp()


def test_date_types_in_python(expected):
    frame = sales()
    model = ExtendedBinary(learner="logistic").fit(frame[["day", "amount"]], frame.grade)
    zoned = frame.day.dt.tz_localize("UTC").dt.tz_convert("Asia/Tokyo")
    for day in (zoned, zoned.astype(str), frame.day.dt.date, frame.day.dt.to_period("D")):
        assert np.array_equal(model.predict_proba(frame.assign(day=day)), expected)


# ---- Dates ----


def early_days():
    frame = sales()
    return frame[(frame.day.dt.day <= 12) & (frame.day.dt.day != frame.day.dt.month)]


@pytest.mark.parametrize(
    ("spelling", "order"),
    [("%m/%d/%Y", "mdy"), ("%d/%m/%Y", "dmy"), ("%y-%m-%d", "ymd"), ("%d/%m/%y", "dmy")],
)
def test_dates_that_prove_no_order_are_asked_about(train, spelling, order):
    text = spelled(early_days(), spelling)
    train(text, refused=["line 2", f"add --date-order {order}"])
    days = early_days().day
    said = train(text, "--date-order", order, *LOGISTIC).out
    assert f"Dates: day ({days.min():%Y-%m-%d} to {days.max():%Y-%m-%d})" in said


def test_monthly_figures_prove_no_order(train):
    monthly = sales().assign(day=lambda frame: frame.day.dt.to_period("M").dt.start_time)
    train(spelled(monthly, "%d/%m/%Y"), refused=["--date-order"])


@pytest.mark.parametrize(("order", "day"), [("my", "2004-01-01"), ("md", "2000-01-04")])
def test_a_month_and_two_digits(order, day):
    with pytest.raises(ValueError, match=f"date_order='{order}'"):
        read(["Jan 04", "Feb 05"])
    assert read(["Jan 04", "Feb 05"], date_order=order).numbers[0] == pd.Timestamp(day).timestamp()


def test_another_column_proves_the_order(train):
    frame = pd.DataFrame({"a": ["03/04/2020", "05/04/2020"], "b": ["25/12/2020", "01/01/2020"]})
    assert "a (2020-04-03 to 2020-04-05)" in train(frame.assign(grade=[0, 1])).out


def test_training_settles_the_order(train, score):
    train(spelled(sales(), "%m/%d/%Y"), *LOGISTIC)
    result = score(spelled(early_days(), "%m/%d/%Y"))
    assert np.array_equal(result.chances, score(early_days()).chances)
    assert "differently" not in result.err


def test_month_first_training_does_not_settle_dotted_dates(train, score):
    train(spelled(sales(), "%m/%d/%Y"), *LOGISTIC)
    score(spelled(early_days(), "%d.%m.%Y"), refused=["--date-order"])


def test_scoring_says_when_dates_are_spelled_differently(train, score):
    train(spelled(sales(), "%m/%d/%Y"), *LOGISTIC)
    note = "day: spelled differently from training's, and read with the day first"
    assert note in score(spelled(sales(), "%d/%m/%Y")).err


@pytest.mark.parametrize("days", [20, 300])
def test_dates_that_cannot_be_read_are_named(train, days):
    written = [f"{day % 28 + 1}. März {1990 + day // 28}" for day in np.arange(300) % days]
    frame = pd.DataFrame({"tag": written, "x": np.arange(300) % 7, "grade": np.arange(300) % 3})
    assert "tag (dates that we cannot read" in train(frame, *LOGISTIC).out


def test_python_names_dates_that_cannot_be_read():
    with pytest.warns(UserWarning, match="dates that we cannot read"):
        read(["22. März 2023", "3 de mayo de 2021"] * 10)


# ---- Decimal marks ----

GERMAN = "kg;z;grade\n" + "0,5;1;0\n1,125;2;1\n2,5;1;2\n0,25;2;0\n" * 20


@pytest.mark.parametrize("neighbour", ["2", "950"])
def test_the_size_of_its_neighbours_never_settles_a_number(train, neighbour):
    text = "amount;grade\n" + f"{neighbour};0\n1.318;1\n" * 20
    train(text, refused=["line 3", "'1.318'", "--decimal point", "--decimal comma"])


@pytest.mark.parametrize(("mark", "value"), [("point", 1.318), ("comma", 1318)])
def test_a_flag_settles_the_mark(train, score, mark, value):
    train("amount;grade\n" + "2;0\n1.318;1\n" * 20, "--decimal", mark, *LOGISTIC)
    assert score(f"amount\n{value:.4f}\n2\n").scored.predicted.tolist() == [1, 0]


def test_another_column_proves_the_mark(train, score):
    train("amount;z;grade\n" + "950;0,5;0\n2.400;0,5;1\n950;1;0\n" * 20, *LOGISTIC)
    assert score("amount,z\n2400,0.5\n").scored.predicted.tolist() == [1]


def test_one_late_cell_proves_the_mark(train, score):
    train("dose;grade\n" + "1.125;1\n0;0\n" * 800 + "2.5;2\n", *LOGISTIC)
    assert score("dose\n1.1250\n").scored.predicted.tolist() == [1]


def test_a_convention_does_not_outvote_another_column(train, score):
    text = "sales,margin,grade\n" + '6.726,"5,9",1\n491,"18,0",0\n31,"7,7",0\n' * 20
    refusal = train(text, refused=["line 2", "'6.726'", "--decimal"])
    train(text, *refusal.advice, *LOGISTIC)
    assert score("sales,margin\n6726,6\n7,6\n").scored.predicted.tolist() == [1, 0]


def test_training_settles_the_mark_in_a_file_like_its_own(train, score):
    train(GERMAN, *LOGISTIC)
    assert np.array_equal(score("kg;z\n1,125;2\n").chances, score("kg;z\n1,1250;2\n").chances)


@pytest.mark.parametrize("text", ["kg,z\n1.125,2\n", "kg\tz\n1.125\t2\n"])
def test_training_does_not_settle_the_mark_in_another_kind_of_file(train, score, text):
    train(GERMAN, *LOGISTIC)
    score(text, refused=["line 2", "--decimal"])


def test_scoring_says_when_numbers_are_spelled_differently(train, score):
    train(GERMAN, *LOGISTIC)
    assert "kg: spelled differently" in score("kg,z\n1.125,2\n1.5,2\n").err


def test_a_column_with_both_marks_is_refused_with_a_flag_that_works(train):
    text = GERMAN + "3.5;1;2\n"
    refusal = train(text, refused=["line 82", "'3.5'", "a decimal comma"])
    assert "kg (1)" in train(text, *refusal.advice, *LOGISTIC).out


def test_python_has_a_setting_for_the_mark():
    assert read(["1.318", "2"], decimal="comma").numbers[0] == 1318


def test_labels_and_weights_take_the_files_mark(train):
    text = "x;w;grade\n" + "0,5;1,500;1,125\n1,5;2,000;2\n" * 10
    assert "1.125 (15) < 2 (20)" in train(text, "--weight", "w", *LOGISTIC).out


def test_a_late_cell_in_another_column_proves_a_weights_mark(train):
    text = "x;w;grade\n" + "1;1,500;1\n2;2,000;2\n" * 200 + "0,5;1,000;1\n"
    assert "1 (301) < 2 (400)" in train(text, "--weight", "w", *LOGISTIC).out


@pytest.mark.parametrize("mark", [".", ","])
def test_the_mark_is_given_by_name(mark):
    with pytest.raises(ValueError, match="decimal must be among point, comma"):
        read(["1", "2"], decimal=mark)


def test_train_saves_its_answers(train):
    train(sales(), "--decimal", "comma", "--date-order", "mdy", "--percent", "points", *LOGISTIC)
    model = load("m.pt")
    assert (model.decimal, model.date_order, model.percent) == ("comma", ["mdy"], "points")


@pytest.fixture
def saved_with_commas(call):
    X = pd.DataFrame({"kg": ["2", "1.318"] * 20, "z": ["1", "2", "3", "4"] * 10})
    save(ExtendedBinary(learner="logistic", decimal="comma").fit(X, [0, 1] * 20), "m.pt")


def test_score_uses_a_saved_mark_and_says_so(saved_with_commas, score):
    result = score("kg;z\n1.318;2\n")
    assert result.scored.predicted.tolist() == [1]
    assert "kg: read with a decimal comma, as the model's saved setting says" in result.err


def test_a_flag_or_a_proof_overrules_a_saved_mark(saved_with_commas, score):
    assert score("kg;z\n1.318;2\n", "--decimal", "point").scored.predicted.tolist() == [0]
    assert score("kg;z\n1.318;2.5\n").scored.predicted.tolist() == [0]


# ---- Percentages and units ----


@pytest.fixture
def shares():
    points = (sales().amount.rank() / 2).round()
    frame = pd.DataFrame({"grade": np.digitize(points, [25, 50])})
    return {
        "signs": frame.assign(share=points.map("{:.0f}%".format)),
        "points": frame.assign(share=points),
        "fraction": frame.assign(share=points / 100),
    }


@pytest.mark.parametrize("bare", ["points", "fraction"])
@pytest.mark.parametrize("signs_first", [True, False])
def test_percent_beside_bare_numbers_is_asked_about(train, score, shares, bare, signs_first):
    first, second = ("signs", bare) if signs_first else (bare, "signs")
    train(shares[first], *LOGISTIC)
    score(shares[second], refused=["line 2", "1% or 100%", f"--percent {bare}"])
    answered = score(shares[second], "--percent", bare)
    assert np.allclose(answered.chances, score(shares[first]).chances, atol=1e-5)


def test_weights_that_mix_percent_and_bare_numbers_are_asked_about(train):
    text = "x,w,grade\n" + "1,50%,0\n2,1,1\n" * 10
    refusal = train(text, "--weight", "w", refused=["line 3", "1% or 100%"])
    assert "0 (500) < 1 (1000)" in train(text, "--weight", "w", *refusal.advice, *LOGISTIC).out


def test_weights_that_are_all_percentages_need_no_answer(train):
    text = "x,w,grade\n" + "1,50%,0\n2,25%,1\n" * 10
    assert "0 (500) < 1 (250)" in train(text, "--weight", "w", *LOGISTIC).out


def test_python_has_a_setting_for_percent():
    with pytest.raises(ValueError, match="percent='fraction'"):
        read(["54%", "0.2", "7%"])
    assert read(["54%", "0.2", "7%"], percent="fraction").numbers.tolist() == [54, 20, 7]


@pytest.mark.parametrize("form", ["{} sq ft", "{} sq. m", "${}/mo", "{} € per month", "{} km/h"])
def test_units_of_several_words(form):
    amounts = sales().amount
    assert read(amounts.map(form.format)).numbers.tolist() == amounts.tolist()


def test_a_unit_may_be_left_off_but_not_changed(train, score, shares):
    frame = shares["points"]
    in_kg = frame.assign(share=frame.share.map("{} kg".format))
    train(in_kg, *LOGISTIC)
    assert np.array_equal(score(frame).chances, score(in_kg).chances)
    score(frame.assign(share=frame.share.map("{} lb".format)), refused=["line 2", "in kg"])
