"""Models saved in a released format still open, and still give the answers they gave."""

import shutil

import pandas as pd
from conftest import ROOT

import house_price_ord

SAVED = ROOT / "tests/format-1"


def test_a_scripts_model(call):
    shutil.copytree(SAVED, "models")
    assert "raw output 0.7215" in call(house_price_ord.main, "--load").out


def test_a_tables_model(ordinal):
    expected = pd.read_csv(SAVED / "scored.csv")
    expected.iloc[:, :5].to_csv("rows.csv", index=False)
    assert ordinal("score", SAVED / "table.pt", "rows.csv", "--out", "scored.csv").code == 0
    pd.testing.assert_frame_equal(pd.read_csv("scored.csv"), expected, atol=1e-5)
