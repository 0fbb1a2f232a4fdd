"""The README's exercises: each edit, over several seeds, against the answers that it gives."""

import contextlib
import io
import re
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import numpy as np
from statsmodels.miscmodels.ordinal_model import OrderedModel

from models.extended_binary import read_houses

from .measure import ROOT, print_table

SCRIPTS = ["house_price_ord.py", "boston_ord.py"]
LESSON = "models/extended_binary.py"
SEEDS = range(1, 11)
AIR_CONDITIONING_STEP = 2  # from -1 to 1


class Exercise(NamedTuple):
    programs: list[str]
    diff: str
    answer: str


def exercises():
    """Return each exercise under its title. Those that follow the third lesson are for it."""
    page = (ROOT / "README.md").read_text(encoding="utf-8")
    lesson_starts = page.index("python -m models.extended_binary")
    pattern = r"(?ms)^\*\*(\d\. .*?)\*\*.*?^```diff\n(.*?)^```\n\n(.*?)\n\n"
    return {
        found[1]: Exercise(
            [LESSON] if found.start() > lesson_starts else SCRIPTS, found[2], found[3]
        )
        for found in re.finditer(pattern, page)
    }


def edited(script, diff):
    """Apply a diff, in which each new line follows the line that it replaces or extends."""
    source = (ROOT / script).read_text(encoding="utf-8")
    lines = diff.splitlines(keepends=True)
    for old, new in zip(lines[::2], lines[1::2], strict=True):
        assert source.count(f"\n{old[1:]}") == 1, f"{script} lacks {old}"
        kept = "" if old.startswith("-") else old[1:]
        source = source.replace(f"\n{old[1:]}", f"\n{kept}{new[1:]}")
    return source


def output_of(program, diff, seed, epochs=None):
    """Run an edited program in a scratch folder, and return what it prints."""
    demo = {"__name__": "edited", "__file__": str(ROOT / program)}
    exec(edited(program, diff), demo)
    flags = ["--seed", str(seed), "--epochs", str(epochs or demo["EPOCHS"])]
    with (
        tempfile.TemporaryDirectory() as folder,
        contextlib.chdir(Path(folder)),
        contextlib.redirect_stdout(io.StringIO()) as printed,
        mock.patch("sys.argv", [program, *flags]),
    ):
        demo["main"]()
    return printed.getvalue()


def figures(outputs, pattern):
    return np.array([float(re.search(pattern, output)[1]) for output in outputs])


def statsmodels_odds_ratio():
    """Return that of air conditioning in the proportional odds model, and its 95% interval."""
    inputs, labels = read_houses("train")
    # Without the last one-hot of the style and of the school, which the others imply.
    columns = inputs[:, [0, 1, 2, 3, 5, 6]].double().numpy()
    fit = OrderedModel(labels.numpy(), columns, distr="logit").fit(method="newton", disp=False)
    return np.exp(AIR_CONDITIONING_STEP * np.array([fit.params[0], *fit.conf_int()[0]]))


def run():
    page = (ROOT / "README.md").read_text(encoding="utf-8")
    rows, wrong = [], []
    in_bold = " ".join(re.findall(r"\*\*[\d.]+\*\*", page))
    unedited = {"No edit": Exercise([*SCRIPTS, LESSON], "", in_bold)}
    for title, (programs, diff, answer) in (unedited | exercises()).items():
        for program in programs:
            outputs = [output_of(program, diff, seed) for seed in SEEDS]
            errors = figures(outputs, r"test rows +mean error (\S+)")
            accuracy = figures(outputs, r"test rows .* accuracy (\S+)").mean()
            spread = f"{errors.mean():.2f} +- {errors.std(ddof=1):.2f}"
            rows.append([title, Path(program).name, spread, f"{accuracy:.2f}"])
            expected = [f"{errors.mean():.2f}"]
            if "odds ratio" in diff:
                ours = figures(outputs, r"odds ratio.* (\S+)").mean()
                expected += [f"{ratio:.0f}" for ratio in (ours, *statsmodels_odds_ratio())]
            given = re.findall(r"\d+(?:\.\d+)?", answer)
            wrong += [f"{title} {figure}" for figure in expected if figure not in given]
    print_table(f"Test rows, {len(SEEDS)} seeds", ["Edit", "Program", "Error", "Accuracy"], rows)
    if wrong:
        sys.exit(f"The README's answers lack these figures: {'; '.join(wrong)}")
