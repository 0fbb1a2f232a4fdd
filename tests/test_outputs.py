"""Nothing is lost or overwritten, however an output is spelled or a run is stopped."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from conftest import ORDER, ROOT

from models import load

TRAIN = ["train", "t.csv", "--label", "grade", *ORDER]


def start(*arguments, **streams):
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    line = [sys.executable, "-m", "models", *arguments]
    return subprocess.Popen(line, env=environment, stderr=subprocess.PIPE, **streams)


def test_outputs_never_replace_inputs(table, train, score, validate):
    train(table, *ORDER)
    os.symlink("t.csv", "link.csv")
    os.link("t.csv", "hard.csv")
    model = Path("m.pt").read_bytes()
    for path in ("t.csv", "link.csv", "hard.csv", "absent/../t.csv"):
        train(table, *ORDER, "--out", path, refused=[path, "an input"])
        validate(table, *ORDER, "--out", path, refused=[path, "an input"])
    for path in ("new.csv", "m.pt", "absent/../m.pt"):
        score(table, "--out", path, refused=[path, "an input"])
    assert Path("m.pt").read_bytes() == model
    assert Path("t.csv").read_text() == Path("new.csv").read_text() == table.to_csv(index=False)
    assert not Path("absent").exists()


def test_read_only_files_and_folders_are_not_replaced(table, train):
    Path("kept").write_text("mine")
    Path("kept").chmod(0o444)
    for path, cause in [("kept", "read-only"), ("x/../kept", "read-only"), (".", "ordinary file")]:
        assert train(table, *ORDER, "--out", path, refused=[cause]).out == ""
    train(table, *ORDER, "--out", "kept/m.pt", refused=["not a folder"])
    assert Path("kept").read_text() == "mine"


def test_a_log_on_standard_output_survives(table, train):
    train(table, *ORDER)
    Path("log").write_text("earlier\n")
    with open("log", "a") as log, start(*TRAIN, "--out", "/dev/stdout", stdout=log) as child:
        assert b"in use" in child.stderr.read()
    assert (child.returncode, Path("log").read_text()) == (1, "earlier\n")


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_while_writing_keeps_the_old_model(table, train, monkeypatch, stop, capsys):
    train(table, *ORDER)
    model = Path("m.pt").read_bytes()
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    monkeypatch.setattr(Path, "replace", lambda *_: signal.raise_signal(stop))
    with pytest.raises(AssertionError, match=str(128 + stop)):  # the exit status
        train(table, *ORDER, "--seed", 1)
    signal.signal(signal.SIGINT, handler)
    assert Path("m.pt").read_bytes() == model
    assert sorted(os.listdir()) == ["m.pt", "t.csv"]


@pytest.mark.parametrize(("line", "code"), [(TRAIN, 0), (["score", "m.pt", "t.csv"], 141)])
def test_a_closed_pipe_is_quiet_and_costs_no_model(table, train, line, code):
    train(table, *ORDER)
    with start(*line, stdout=subprocess.PIPE) as child:
        child.stdout.close()
        assert child.stderr.read() == b""
    assert child.returncode == code
    assert code or load("models/t.ordinal.pt").score(table, table.grade) > 0.85


class RunsCode:
    def __reduce__(self):
        return os.mkdir, ("ran",)


def test_bad_models_are_refused_and_run_nothing(table, train, score):
    score(table, refused=["m.pt", "No such file"])
    train(table, *ORDER)
    good, saved = Path("m.pt").read_bytes(), torch.load("m.pt")
    weight = saved["parts"][1]["weights"]["second"].numpy().tobytes()
    for content in (b"", good[:-100], good.replace(weight, bytes(len(weight)))):
        Path("m.pt").write_bytes(content)
        score(table, refused=["m.pt", "damaged"])
    torch.save(saved | {"format": 99}, "m.pt")
    score(table, refused=["m.pt", "newer release"])
    torch.save(RunsCode(), "m.pt")
    score(table, refused=["m.pt", "damaged"])
    assert not Path("ran").exists()


@pytest.mark.parametrize("path", ["x" * 300, "new/" + "x" * 300, "x" * 300 + "/m.pt"], ids=len)
def test_a_name_that_is_too_long_is_refused_before_training(table, train, path):
    assert train(table, *ORDER, "--out", path, refused=[path, "too long"]).out == ""
