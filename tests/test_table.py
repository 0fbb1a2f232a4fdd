"""Files as people save them give the clean file's columns, or an error that names the place."""

import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from models.output import csv_line
from models.table import Table

CLEAN = "size,town,grade\n1.5,Ayr,low\n-20,Bath,high\n0.25,Ayr,low\n"
COLUMNS = {
    "size": [1.5, -20, 0.25],
    "town": ["Ayr", "Bath", "Ayr"],
    "grade": ["low", "high", "low"],
}


def read(folder, text, header=True):
    (folder / "t.csv").write_bytes(text.encode())
    columns, lines = Table(folder / "t.csv", "utf-8-sig", header, ["grade"]).read()
    return {name: column.tolist() for name, column in columns.items()}, lines.tolist()


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", "\t").replace(".", ","),
        CLEAN.replace(",", " , "),
        CLEAN.replace("Ayr", '"Ayr"').replace("1.5", '"1.5"'),
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\n\n  \n,,\n"),
        CLEAN.replace("low\n", "low,\n").replace("high\n", "high,\n"),
        "Grades; all towns\n\n" + CLEAN,
        "Grades,,\n,,\n" + CLEAN,
        "Exported,2020\nsep=,\n" + CLEAN,
        "Grades, by town, 2020\n" + CLEAN,
    ],
)
def test_same_columns_as_the_clean_file(tmp_path, text):
    assert read(tmp_path, text)[0] == COLUMNS


def test_lines_count_titles_gaps_and_breaks_inside_quotes(tmp_path):
    assert read(tmp_path, 'Title\na,grade\n"x\ny",1\n\nz,2\n')[1] == [3, 6]


def test_no_header_with_decimal_commas(tmp_path):
    assert read(tmp_path, "1,5;2\n2,5;3\n", header=False)[0] == {"1": [1.5, 2.5], "2": [2, 3]}


def test_thousands_marks_are_never_taken_for_decimals(tmp_path):
    assert read(tmp_path, "a\tgrade\n999\t1\n1,234\t2\n")[0]["a"] == [999, "1,234"]
    assert read(tmp_path, "a;grade\n0,5;1\n2,5;1\n1.234;2\n")[0]["a"] == [0.5, 2.5, "1.234"]


def test_a_word_far_down_a_column_is_kept(tmp_path):
    assert read(tmp_path, "a,grade\n" + "2,1\n" * 3000 + "more,2\n")[0]["a"][-2:] == [2, "more"]


words = st.text('ab,;"\n', max_size=4).map("x{}x".format)
numbers = st.floats(allow_nan=False, allow_infinity=False)


@given(st.lists(st.tuples(words, numbers), min_size=1), st.sampled_from(",;\t"))
def test_reads_what_the_csv_module_writes(tmp_path_factory, rows, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([("word", "grade"), *rows])
    columns, _ = read(tmp_path_factory.getbasetemp(), text.getvalue())
    assert list(zip(columns["word"], columns["grade"], strict=True)) == rows


@given(st.lists(st.text('a ,"\r\n'), min_size=2))
def test_the_csv_module_reads_what_we_write(cells):
    assert list(csv.reader(io.StringIO(csv_line(cells), newline=""))) == [cells]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n", "t.csv: the file is empty"),
        ("a,grade\n", "line 1: there are no rows"),
        (CLEAN + "1,Ayr\n", "line 5: expected 3 cells, found 2"),
        (CLEAN + "1,5,Ayr,low\n", "line 5: expected 3 cells, found 4"),
        (CLEAN + '1,"Ayr,low\n2,Ayr,low\n', "line 5: a quote"),
        ("1,7,3\n4,5,6\n", "line 1: numbers where a header should be"),
        ("a,A,grade\n1,2,3\n", "line 1: two columns are named"),
        pytest.param(",".join(map(str, range(2001))), "the limit is 2,000", id="wide"),
    ],
)
def test_faults_are_named(tmp_path, text, message):
    with pytest.raises(ValueError, match=message):
        read(tmp_path, text)


@pytest.mark.parametrize(
    ("first", "lines"), [("Title,,", [2]), ("1.5,,", [1, 2]), (",Ayr,", [1, 2])]
)
def test_without_a_header_a_sparse_first_row_is_not_a_title(tmp_path, first, lines):
    assert read(tmp_path, f"{first}\n2,Bath,low\n", header=False)[1] == lines
