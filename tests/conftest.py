"""Fixtures that run the programs as a user would, in a scratch folder."""

import sys
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import settings

from models.__main__ import main as ordinal_main

ROOT = Path(__file__).resolve().parent.parent

settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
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


@pytest.fixture
def call(tmp_path, monkeypatch, capsys):
    """Call a program's main() in this process, which spares a fresh import of torch."""
    monkeypatch.chdir(tmp_path)

    def run(main, *arguments):
        monkeypatch.setattr(sys, "argv", ["program", *map(str, arguments)])
        code = 0
        try:
            main()
        except SystemExit as stop:
            code = stop.code
        if isinstance(code, str):  # as the interpreter does
            print(code, file=sys.stderr)
            code = 1
        return Result(code, *capsys.readouterr())

    return run


@pytest.fixture
def ordinal(call):
    return lambda *arguments: call(ordinal_main, *arguments)
