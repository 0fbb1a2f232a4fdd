"""The ordinal output for anyone's network, against torch.distributions and plain arithmetic."""

import runpy

import pytest
import torch
from conftest import ROOT
from hypothesis import given
from hypothesis import strategies as st
from torch import nn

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
    head, ranks = OrdinalHead(8, 5, dtype=dtype), torch.arange(6).view(2, 3) % 5
    features = torch.ones(2, 3, 8, dtype=dtype, requires_grad=True)
    with torch.device("meta"):  # a tensor made without a device would now land elsewhere
        logits = head(features)
        loss, each = ordinal_loss(logits, ranks), ordinal_loss(logits, ranks, "none")
        chances, predicted = ordinal_probabilities(logits), ordinal_ranks(logits)
    assert (chances.shape, predicted.shape, each.shape) == ((2, 3, 5), (2, 3), (2, 3))
    assert loss.dtype == chances.dtype == torch.promote_types(dtype, torch.float32)
    assert loss.item() == pytest.approx(each.mean().item())
    loss.backward()
    assert features.grad.abs().sum() > 0


@pytest.mark.parametrize("ranks", [[0, 4], [-1, 0], [0.5, 1], [float("nan"), 1], [[0], [1]]])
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
    logits = copied["OrdinalHead"](3, 4)(torch.zeros(3))
    assert copied["ordinal_probabilities"](logits).sum().item() == pytest.approx(1)


def test_stars_1_to_5_are_refused_for_five_classes():
    with pytest.raises(ValueError, match=r"0\.\.4"):
        ordinal_loss(torch.zeros(5, 4), torch.arange(1, 6))


@pytest.mark.parametrize("reduction", ["mean", "sum", "none"])
@pytest.mark.parametrize("weight", [None, torch.tensor([0.5, 3.0])])
@pytest.mark.parametrize("ignored", [{}, {"ignore_index": 7}])
def test_with_two_classes_the_loss_is_cross_entropy(reduction, weight, ignored):
    logits = torch.tensor([[0.3], [-1.2], [2.0], [0.7], [-0.1]])
    ranks = torch.tensor([0, 1, ignored.get("ignore_index", -100), 1, 1])
    options = {"weight": weight, "reduction": reduction, **ignored}
    expected = nn.functional.cross_entropy(nn.functional.pad(logits, (1, 0)), ranks, **options)
    torch.testing.assert_close(ordinal_loss(logits, ranks, **options), expected)


def test_an_ignored_row_has_no_gradient_even_if_it_is_nan():
    logits = torch.tensor([[1.0, 0.0], [torch.nan, 0.0]], requires_grad=True)
    ordinal_loss(logits, torch.tensor([1, -100])).backward()
    assert logits.grad[1].tolist() == [0, 0]


def test_a_weight_for_each_question_is_refused():
    with pytest.raises(ValueError, match="3 classes"):
        ordinal_loss(torch.zeros(1, 2), torch.tensor([0]), weight=torch.ones(2))


def test_bfloat16_keeps_small_probabilities():
    logits = torch.tensor([9, 8, 7, 6.5])
    assert torch.equal(ordinal_probabilities(logits.bfloat16()), ordinal_probabilities(logits))


def test_the_loss_compiles_as_one_graph():
    logits = torch.linspace(-2, 2, 12).view(4, 3)
    arguments = {"ranks": torch.tensor([0, 3, -100, 1]), "weight": torch.arange(1.0, 5)}
    compiled = torch.compile(ordinal_loss, fullgraph=True, backend="aot_eager")
    torch.testing.assert_close(compiled(logits, **arguments), ordinal_loss(logits, **arguments))


def test_the_decoders_export():
    class Decoded(OrdinalHead):
        def forward(self, features):
            logits = super().forward(features)
            return ordinal_ranks(logits), ordinal_probabilities(logits)

    model, features = Decoded(3, 4), torch.linspace(-3, 3, 6).view(2, 3)
    exported = torch.export.export(model, (features,)).module()
    torch.testing.assert_close(exported(-features), model(-features))


def test_a_loader_that_knows_only_linear_layers_initialises_everything():
    head = OrdinalHead(8, 5, device="meta").to_empty(device="cpu")
    for parameter in head.parameters():
        nn.init.constant_(parameter, torch.nan)
    for module in head.modules():
        if isinstance(module, nn.Linear):
            module.reset_parameters()
    assert head(torch.ones(8)).isfinite().all()


def test_the_head_prints_its_sizes():
    assert "in_features=8, k=5" in repr(OrdinalHead(8, 5))


@pytest.mark.parametrize("path", sorted(ROOT.glob("tests/format-head/*.pt")), ids=lambda p: p.stem)
@pytest.mark.parametrize("assign", [False, True])
def test_a_frozen_state_dict_gives_the_logits_it_gave(path, assign):
    frozen = torch.load(path, weights_only=True)
    model = nn.Sequential(nn.Linear(4, 3), nn.ReLU(), OrdinalHead(3, k=4))
    model.load_state_dict(frozen["state_dict"], assign=assign)
    assert all(weight.is_contiguous() for weight in model.parameters())  # as safetensors demands
    torch.testing.assert_close(model(frozen["inputs"]), frozen["logits"])
