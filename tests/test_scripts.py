"""The two demos: their ordinal functions, output, saved models and handling of bad input."""

import math
import re
import shutil
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
import torch
from benchmarks import exercises
from conftest import ROOT
from hypothesis import given
from hypothesis import strategies as st

import boston_ord
import house_price_ord
from house_price_ord import HouseDataset, class_to_target, output_to_class

both = pytest.mark.parametrize("demo", [house_price_ord, boston_ord], ids=["houses", "boston"])
ROW = "-1\t0.1275\t0\t1\t0\t2\t0\t0\t1\n"


@pytest.fixture(scope="module")
def full_runs(tmp_path_factory):
    """Each script's default output, when copied alone with data/ and run from elsewhere."""
    running = {}
    for demo in (house_price_ord, boston_ord):
        folder, elsewhere = tmp_path_factory.mktemp("alone"), tmp_path_factory.mktemp("cwd")
        shutil.copytree(ROOT / "data", folder / "data")
        command = [sys.executable, shutil.copy(demo.__file__, folder)]
        running[demo.NAME] = subprocess.Popen(command, cwd=elsewhere, stdout=subprocess.PIPE)
    outputs = {name: process.communicate()[0].decode() for name, process in running.items()}
    assert [process.returncode for process in running.values()] == [0, 0]
    return outputs


def test_houses_computes_the_published_figures(full_runs):
    for figure in ["0.8950 (179/200)", "0.8250 (33/40)", '0.7215 -> class 2 -> "high"']:
        assert figure in full_runs["houses"]


def test_boston_learns(full_runs):
    right = int(re.search(r"test rows .* accuracy \S+ \((\d+)/106\)", full_runs["boston"])[1])
    assert right / 106 > 0.7
    assert "epoch  250" in full_runs["boston"]


def test_readme_quotes_a_real_run(full_runs):
    assert full_runs["houses"] in (ROOT / "README.md").read_text(encoding="utf-8")


def test_twins_differ_only_in_docstrings_settings_and_dataset_name():
    def shared_part(demo):
        code = re.sub(r'(?s)""".*?"""', "", Path(demo.__file__).read_text())
        return re.sub(r"(?s)# ---- Settings.*?# ---- Data", "", code)

    houses = shared_part(house_price_ord)
    assert "def train(" in houses
    assert houses.replace("HouseDataset", "BostonDataset") == shared_part(boston_ord)


def test_importing_does_nothing(tmp_path):
    code = f"import sys; sys.path.append({str(ROOT)!r}); import house_price_ord, boston_ord"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path) == b""
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64])
def test_midpoints_and_boundaries_for_every_k(dtype):
    for k in range(2, 101):
        labels = torch.arange(k)
        targets = class_to_target(labels, k)
        assert targets.tolist() == pytest.approx([(2 * i + 1) / (2 * k) for i in range(k)])
        assert torch.equal(output_to_class(targets.to(dtype), k), labels)
        edges = torch.tensor([i / k for i in range(k + 1)], dtype=dtype)
        assert output_to_class(edges, k).tolist() == [0, *range(k)]
        just_above = edges[:-1].nextafter(torch.ones(k, dtype=dtype))
        assert torch.equal(output_to_class(just_above, k), labels)


@given(st.integers(2, 100), st.integers(0, 2**16))
def test_decoding_agrees_with_exact_arithmetic(k, numerator):
    expected = max(math.ceil(Fraction(numerator, 2**16) * k) - 1, 0)
    assert output_to_class(torch.tensor([numerator / 2**16]), k).item() == expected


def test_nan_is_an_error():
    with pytest.raises(ValueError, match="NaN"):
        output_to_class(torch.tensor([0.5, math.nan]), 4)


@pytest.mark.parametrize("labels", [[1, 2, 3, 4, 5], [-1, 0], [0.5], [math.nan]])
def test_labels_outside_the_classes_are_refused(labels):
    with pytest.raises(ValueError, match=r"0\.\.4"):
        class_to_target(torch.tensor(labels), 5)


def test_the_ordinal_functions_follow_their_tensors_device():
    labels = torch.arange(4)
    with torch.device("meta"):  # a tensor made without a device would now land elsewhere
        assert output_to_class(class_to_target(labels, 4), 4).tolist() == [0, 1, 2, 3]


