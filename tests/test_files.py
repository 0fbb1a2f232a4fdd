"""Files as people save them give the clean file's result, or an error that names the place."""

import csv
import zipfile
from pathlib import Path

import numpy as np
import pytest
from conftest import ORDER

QUICK = [*ORDER, "--learner", "logistic"]


def below_header(text, rows):
    return text.replace("\n", f"\n{rows}\n", 1)


LAYOUTS = {
    "semicolons": lambda t: t.replace(",", ";"),
    "decimal commas": lambda t: t.replace(",", ";").replace(".", ","),
    "tabs, decimal commas": lambda t: t.replace(",", "\t").replace(".", ","),
    "spaces": lambda t: t.replace(",", " , "),
    "spaces before quotes": lambda t: t.replace(",Ayr", ', "Ayr"'),
    "quotes": lambda t: t.replace("Ayr", '"Ayr"'),
    "windows": lambda t: "\ufeff" + t.replace("\n", "\r\n"),
    "old mac": lambda t: t.replace("\n", "\r"),
    "empty rows": lambda t: t.replace("\n", "\n\n  \n,,\n"),
    "trailing commas": lambda t: t.replace("\n", ",\n").replace(",\n", "\n", 1),
    "title": lambda t: "Grades; all towns\n\n" + t,
    "padded title": lambda t: "Grades,,\n,,\n" + t,
    "sep line": lambda t: "Exported,2020\nsep=,\n" + t,
    "title with commas": lambda t: "Grades, by town, 2020\n" + t,
    "surveymonkey": lambda t: below_header(t, "Open-Ended Response,Response,Response"),
    "qualtrics": lambda t: below_header(
        t, 'How big?,Where?,How good?\n"{""Id"":1}","{""Id"":2}","{""Id"":3}"'
    ),
    "units": lambda t: below_header(t, "m2,,"),
    "short units": lambda t: below_header(t, "m2"),
    "row names": lambda t: "".join(
        f"{n}," * (n > 0) + f"{r}\n" for n, r in enumerate(t.splitlines())
    ),
}
EXTRA_HEADERS = ["surveymonkey", "qualtrics", "units", "short units"]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_layout_trains_and_scores_as_the_clean_file(table, train, score, layout):
    train(table, *QUICK)
    expected, text = score(table).chances, LAYOUTS[layout](table.to_csv(index=False))
    assert np.array_equal(score(text).chances, expected)
    said = train(text, *QUICK).out
    assert "120 used, 0 skipped" in said
    assert ("Passed over line 2" in said) == (layout in EXTRA_HEADERS)
    assert np.array_equal(score(table).chances, expected)


def test_a_file_of_one_column_has_no_separator(table, train, score):
    train(table[["size", "grade"]], *QUICK)
    rows = "size\n" + "".join(f"{n}.5\n" for n in range(6))
    assert np.array_equal(score(rows.replace(".", ",")).chances, score(rows).chances)


def test_repeated_and_empty_headings(table, train, score):
    table = table.assign(a=table["size"] ** 2, b=table["size"] ** 3)
    table.columns = ["Other", "", "grade", "Other", "other"]
    assert "Numeric: Other, Other.1, other\nCategorical: 2\n" in train(table, *QUICK).out
    assert score(table).figure("accuracy") > 0.85


def test_lines_count_titles_gaps_and_breaks_inside_quotes(table, train):
    table.loc[2, "town"] = "Ayr,\nor near it, maybe"
    assert "1 row(s) have line breaks inside quotes, first on line 4" in train(table, *QUICK).out
    table.loc[5, "size"] = "x1"
    train("Title\n\n" + table.to_csv(index=False), *QUICK, refused=["line 10", "'x1'"])


CLEAN = "size,town,grade\n1.5,Ayr,low\n-20,Bath,high\n0.25,Ayr,low\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n", "t.csv: the file is empty"),
        ("a,grade\n", "line 1: there are no rows"),
        (CLEAN + "1,Ayr\n", "line 5: expected 3 cells, found 2"),
        (CLEAN + "1,5,Ayr,low\n", "line 5: expected 3 cells, found 4"),
        (CLEAN + '1,"Ayr\n2,Ayr\n', "line 5: expected 3 cells, found 2; is a quote"),
        ("1,7,3\n4,5,6\n", "line 1: numbers where a header should be"),
        pytest.param(",".join(map(str, range(2001))), "the limit is 2,000", id="wide"),
        pytest.param(f"{CLEAN}1,{'x' * 1_000_001},low\n", "line 5: a cell is over", id="cell"),
        pytest.param(CLEAN + "1," * 3_000_000, "line 5: this line is over", id="line"),
    ],
)
def test_faults_are_named(train, text, message):
    train(text, *QUICK, refused=[message])


