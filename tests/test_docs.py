"""Every command and snippet in the manuals runs, and the output that they quote is real."""

import contextlib
import io
import os
import re
import shlex

import numpy as np
import pytest
import torch
from conftest import ROOT

from models import extended_binary

NUMBER = r"[-+]?\d+\.?\d*"
BAR = r"(?<!\S)[-.:=+*%#]+$|#+"


def run_page(name, call, ordinal):
    """Run a page's blocks in order, check what each is said to print, and return its variables."""
    page = (ROOT / name).read_text(encoding="utf-8")
    os.symlink(ROOT / "data", "data")
    variables, printed = {}, ""
    for language, block in re.findall(r"(?ms)^```(\w+)\n(.*?)^```", page):
        if language == "text" and printed:
            check_quotation(block, printed)
        printed = ""
        if language == "python":
            with contextlib.redirect_stdout(io.StringIO()) as output:
                exec(block, variables)
            printed = output.getvalue()
        for line in re.findall(r"(?m)^python -m models (.*)$", block):
            result = ordinal(*shlex.split(line))
            printed += result.out + result.err
        if "python -m models.extended_binary" in block:
            printed = call(extended_binary.main).out
    return variables


def words_and_figures(line):
    line = re.sub(BAR, "", line)
    return re.sub(NUMBER, "0", line).split(), list(map(float, re.findall(NUMBER, line)))


def check_quotation(quoted, printed):
    """Another processor may round differently, so the figures need only be close."""
    real = [words_and_figures(line) for line in printed.splitlines()]
    for line in quoted.splitlines():
        words, figures = words_and_figures(line)
        tolerances = [0.1 if figure % 1 or not figure else 5 for figure in figures]
        close = [pytest.approx(f, rel=0.1, abs=t) for f, t in zip(figures, tolerances, strict=True)]
        assert not words or (words, close) in real, f"{line}\nis not in\n{printed}"


def test_readme(call, ordinal):
    torch.manual_seed(0)
    variables = run_page("README.md", call, ordinal)
    predicted = variables["ordinal_ranks"](variables["model"](variables["inputs"]))
    assert (predicted == variables["ranks"]).float().mean() > 0.9


def test_manual_and_its_monotone_recipe(call, ordinal):
    variables = run_page("models/README.md", call, ordinal)
    model, X = variables["monotone"], variables["X"]
    sizes = range(1000, 3400, 100)
    chances = np.array([model.predict_proba(X.assign(square_feet=s), ordered=True) for s in sizes])
    at_most = chances.cumsum(axis=2)
    assert np.diff(at_most, axis=0).max() < 1e-12
    assert np.ptp(at_most, axis=0).max() > 0.5
