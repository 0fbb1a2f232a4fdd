"""Every command and snippet in the manuals runs, and the quoted report is a real one."""

import os
import re
import shlex

import pytest
import torch
from conftest import ROOT


def run_page(page, ordinal):
    """Run a page's blocks in order. Return the commands' output and the snippets' variables."""
    os.symlink(ROOT / "data", "data")
    printed, variables = [], {}
    for language, block in re.findall(r"(?ms)^```(\w+)\n(.*?)^```", page):
        if language == "python":
            exec(block, variables)
        for line in re.findall(r"(?m)^python -m models (.*)$", block):
            printed.append(ordinal(*shlex.split(line)).out)
    assert len(printed) == page.count("\npython -m models")
    return printed, variables


def test_readme(ordinal):
    torch.manual_seed(0)
    page = (ROOT / "README.md").read_text(encoding="utf-8")
    printed, variables = run_page(page, ordinal)
    predicted = variables["ordinal_ranks"](variables["model"](variables["inputs"]))
    assert (predicted == variables["ranks"]).float().mean() > 0.9

    # Another processor may round differently, so the figures need only be close.
    quoted, number = re.search(r"(?s)Rows: 240.*?(?=```)", page)[0], r"-?\d+\.?\d*"
    words = [re.sub(rf"{number}|#", "", text).split() for text in (quoted, printed[0])]
    assert words[0] == words[1]
    figures = [list(map(float, re.findall(r"\d+\.\d+", text))) for text in (quoted, printed[0])]
    assert figures[0] == pytest.approx(figures[1], rel=0.1, abs=0.1)


def test_models_readme(ordinal):
    printed, variables = run_page((ROOT / "models/README.md").read_text(encoding="utf-8"), ordinal)
    assert "same school (3 groups)" in printed[-1]
    assert variables["model"].score(variables["X"], variables["y"]) > 0.9
