"""Any rows of a file, in any order, get what they got in the whole file."""

import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from models import load

ROWS = 120
some_rows = st.lists(st.integers(0, ROWS - 1), min_size=1, max_size=6)


def awkward_table(separator, seed):
    """Every type of column, with many cells that could be read in two ways on their own."""
    random = np.random.default_rng(seed)
    mark = "," if separator == ";" else "."
    weight = random.integers(1, 40, ROWS) / 8
    day = pd.Timestamp("2020-01-01") + pd.to_timedelta(random.integers(700, size=ROWS), "D")
    columns = {
        "town": random.choice(["Ayr", "Bath", "NA", f"new in {seed}"], ROWS),
        "weight": [f"{value:g}".replace(".", mark) for value in weight],
        "rent": [
            f"{n:_} €".replace("_", ",.".replace(mark, ""))
            for n in random.integers(3000, size=ROWS)
        ],
        "share": [f"{n}%" for n in random.integers(100, size=ROWS)],
        "day": day.strftime("%d/%m/%Y" if separator == ";" else "%m/%d/%Y"),
        "time": [f"{n}:10" for n in random.integers(15, 40, ROWS)],
        "lead": random.choice(["<2", "3", "7", "12", ">99"], ROWS),
        "rating": random.choice(["1", "2", "3", "4", "5", "unsure", "x" * (seed + 1)], ROWS),
        "tools": random.choice(["Go|R", "R|Go", "R", "Go", "C|R"], ROWS),
    }
    frame = pd.DataFrame(columns).mask(random.random((ROWS, len(columns))) < 0.15)
    return frame.assign(grade=np.digitize(weight + day.month / 6, [2.5, 4.5]))


@pytest.fixture(params=[",", ";", "\t"])
def separator(request, train):
    train(awkward_table(request.param, seed=0).to_csv(index=False, sep=request.param))
    return request.param


def test_through_the_command(score, separator):
    frame = awkward_table(separator, seed=1).drop(columns="grade")
    whole = score(frame.to_csv(index=False, sep=separator)).out.splitlines()[1:]

    @given(some_rows)
    def check(rows):
        part = score(frame.iloc[rows].to_csv(index=False, sep=separator))
        assert part.out.splitlines()[1:] == [whole[row] for row in rows]

    check()


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_through_python(separator):
    text = awkward_table(separator, seed=0).to_csv(index=False)
    frame = pd.read_csv(io.StringIO(text), dtype=str)
    decimal = "comma" if separator == ";" else None
    model = load("m.pt").set_params(decimal=decimal).fit(frame.drop(columns="grade"), frame.grade)
    new = awkward_table(separator, seed=1)
    whole = model.predict_proba(new)

    @given(some_rows)
    def check(rows):
        for X in (new.iloc[rows], new.iloc[rows].to_dict("records")):
            assert np.allclose(model.predict_proba(X), whole[rows], rtol=0, atol=1e-12)

    check()


def test_a_long_table_gets_what_its_rows_get(train, table):
    train(table.assign(grade=table.grade.str.len()))
    model = load("m.pt")
    long = model.predict_proba(pd.concat([table] * 100))
    assert np.allclose(long[-120:], model.predict_proba(table), rtol=0, atol=1e-12)
