"""The file that `score` writes: cells come out as they went in, and a spreadsheet runs none."""

import csv
import errno
import io
import os
import sys
from pathlib import Path

import numpy as np
import pytest
from conftest import LOGISTIC, ORDER
from hypothesis import example, given, settings
from hypothesis import strategies as st

from models import load

cells = st.text('ab1 ,;|\t"\n\ré', max_size=6)


@pytest.fixture
def model(table, train):
    train(table, *ORDER, *LOGISTIC)


def csv_text(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def written_rows(score, text):
    score(text, "--out", "out.csv")
    with open("out.csv", newline="", encoding="utf-8") as file:
        return list(csv.reader(file))


@settings(max_examples=300)
@given(
    st.lists(st.tuples(cells, cells), min_size=1, max_size=5),
    st.sampled_from(",;\t|"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
@example([(" a", 'a, "b"')], ",", csv.QUOTE_MINIMAL)
@example([("a;b\na;b\na;b\na;b", "")], ",", csv.QUOTE_MINIMAL)
def test_whatever_the_csv_module_writes_comes_back(model, score, notes, separator, quoting):
    rows = [["first", "size", "town", "last"], *([a, "1.5", "Ayr", b] for a, b in notes)]
    written = written_rows(score, csv_text(rows, delimiter=separator, quoting=quoting))
    assert [row[:4] for row in written] == rows


@pytest.mark.parametrize(
    ("cell", "written"),
    [
        ("=1+1", "'=1+1"),
        (" =1+1", "' =1+1"),
        ("@SUM(A1)", "'@SUM(A1)"),
        ("-", "'-"),
        ("-1-1", "'-1-1"),
        ("\xa0-1-1", "'\xa0-1-1"),
        ("-A$1", "'-A$1"),
        ("-USD5", "'-USD5"),
        ("a;=1+1", '"a;=1+1"'),
        ("-2.5", "-2.5"),
        ("-$5", "-$5"),
        ("+1e3", "+1e3"),
        ("2020-01-04", "2020-01-04"),
    ],
)
def test_a_cell_stays_text_in_a_spreadsheet(model, score, cell, written):
    lines = score(f"note,size,town,more\nx,1,Ayr,x\n{cell},1,Ayr,x\nx,1,Ayr,{cell}\n").out.split(
        "\n"
    )
    assert lines[2].startswith(f"{written},1,Ayr,x,")
    assert lines[3].startswith(f"x,1,Ayr,{written},")


@pytest.fixture
def formulas(table, train):
    table = table.replace({"low": "=low", "Ayr": "+", "Bath": "-"}).rename(columns={"town": "@t"})
    train(table, "--order", "=low,medium,high")
    return table


def test_headings_and_classes_are_guarded_too(formulas, score):
    header, row = score("size,@t\n-3,+\n").out.splitlines()
    assert header.startswith("size,'@t,predicted,")
    assert row.startswith("-3,'+,'=low,")


def test_a_scored_file_can_be_scored_again(formulas, score):
    once = score(formulas)
    twice = score(once.out)
    assert np.array_equal(twice.scored.filter(like="new_p_"), once.chances)
    assert twice.err == once.err


@pytest.mark.parametrize("mark", ["\ufeff", ""])
def test_a_byte_order_mark_is_kept(model, score, mark):
    score(f"{mark}size,town\n1,Café\n", "--out", "out.csv")
    assert Path("out.csv").read_bytes().startswith(f"{mark}size,town,".encode())


def test_standard_output_adds_no_carriage_return_as_windows_would(model, score, monkeypatch):
    windows = io.TextIOWrapper(io.BytesIO(), newline="\r\n")
    monkeypatch.setattr(sys, "stdout", windows)
    score('size,town,note\n1,Ayr,"a\r\nb"\n')
    assert b'"a\r\nb"' in windows.buffer.getvalue()


def test_a_pipe_that_windows_has_closed_costs_no_model(table, train, monkeypatch):
    class Closed(io.FileIO):
        def write(self, data):
            if os.path.samestat(os.fstat(self.fileno()), os.stat("pipe")):  # until it is silenced
                raise OSError(errno.EINVAL, "Invalid argument")
            return super().write(data)

    with io.TextIOWrapper(Closed("pipe", "w")) as closed, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", closed)
        train(table, *ORDER)
    assert load("m.pt").score(table, table.grade) > 0.85
