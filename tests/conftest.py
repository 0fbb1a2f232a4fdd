"""Fixtures that run the programs as a user would, in a scratch folder."""

import io
import re
import shlex
import sys
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, settings

from models import ExtendedBinary
from models.__main__ import main as ordinal_main
from models.estimator.model import Settings

ROOT = Path(__file__).resolve().parent.parent
LEVELS = ["low", "medium", "high"]
ORDER = ["--order", ",".join(LEVELS)]
LOGISTIC = ["--learner", "logistic"]  # quicker, where the learner is not what is tested

settings.register_profile(
    "quick",
    derandomize=True,
    max_examples=60,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
settings.load_profile("quick")


class Result(NamedTuple):
    code: int
    out: str
    err: str

    def refused(self, *fragments):
        """Check for a non-zero exit and one line that holds every fragment."""
        assert self.code != 0
        assert len(self.err.splitlines()) == 1, self.err
        for fragment in fragments:
            assert fragment in self.err

    @property
    def advice(self):
        """The flags that the message ends with."""
        return shlex.split("--" + self.err.rpartition("add --")[2])

    @property
    def doubts(self):
        """The flags that each doubt offers, and the answer that it promises for them, if any."""
        pattern = r" add\s+(--.*\n(?:    .*\n)*)(?:  The answer is then:\n((?:    .*\n)+))?"
        found = re.findall(pattern, self.out)
        return {" ".join(flags.split()): " ".join(answer.split()) for flags, answer in found}

    @property
    def answer(self):
        """The first paragraph of a report."""
        return " ".join(self.out.partition("\n\n")[0].split())

    @property
    def scored(self):
        return pd.read_csv(io.StringIO(self.out))

    @property
    def chances(self):
        return self.scored.filter(regex="^p_").to_numpy()

    def figure(self, name):
        """Return the first number on the report's line of this name."""
        return float(re.search(rf"(?m)^{name} +(\S+)", self.err + self.out)[1])


@pytest.fixture
def call(tmp_path, monkeypatch, capsys):
    """Call a program's main() in this process, which spares a fresh import of torch.

    The call must succeed, unless `refused` lists what its one line of error must say.
    """
    monkeypatch.chdir(tmp_path)

    def run(main, *arguments, refused=None):
        monkeypatch.setattr(sys, "argv", ["program", *map(str, arguments)])
        code = 0
        try:
            main()
        except SystemExit as stop:
            code = stop.code
        if isinstance(code, str):  # as the interpreter does
            print(code, file=sys.stderr)
            code = 1
        result = Result(code, *capsys.readouterr())
        if refused:
            result.refused(*refused)
        else:
            assert result.code == 0, result.err
        return result

    return run


@pytest.fixture
def ordinal(call):
    return lambda *arguments, **expected: call(ordinal_main, *arguments, **expected)


def write(table, name):
    """Save a frame, or text as it is."""
    text = table if isinstance(table, str) else table.to_csv(index=False)
    Path(name).write_bytes(text.encode())
    return name


@pytest.fixture
def train(ordinal):
    return lambda table, *flags, **expected: ordinal(
        "train", write(table, "t.csv"), "--label", "grade", "--out", "m.pt", *flags, **expected
    )


@pytest.fixture
def score(ordinal):
    return lambda table, *flags, **expected: ordinal(
        "score", "m.pt", write(table, "new.csv"), *flags, **expected
    )


@pytest.fixture
def validate(ordinal):
    return lambda table, *flags, **expected: ordinal(
        "cross-validate", write(table, "t.csv"), "--label", "grade", *flags, **expected
    )


@pytest.fixture
def fits(monkeypatch):
    """Record the values of column `x` that each of cross-validation's fits is given."""
    seen, fit = [], Settings.fit

    def spy(model, dataset, progress):
        seen.append(dataset.columns["x"].numbers)
        return fit(model, dataset, progress)

    monkeypatch.setattr(Settings, "fit", spy)
    return seen


@pytest.fixture
def random():
    return np.random.default_rng(0)


@pytest.fixture
def table(random):
    """120 rows whose grade follows exactly from a number and a word."""
    size, town = random.normal(size=120).round(3), random.choice(["Ayr", "Bath"], 120)
    grade = np.array(LEVELS)[np.digitize(size + (town == "Ayr"), [0, 1])]
    return pd.DataFrame({"size": size, "town": town, "grade": grade}).astype(object)


def read(cells, **settings):
    """Return one column as training reads it."""
    X = pd.DataFrame({"x": cells})
    model = ExtendedBinary(**settings)
    return Settings.of(model).read(X, np.arange(len(X)) % 2).columns["x"]


def problem(rows=300, noise=0.15, seed=0):
    """Four classes cut from a noisy linear score; a constant guess misses by about 1."""
    random = np.random.default_rng(seed)
    X = random.normal(size=(rows, 3))
    return X, np.digitize(X[:, 0] - X[:, 1] + noise * random.normal(size=rows), [-1, 0, 1])


def visits(random, people=40, each=8):
    """Each person has a random grade, and measurements by which a model could recognise them."""
    person = np.arange(people).repeat(each)
    marks = random.normal(size=(people, 4))[person] + 0.01 * random.normal(size=(len(person), 4))
    frame = pd.DataFrame(marks).add_prefix("m").assign(x=person + random.random(len(person)) / 2)
    return person, frame.assign(grade=random.permutation(np.arange(people) % 3)[person])
