"""A type of column owns all that is particular to it, so a new one is a single class."""

from dataclasses import dataclass, fields

import numpy as np
import pandas as pd
import pytest
import torch
from conftest import read

from models import ExtendedBinary, explain, load, save
from models.table import types
from models.table.raw import by_row
from models.table.types.base import Column, ColumnType, Examples, Readings, Unused


@dataclass
class PlaceType(ColumnType):
    """Cells such as "51.5N 0.1E", as a distance north and east of training's centre."""

    name = "place"
    title = "Places"

    centre: tuple[float, float] = (0.0, 0.0)

    @staticmethod
    def parse(texts):
        return np.array([[float(part[:-1]) for part in text.split()] for text in texts])

    @classmethod
    def recognise(cls, raw):
        if raw.texts and all(text.endswith("E") for text in raw.texts):
            return cls(centre=tuple(cls.parse(raw.texts).mean(axis=0)))
        return None

    def read(self, raw, settings):
        offsets = self.parse(raw.texts).reshape(-1, 2) - self.centre
        both = np.column_stack([by_row(axis, raw.codes, np.nan) for axis in offsets.T])
        return Readings.only(Column(self, {"offsets": both}))

    def is_blank(self, column):
        return np.isnan(column.parts["offsets"]).any(axis=1)

    def examples(self, column):
        return Examples(["south", "north"], Column(self, {"offsets": np.array([[-3, 0], [3, 0]])}))


@pytest.fixture
def places(monkeypatch, random):
    monkeypatch.setattr(types, "TYPES", [PlaceType, *types.TYPES])
    north, east = random.uniform(45, 55, 300), random.uniform(5, 15, 300)
    cells = pd.Series(map("{:.3f}N {:.3f}E".format, north, east, strict=True)).mask(
        np.arange(300) < 9
    )
    return pd.DataFrame({"place": cells}), np.digitize(north, [48, 52])


def test_a_made_up_type_is_trained_saved_and_scored(places, train, score):
    X, y = places
    assert "Places: place\n" in train(X.assign(grade=y)).out
    assert score(X.assign(grade=y)).figure("accuracy") > 0.93


def test_a_made_up_type_is_explained_with_its_own_blanks(places):
    shares = explain(ExtendedBinary(learner="logistic"), *places).shares["place"]
    assert list(shares) == ["south", "north", "(blank)"]
    assert shares["south"][0] > 0.6 > shares["(blank)"][0] > shares["north"][0]


# Each type with no field at its default, and the keys that a model file has for them.
SAMPLES = [
    ("ordered", {"words": ["a"]}),
    ("duration", {"words": ["a"]}),
    ("date", {"words": ["a"], "clock_forms": ["h:mm"], "takes_any_year": True}),
    ("options", {"words": ["a"], "separator": "|"}),
    ("number", {"words": ["a"], "unit": "kg", "scale": True, "joins_digits": True}),
    ("text", {"words": ["a"], "vocabulary": ["b"]}),
    ("category", {"words": ["a"], "exact": True}),
    ("unused", {"words": ["a"], "reason": "constant"}),
]


def test_every_type_has_a_sample():
    assert {name for name, _ in SAMPLES} == {each.name for each in [*types.TYPES, Unused]}


@pytest.mark.parametrize(("name", "record"), SAMPLES)
def test_every_field_survives_a_model_file(name, record, tmp_path):
    column_type = types.type_named(name).from_record(record)
    default = type(column_type)()
    assert all(getattr(column_type, f.name) != getattr(default, f.name) for f in fields(default))

    model = ExtendedBinary(learner="logistic").fit([[0], [1]], [0, 1])
    model.learner_.schema.types["other"] = column_type
    save(model, tmp_path / "m.pt")
    assert torch.load(tmp_path / "m.pt")["columns"]["other"]["fields"] == record
    assert load(tmp_path / "m.pt").learner_.schema.types["other"] == column_type


def test_a_row_with_no_ticks_is_blank():
    assert read(["Go;R", "R;Go", "R", None] * 5).is_blank()[:4].tolist() == [0, 0, 0, 1]