def test_a_long_cell_is_fine(table, train):
    table.loc[3, "town"] = "x" * 140_000
    assert "120 used" in train(table, *QUICK).out


@pytest.mark.parametrize(("first", "rows"), [("Title,,", 120), ("1.5,,", 121), (",Ayr,", 121)])
def test_without_a_header_a_sparse_first_row_is_not_a_title(table, ordinal, first, rows):
    Path("t.csv").write_text(f"{first}\n{table.to_csv(index=False, header=False)}")
    ordinal("train", "t.csv", "--label", 3, "--no-header", "--out", "m.pt", *QUICK)
    assert len(ordinal("score", "m.pt", "t.csv").scored) == rows


def test_an_odd_first_row_with_a_label_is_data(table, train):
    table.loc[0] = ["about 3", "Cork", "low"]
    train(table, *QUICK, refused=["line 2", "'about 3'"])


def test_a_first_row_of_new_words_is_scored(table, train, score):
    train(table.assign(plan=["basic", "plus"] * 60), *QUICK)
    text = "size,town,plan\n,Cork,trial\n" + "1.5,Ayr,basic\n0.5,Bath,plus\n" * 20
    assert len(score(text).scored) == 41


def test_trainings_own_second_header_is_passed_over_in_a_file_of_words(table, train, score):
    table["size"] = np.where(table["size"] > 0, "big", "small")
    text = below_header(table.to_csv(index=False), "Response,Response,Response")
    train(text, *QUICK)
    assert len(score(text).scored) == 120


def test_a_first_row_of_ticks_is_not_the_header_that_names_them(table, train, score):
    table["red"] = ["Red", None] * 60
    train(below_header(table.to_csv(index=False), "Response,Response,Response,Red"), *QUICK)
    assert len(score("size,town,red\n,,Red\n1,Ayr,\n").scored) == 2


def test_a_short_first_row_of_data_is_refused(table, train, score):
    table = table[["town", "size", "grade"]]
    train(table, *QUICK)
    text = below_header(table.to_csv(index=False), "Ayr")
    score(text, refused=["line 2: expected 3 cells, found 1"])
    train(text, *QUICK, refused=["line 2: expected 3 cells, found 1"])


def test_empty_rows_are_counted(table, train, score):
    train(table, *QUICK)
    assert "Passed over 3 empty row(s)" in score("size,town\n,\n1,Ayr\n\n,\n2,Ayr\n").err


def with_quotes(table, separator, notes):
    """Write a file as a program that knows nothing of quoting does."""
    table.insert(2, "note", [notes.get(row, "fine") for row in range(120)])
    return table.to_csv(index=False, sep=separator, quoting=csv.QUOTE_NONE, quotechar="~")


@pytest.mark.parametrize("separator", ",\t")
@pytest.mark.parametrize(
    "notes",
    [{10: '"good'}, {10: '"Best" so far'}, {10: '"good', 50: 'size 12"', 70: '"Best" so far'}],
    ids=str,
)
def test_quotes_that_break_the_rules_are_text(table, train, score, separator, notes):
    text = with_quotes(table, separator, notes)
    assert "120 used" in train(text, *QUICK).out
    assert score(text).scored.note.tolist() == table.note.tolist()


@pytest.mark.parametrize("distance", [1, 40])
def test_two_quotes_that_would_swallow_rows_are_asked_about(table, train, distance):
    text = with_quotes(table, ",", {10: '"good', 10 + distance: 'size 12"'})
    refusal = train(text, *QUICK, refused=["line 12", "--line-breaks cells"])
    assert "120 used" in train(text, *QUICK, *refusal.advice).out
    assert f"{120 - distance} used" in train(text, *QUICK, "--line-breaks", "cells").out


def test_a_cell_of_two_lines_that_each_have_a_comma_is_one_cell(train):
    assert "3 used" in train('note,grade\nok,1\n"Hello,\nit broke",2\nbad,3\n').out


TRAIN = ["train", "t.csv", "--label", "grade", "--out", "m.pt", *QUICK]


def test_a_workbook_is_named(ordinal):
    with zipfile.ZipFile("t.csv", "w") as book:
        book.writestr("xl/workbook.xml", "")
    ordinal(*TRAIN, refused=["t.csv", "workbook", "save it as CSV"])


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_needs_its_flag(table, ordinal, encoding):
    table.replace("Ayr", "Köln").to_csv("t.csv", index=False, encoding=encoding)
    ordinal(*TRAIN, refused=["t.csv", "--encoding"])
    ordinal(*TRAIN, "--encoding", encoding)
    assert "Köln" in ordinal("score", "m.pt", "t.csv", "--encoding", encoding).out