def test_dataset_uses_k_and_accuracy_counts(tmp_path):
    (tmp_path / "one.txt").write_text(ROW)
    assert HouseDataset(tmp_path / "one.txt", 10)[0][1].item() == 0.25
    assert house_price_ord.accuracy(torch.tensor([0, 1, 2, 2]), torch.arange(4)) == (0.75, 3)


def test_a_wrong_example_is_refused_before_training(call, monkeypatch):
    monkeypatch.setattr(house_price_ord, "EXAMPLE", [1, 2])
    assert call(house_price_ord.main, refused=["EXAMPLE has 2 numbers", "8"]).out == ""


def test_picture_shows_long_class_names_whole(monkeypatch, capsys):
    names = ["somewhat unlikely", "somewhat likely", "yes", "no", "certain"]
    monkeypatch.setattr(house_price_ord, "CLASS_NAMES", names)
    house_price_ord.print_picture(torch.arange(5), torch.arange(5), 5)
    lines = [line.split("|") for line in capsys.readouterr().out.splitlines() if "|" in line]
    assert [cell.strip() for cell in lines[0][1:-1]] == names
    assert [line[0].strip() for line in lines[1:]] == [f"truly {name}" for name in names]
    assert len({tuple(map(len, line)) for line in lines}) == 1


def test_picture_puts_each_row_in_the_interval_it_decodes_to(full_runs):
    lines = [line.split("|")[1:-1] for line in full_runs["houses"].splitlines() if "truly" in line]
    counts = np.array([[int(cell.strip("# ") or 0) for cell in row] for row in lines])
    labels = np.loadtxt(ROOT / "data/houses_test_ord.txt", dtype=int, usecols=5)
    assert counts.sum(axis=1).tolist() == np.bincount(labels).tolist()
    assert (counts.sum(), counts.trace()) == (40, 33)


@both
def test_load_repeats_the_trained_results(call, demo):
    trained, loaded = call(demo.main, "--epochs", 3), call(demo.main, "--load", "--seed", 5)
    assert trained.out.partition("\n\n")[2] == loaded.out.partition("\n\n")[2] != ""
    assert "epoch" not in loaded.out
    assert [path.name for path in Path("models").iterdir()] == [f"{demo.NAME}.pt"]


def test_seed_changes_the_run(call):
    runs = [call(house_price_ord.main, "--epochs", 2, "--seed", seed).out for seed in (3, 3, 4)]
    assert runs[0] == runs[1]
    assert runs[0].splitlines()[2] != runs[2].splitlines()[2]


@pytest.mark.parametrize(
    "text",
    [
        ROW.strip(),
        ROW.replace("\t", "   "),
        ROW.replace("\t", ","),
        "-1,0.1275,False,True,False,2,FALSE,false,TRUE",
        ROW.replace("\t", ";").replace(".", ","),
        'Houses\n"air con";"x1"\n' + ROW.replace("\t", ";"),
        "a,income 2020,2nd floor,e\n" + ROW.replace("\t", ","),
        "#rows\na\t2020 income\n" + ROW.replace("\t", " "),
        "\ufeff" + ROW.replace("\n", "\r\n"),
        "# houses; 2021.\n\n" + ROW.replace("\n", " # cheap\n") + "  \n",
    ],
)
def test_files_as_people_save_them(tmp_path, text):
    (tmp_path / "rows.txt").write_bytes(text.encode())
    inputs, target = HouseDataset(tmp_path / "rows.txt", 4)[0]
    assert inputs.tolist() == pytest.approx([-1, 0.1275, 0, 1, 0, 0, 0, 1])
    assert target.item() == 0.625


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("\t1\n", "\n", "expected 9 columns, found 8"),
        ("\n", "\t1\n", "expected 9 columns, found 10"),
        ("0.1275", "big", "'big'"),
        (ROW, "a b c\n", "'a'"),
        ("0.1275", "1,275", "'1,275'"),
        ("0.1275", "nan", "NaN or infinite"),
        ("0.1275", "1e99", "NaN or infinite"),
        ("\t2\t", "\t4\t", "column 5 (from 0) is not a whole number 0..3"),
        ("\t2\t", "\t-1\t", "whole number 0..3"),
        ("\t2\t", "\t1.5\t", "whole number 0..3"),
    ],
)
def test_bad_rows_are_named(call, old, new, cause):
    Path("bad.txt").write_text(f"# title\n{ROW}\n{ROW.replace(old, new)}")
    call(house_price_ord.main, "--test", "bad.txt", refused=["bad.txt, line 4", cause])
    assert not Path("models").exists()


