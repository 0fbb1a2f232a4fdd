"""What one cell is worth, and what type a column is: tables of text beside the right value."""

import math

import numpy as np
import pandas as pd
import pytest
from conftest import read
from hypothesis import given
from hypothesis import strategies as st

from models.table.cells.numbers import read_number
from models.table.files.number_scan import PADDING, scan_numbers

NUMBERS = [
    ("1,318.50", 1318.5),
    ("1.318,50", 1318.5),
    ("12,34,567.5", 1234567.5),
    ("1'318.5", 1318.5),
    ("\u22122.5", -2.5),
    ("(130)", -130),
    ("1.5E+03", 1500),
    ("True", 1),
    ("$ -", 0),
    ("- €", 0),
    ("$1.8k", 1800),
    ("$1.8M", 1.8e6),
    ("$1B", 1e9),
    ("£2bn", 2e9),
    ("-$5", -5),
    ("\u20c1 250", 250),  # the Saudi riyal, new in Unicode 17
    ("Rs. 1,200.5", 1200.5),
    ("<2", 2),
    (">99", 99),
    ("<= 0.5", 0.5),
    ("≥10", 10),
]
MOMENTS = [
    ("2020-02-04 12:30:45:123", "2020-02-04 12:30:45.123"),
    ("2020-02-04T12:30:45:5+01:00", "2020-02-04 11:30:45.5"),
    ("2020-02-04 12:30:45.", "2020-02-04 12:30:45"),
    ("2020-02-04 12:30.5", "2020-02-04 12:30:00.5"),
    ("20200204T12,5Z", "2020-02-04 12:00:00.5"),
    ("2021-03-04T05:06:07+02:00", "2021-03-04 03:06:07"),
    ("Mar 4, 2021 5:06 PM -0330", "2021-03-04 20:36"),
    ("Mar 4, 2021 5:06 PM +01:00", "2021-03-04 16:06"),
    ("Mar 4, 2021 12:30 AM", "2021-03-04 00:30"),
    ("Mar 4, 2021 12:30 PM", "2021-03-04 12:30"),
    ("Wed Mar 22 2023 20:57:22 GMT-0400 (EDT)", "2023-03-23 00:57:22"),
    ("Wed Mar 22 2023 20:57:22 GMT+0100 (Central European Standard Time)", "2023-03-22 19:57:22"),
    ("2023年3月22日", "2023-03-22"),
    ("2020Q1", "2020-01-01"),
    ("2020Q3", "2020-07-01"),
    ("Q4 2020", "2020-10-01"),
    ("04.02.2020", "2020-02-04"),
    ("4.2.20", "2020-02-04"),
    ("13/02/2020", "2020-02-13"),
    ("02/13/2020", "2020-02-13"),
    ("4th of July 1999", "1999-07-04"),
    ("04-Jan-50", "1950-01-04"),
    ("04-Jan-49", "2049-01-04"),
    ("Jan 99", "1999-01-01"),
    ("99-01-04", "1999-01-04"),
    ("2018/19", "2018-12-01"),
]
DURATIONS = [
    ("24:10", 24 * 60 + 10),
    ("125:07.5", 125 * 60 + 7.5),
    ("1:02:03", 3723),
    ("25:28:00", 25 * 3600 + 28 * 60),
    ("-0:30", -30),
    ("12 days 17:00:00", 12 * 86400 + 17 * 3600),
    ("1 day, 2:00:00", 26 * 3600),
    ("3 days", 3 * 86400),
]
TYPES = [
    (["1", "2", "3", "Don't know"], "number"),
    (["73 kg", "80 kg", "91 kg"], "number"),
    (["2", "3", "4", "5more"], "number"),
    (["20200204", "20200205"], "date"),
    ([20200204, 20200205], "date"),
    ([20200204, 20209999], "number"),
    (["14:26", "09:10", "23:59"], "date"),
    (["14:26", "09:10", "24:10"], "duration"),
    (["14:26", "39:10", "1:02:03"], "duration"),
    (["14:26", "06:05", "17:07:10"], "date"),
    (["Go;R", "R;Go", "R", "Go"], "options"),
    (["Lyon, France", "Nice, France", "Bonn, Germany"], "category"),
    (["$25,000 - $49,999", "$50,000 - $99,999"], "category"),
    (["<10", "<20", "<30", ">30"], "category"),
    (["3A", "3B", "4A"], "category"),
]
FLATTENED = [
    ["AA", "Aa", "aa"],
    ["Price;Speed", "Speed;Price"],
    ["Price;Speed;Look;", "Speed;Price;Look;", "Look;Price;Speed;"],
    ["<5", "5", ">5"],
]


@pytest.mark.parametrize(("text", "value"), NUMBERS)
def test_a_number(text, value):
    assert read([text, "7", "8", "9"]).numbers[0] == value


@pytest.mark.parametrize(("text", "moment"), MOMENTS)
def test_a_date(text, moment):
    assert read([text, "2001-01-01"]).numbers[0] == pd.Timestamp(moment).timestamp()


@pytest.mark.parametrize(("text", "seconds"), DURATIONS)
def test_a_duration(text, seconds):
    assert read([text, "30:00:00"]).numbers[0] == seconds


@given(st.integers(-(10**8), 10**8))
def test_durations_agree_with_pandas(seconds):
    durations = pd.Series(pd.to_timedelta([seconds, 10**9], "s"))
    for cells in (durations, durations.map(str), [str(d.to_pytimedelta()) for d in durations]):
        assert read(cells).numbers[0] == seconds


@pytest.mark.parametrize(("cells", "name"), TYPES)
def test_a_columns_type(cells, name):
    assert read(cells * 10).type.name == name


@pytest.mark.parametrize("cells", FLATTENED)
def test_cells_that_a_reading_would_flatten_are_categories(cells):
    assert len(set(read([*cells, None] * 10).codes) - {-1}) == len(cells)


def test_a_number_among_words_in_a_frame_keeps_its_value():
    assert read([1.125, "2,5", "3,5", "4,5"]).numbers.tolist() == [1.125, 2.5, 3.5, 4.5]


@given(st.lists(st.text(" 0123456789.,-", max_size=9) | st.floats().map(str), min_size=1))
def test_the_quick_reading_agrees_with_the_careful_one_and_with_float(cells):
    sizes = np.array([len(cell) for cell in cells])
    ends = (sizes + 1).cumsum() - 1
    data = np.frombuffer("\0".join(cells).encode() + b"\0" + PADDING, np.uint8)
    for cell, readings in zip(cells, scan_numbers(data, ends - sizes, ends).T, strict=True):
        if cell.isdecimal():
            assert readings.tolist() == [float(cell)] * 2
        if not np.isnan(readings).all():
            assert readings == pytest.approx(read_number(cell)[:2], rel=1e-14, nan_ok=True)
        if not math.isnan(readings[0]) and "," not in cell:
            assert readings[0] == pytest.approx(float(cell), rel=1e-14)
