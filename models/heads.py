"""An ordinal output for any network. This file is plain torch, and can be copied on its own.

With k ordered classes, a network answers k-1 questions: "is the rank above 0?", "above 1?" and
so on. Each answer is a logit. Missing by two ranks takes two wrong answers, which is how the
order enters the loss. (Li and Lin, "Ordinal Regression by Extended Binary Classification", 2006.)
"""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional


class OrdinalHead(nn.Module):
    """The last layer: (..., in_features) to (..., k-1) logits.

    One shared score moves all the answers together, and each answer adds a term of its own.
    Both are nn.Linear, because loaders such as transformers' initialise only layers they know.
    """

    def __init__(
        self,
        in_features: int,
        k: int,
        *,
        device: torch.device | str | None = None,
        dtype: torch.dtype | None = None,
    ) -> None:
        super().__init__()
        if k < 2:
            raise ValueError(f"k is the number of classes, and must be at least 2, not {k}")
        self.in_features = in_features
        self.k = k
        self.shared = nn.Linear(in_features, 1, bias=False, device=device, dtype=dtype)
        self.own = nn.Linear(in_features, k - 1, device=device, dtype=dtype)

    def forward(self, features: Tensor) -> Tensor:
        return self.shared(features) + self.own(features)

    def extra_repr(self) -> str:
        return f"in_features={self.in_features}, k={self.k}"

    def _load_from_state_dict(self, state: dict[str, Tensor], prefix: str, *rest: Any) -> None:
        """Also open a state_dict of version 0.2, which held three bare tensors."""
        if all(prefix + name in state for name in ("shared", "own", "bias")):
            state[prefix + "shared.weight"] = state.pop(prefix + "shared").mT.contiguous()
            state[prefix + "own.weight"] = state.pop(prefix + "own").mT.contiguous()
            state[prefix + "own.bias"] = state.pop(prefix + "bias")
        super()._load_from_state_dict(state, prefix, *rest)


def ordinal_loss(
    logits: Tensor,
    ranks: Tensor,
    reduction: str = "mean",
    *,
    weight: Tensor | None = None,
    ignore_index: int = -100,
) -> Tensor:
    """Add up the questions' cross-entropies. `ranks` count from 0, and lack the logits' last axis.

    As in cross_entropy, `weight` has one entry per class, a rank of `ignore_index` counts for
    nothing, and the mean is divided by the rows' total weight.

    >>> ordinal_loss(torch.tensor([[9.0, -9.0]] * 3), torch.tensor([0, 1, 2]), "none").round()
    tensor([9., 0., 9.])
    """
    k = logits.shape[-1] + 1
    if reduction not in ("mean", "sum", "none"):
        raise ValueError(f"reduction must be 'mean', 'sum' or 'none', not {reduction!r}")
    if ranks.shape != logits.shape[:-1]:
        raise ValueError(f"ranks have shape {tuple(ranks.shape)}, not {tuple(logits.shape[:-1])}")
    if weight is not None and weight.shape != (k,):
        raise ValueError(f"weight has shape {tuple(weight.shape)}, but there are {k} classes")

    counted = ranks.long() != ignore_index
    ranks = torch.where(counted, ranks, 0)
    classes = torch.arange(k, device=ranks.device)
    # A compiled graph cannot branch on a tensor's values.
    if not torch.compiler.is_compiling() and not torch.isin(ranks.float(), classes).all():
        raise ValueError(f"ranks must be whole numbers 0..{k - 1}")

    logits = torch.where(counted.unsqueeze(-1), at_least_float32(logits), 0)
    above = ranks.unsqueeze(-1) > classes[:-1]  # (..., k-1)
    losses = functional.binary_cross_entropy_with_logits(logits, above.to(logits), reduction="none")
    row_weights = counted if weight is None else counted * weight[ranks.long()]
    row_losses = losses.sum(dim=-1) * row_weights
    if reduction == "none":
        return row_losses
    if reduction == "sum":
        return row_losses.sum()
    return row_losses.sum() / row_weights.sum()


def ordinal_ranks(logits: Tensor) -> Tensor:
    """Count the yes answers, which gives the median class.

    >>> ordinal_ranks(torch.tensor([2.0, 0.5, -1.0]))
    tensor(2)
    """
    if not torch.compiler.is_compiling() and logits.isnan().any():
        raise ValueError("a logit is NaN, which is neither yes nor no")
    return (logits > 0).sum(dim=-1)


def ordinal_probabilities(logits: Tensor) -> Tensor:
    """Return (..., k) probabilities: P(rank = r) is P(rank > r-1) - P(rank > r).

    Answers can cross, as 0.25 then 0.75 do here. Sorting them keeps the number of yeses, and
    leaves no difference negative.

    >>> ordinal_probabilities(torch.tensor([0.25, 0.75]).logit())
    tensor([0.2500, 0.5000, 0.2500])
    """
    chances = at_least_float32(logits).sigmoid()
    above = chances.sort(dim=-1, descending=True).values
    return functional.pad(above, (1, 0), value=1) - functional.pad(above, (0, 1), value=0)


def at_least_float32(logits: Tensor) -> Tensor:
    """Widen 16-bit floats, in which every chance above 0.998 can round to 1."""
    return logits.to(torch.promote_types(logits.dtype, torch.float32))
