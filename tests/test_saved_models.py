"""Models saved in a released format still open, and still give the answers they gave."""

import shutil

import numpy as np
import pandas as pd
import pytest
import torch
from conftest import LEVELS, ROOT, problem
from sklearn.linear_model import LogisticRegression

import house_price_ord
from models import ExtendedBinary, load, save

FORMAT_1 = ROOT / "tests/format-1"
SCORED = sorted(ROOT.glob("tests/format-*/*.csv"))


def test_a_scripts_model(call):
    shutil.copytree(FORMAT_1, "models")
    assert "raw output 0.7215" in call(house_price_ord.main, "--load").out


@pytest.mark.parametrize("scored", SCORED, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_tables_model_scores_as_it_did_and_can_be_saved_again(ordinal, scored):
    frozen = scored.with_name("table.pt" if scored.stem == "scored" else f"{scored.stem}.pt")
    rows = pd.read_csv(scored, dtype=str, keep_default_na=False).loc[:, :"predicted"].iloc[:, :-1]
    rows.to_csv("rows.csv", index=False, header=scored.stem != "no-header")
    save(load(frozen), "again.pt")
    for model in (frozen, "again.pt"):
        result = ordinal("score", model, "rows.csv")
        pd.testing.assert_frame_equal(result.scored, pd.read_csv(scored), atol=1e-5)
        assert "accuracy" in result.err


def test_format_1_takes_frames_and_refuses_arrays():
    model, scored = load(FORMAT_1 / "logistic.pt"), pd.read_csv(FORMAT_1 / "logistic.csv")
    assert (model.learner, model.order) == ("logistic", LEVELS)
    assert np.allclose(model.predict_proba(scored, ordered=True), scored.iloc[:, -3:], atol=1e-5)
    with pytest.raises(ValueError, match="order"):
        model.predict(scored.iloc[:, :3].to_numpy())


def test_a_loaded_model_takes_an_array_in_the_original_order(train):
    X, y = problem()
    frame = pd.DataFrame(X, columns=["z", "m", "a"]).assign(id=range(300), grade=y)
    train(frame)
    model = load("m.pt")
    for array in (X, frame.iloc[:, :4].to_numpy()):
        assert np.array_equal(model.predict_proba(array), model.predict_proba(frame))
    assert model.score(X, y) > 0.85
    assert model.predict(X).dtype == y.dtype


def test_settings_survive(tmp_path):
    X, y = problem()
    settings = {"cost": np.triu(np.ones((4, 4)), 1) + np.tril(np.full((4, 4), 5), -1), "seed": 7}
    model = ExtendedBinary(order=np.arange(4), missing=[99], **settings).fit(X, y)
    save(model, tmp_path / "m.pt")
    loaded = load(tmp_path / "m.pt")
    for name, value in model.get_params().items():
        assert np.array_equal(loaded.get_params()[name], value)
    assert np.array_equal(loaded.predict(X), model.predict(X))


def test_your_own_classifier_is_refused_with_advice(tmp_path):
    with pytest.raises(ValueError, match="pickle or joblib"):
        save(ExtendedBinary(LogisticRegression()).fit(*problem()), tmp_path / "m.pt")
    with pytest.raises(ValueError, match="not fitted"):
        save(ExtendedBinary(), tmp_path / "m.pt")
    assert not list(tmp_path.iterdir())


KINDS = pd.read_csv(ROOT / "tests/format-2/kinds.csv", dtype=str)


def test_format_2_remembers_its_date_order():
    model = load(ROOT / "tests/format-2/kinds.pt")
    assert KINDS.day[0].startswith("04/06/2020")
    alone = model.predict_proba(KINDS[:1], ordered=True)
    assert np.allclose(alone, KINDS[:1].filter(regex="^p_").astype(float), atol=1e-5)


def test_a_bound_that_format_2_kept_as_a_word_is_still_one(tmp_path):
    saved = torch.load(ROOT / "tests/format-2/kinds.pt")
    saved["columns"]["age"]["words"] = ["<18"]
    torch.save(saved, tmp_path / "m.pt")
    chances = load(tmp_path / "m.pt").predict_proba(
        KINDS.replace("Don't know", "<18"), ordered=True
    )
    assert np.allclose(chances, KINDS.filter(regex="^p_").astype(float), atol=1e-5)