@pytest.mark.parametrize("error", ["#N/A", "#DIV/0!", "#NAME?", "#VALUE!"])
@pytest.mark.parametrize("line", [1, 2])
def test_a_spreadsheets_error_is_no_comment(call, error, line):
    rows = [ROW, ROW]
    rows[line - 1] = ROW.replace("-1", error)
    Path("bad.txt").write_text("".join(rows))
    call(house_price_ord.main, "--train", "bad.txt", refused=[f"bad.txt, line {line}", error])


@both
def test_missing_and_empty_files_and_zero_epochs(call, demo):
    call(demo.main, "--train", "absent.txt", refused=["absent.txt", "No such file"])
    Path("empty.txt").write_text("# nothing\n")
    call(demo.main, "--train", "empty.txt", refused=["empty.txt", "no rows"])
    call(demo.main, "--epochs", 0, refused=["--epochs"])
    call(demo.main, "--seed", 10**30, refused=["--seed"])
    call(demo.main, "--load", refused=[f"{demo.NAME}.pt", "No such file"])


def test_damaged_models_are_refused(call):
    call(house_price_ord.main, "--epochs", 1)
    path = Path("models/houses.pt")
    good, weight = path.read_bytes(), torch.load(path)["weights"]["hidden1.weight"]
    for content in [b"", b"text", good[:500], good.replace(weight.numpy().tobytes(), bytes(320))]:
        path.write_bytes(content)
        call(house_price_ord.main, "--load", refused=["houses.pt", "damaged"])


@pytest.mark.parametrize("method", [8, 12, 14, 93], ids=["deflate", "bzip2", "lzma", "zstd"])
def test_a_damaged_compression_method_is_refused(call, method):
    call(house_price_ord.main, "--epochs", 1)
    content = bytearray(Path("models/houses.pt").read_bytes())
    content[content.index(b"PK\1\2") + 10] = method  # in the first entry of zip's directory
    Path("models/houses.pt").write_bytes(content)
    call(house_price_ord.main, "--load", refused=["houses.pt", "damaged"])


def test_the_other_demos_model_is_refused(call):
    call(boston_ord.main, "--epochs", 1)
    shutil.copy("models/boston.pt", "models/houses.pt")
    call(house_price_ord.main, "--load", refused=["houses.pt", "another demo"])


def test_a_refused_file_leaves_the_weights_alone(tmp_path, monkeypatch):
    model = house_price_ord.Net()
    before = model.output.bias.item()
    monkeypatch.setattr(house_price_ord, "HIDDEN", 7)
    other = house_price_ord.Net()
    torch.nn.init.ones_(other.output.bias)  # the one tensor whose shape still fits
    house_price_ord.save(other, 4, tmp_path / "m.pt")
    with pytest.raises(ValueError, match="other sizes"):
        house_price_ord.load(model, 4, tmp_path / "m.pt")
    assert model.output.bias.item() == before


def test_a_bug_while_loading_is_not_called_damage(monkeypatch):
    monkeypatch.setattr(torch, "load", lambda: None)
    with pytest.raises(TypeError):
        house_price_ord.load(house_price_ord.Net(), 4, ROOT / "tests/format-1/houses.pt")


@pytest.mark.parametrize("title", exercises.exercises())
def test_each_exercise_applies_and_changes_the_result(title):
    programs, diff, _ = exercises.exercises()[title]
    for program in programs:
        plain, edited = (
            exercises.output_of(program, each, seed=1, epochs=2) for each in ("", diff)
        )
        assert edited != plain
        assert "Prediction for" in edited


def test_every_diff_in_the_readme_is_an_exercise():
    page = (ROOT / "README.md").read_text(encoding="utf-8")
    assert len(exercises.exercises()) == page.count("```diff") >= 4
