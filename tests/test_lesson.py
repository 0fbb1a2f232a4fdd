"""The third lesson, models/extended_binary.py: its four functions, and its demo."""

import ast
import re
from pathlib import Path

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from models import extended_binary as lesson
from models import ordinal_probabilities, ordinal_ranks


@pytest.mark.parametrize("k", [2, 3, 7])
def test_each_extended_row_is_beside_its_own_answer(k):
    labels = torch.arange(k).flip(0)
    rows = lesson.extend_rows(labels[:, None].float(), k)
    label, question = rows[:, 0], rows[:, 1:].argmax(dim=1)
    assert len(rows.unique(dim=0)) == k * (k - 1)
    assert lesson.extend_labels(labels, k).tolist() == torch.where(label > question, 1, -1).tolist()


@given(st.lists(st.integers(-40, 40), min_size=1, max_size=12))
def test_the_decoders_agree_with_the_heads(eighths):
    logits = torch.tensor([eighths]).double() / 8
    assert lesson.count_yeses(logits.sigmoid()) == ordinal_ranks(logits)
    assert torch.allclose(
        lesson.class_probabilities(logits.sigmoid()), ordinal_probabilities(logits)
    )


def test_the_demo_learns_and_follows_one_house(call):
    said = call(lesson.main, "--epochs", 100).out
    assert float(re.search(r"test rows +mean error (\S+)", said)[1]) < 0.3
    assert "accuracy 0.3500 (14/40)" in said  # the guess, as the script prints it
    chances = re.findall(r"-1 0.23 0 0 1 0 1 0 [01 ]+ above \w+\? +(\S+)", said)
    assert len(chances) == 3
    assert f"-> class {sum(float(chance) > 0.5 for chance in chances)} ->" in said


def test_it_imports_nothing_of_the_project():
    tree = ast.parse(Path(lesson.__file__).read_text(encoding="utf-8"))
    sources = [node for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)]
    assert not [node for node in sources if node.level or node.module.startswith("models")]


def test_a_copy_elsewhere_says_which_path_to_change(call, monkeypatch):
    monkeypatch.setattr(lesson, "DATA", Path("elsewhere"))
    call(lesson.main, refused=["houses_train_ord.txt", "Set DATA"])
