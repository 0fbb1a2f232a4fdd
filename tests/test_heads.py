"""The ordinal output for anyone's network, against torch.distributions and plain arithmetic."""

import runpy

import pytest
import torch
from conftest import ROOT
from hypothesis import given
from hypothesis import strategies as st

from models import OrdinalHead, ordinal_loss, ordinal_probabilities, ordinal_ranks


@given(st.lists(st.integers(-40, 40), min_size=1, max_size=12), st.data())
def test_loss_and_decoders(eighths, data):
    logits, rank = torch.tensor(eighths).double() / 8, data.draw(st.integers(0, len(eighths)))
    answers = torch.tensor([1.0] * rank + [0.0] * (len(eighths) - rank))
    expected = -torch.distributions.Bernoulli(logits=logits).log_prob(answers.double()).sum()
    assert ordinal_loss(logits, torch.tensor(rank)) == pytest.approx(expected)
    chances = ordinal_probabilities(logits)
    assert chances.min() >= 0
    assert chances.sum() == pytest.approx(1)
    assert chances @ torch.arange(len(chances)).double() == pytest.approx(logits.sigmoid().sum())
    assert ordinal_ranks(logits) == (chances.cumsum(0) < 0.5 - 1e-9).sum()


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16, torch.float32, torch.float64])
def test_any_dtype_device_and_leading_axes(dtype):
    head, ranks = OrdinalHead(8, 5).to(dtype), torch.arange(6).view(2, 3) % 5
    features = torch.ones(2, 3, 8, dtype=dtype, requires_grad=True)
    with torch.device("meta"):  # a tensor made without a device would now land elsewhere
        logits = head(features)
        loss, each = ordinal_loss(logits, ranks), ordinal_loss(logits, ranks, "none")
        chances, predicted = ordinal_probabilities(logits), ordinal_ranks(logits)
    assert (chances.shape, predicted.shape, each.shape) == ((2, 3, 5), (2, 3), (2, 3))
    assert loss.dtype == chances.dtype == dtype
    assert loss == each.mean()
    loss.backward()
    assert features.grad.abs().sum() > 0


@pytest.mark.parametrize("ranks", [[0, 4], [-1, 0], [0.5, 1], [[0], [1]]])
def test_bad_ranks_are_refused(ranks):
    with pytest.raises(ValueError, match="ranks"):
        ordinal_loss(torch.zeros(2, 3), torch.tensor(ranks))


def test_reductions():
    logits, ranks = torch.randn(5, 3, generator=torch.Generator().manual_seed(0)), torch.ones(5)
    assert ordinal_loss(logits, ranks, "sum") == pytest.approx(5 * ordinal_loss(logits, ranks))
    with pytest.raises(ValueError, match="reduction"):
        ordinal_loss(logits, ranks, "average")


def test_the_file_stands_alone():
    copied = runpy.run_path(str(ROOT / "models/heads.py"))
    assert copied["OrdinalHead"](3, 4)(torch.zeros(3)).sigmoid().tolist() == pytest.approx(
        [0.75, 0.5, 0.25]
    )
