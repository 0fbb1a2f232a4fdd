"""An ordinal output for any network. This file is plain torch, and can be copied on its own.

With k ordered classes, a network answers k-1 questions: "is the rank above 0?", "above 1?" and
so on. Each answer is a logit. Missing by two ranks takes two wrong answers, which is how the
order enters the loss. (Li and Lin, "Ordinal Regression by Extended Binary Classification", 2006.)
"""

import torch
from torch import Tensor, nn
from torch.nn import functional


class OrdinalHead(nn.Module):
    """The last layer: (..., in_features) to (..., k-1) logits.

    One shared score moves all the answers together, and each answer adds a term of its own.
    With `members`, it is that many heads side by side, for inputs (members, rows, in_features).
    """

    def __init__(self, in_features: int, k: int, members: int | None = None) -> None:
        super().__init__()
        if k < 2:
            raise ValueError(f"k is the number of classes, and must be at least 2, not {k}")
        shared = torch.linspace(1, -1, in_features).unsqueeze(1) / in_features**0.5
        own = torch.zeros(in_features, k - 1)
        bias = torch.logit(torch.arange(k - 1, 0, -1) / k)  # every class starts equally likely
        self.shared, self.own, self.bias = (
            nn.Parameter(start.repeat(members, 1, 1) if members else start)
            for start in (shared, own, bias)
        )

    def forward(self, features: Tensor) -> Tensor:
        return features @ (self.shared + self.own) + self.bias


def ordinal_loss(logits: Tensor, ranks: Tensor, reduction: str = "mean") -> Tensor:
    """Add up the questions' cross-entropies. `ranks` count from 0, and lack the logits' last axis.

    >>> ordinal_loss(torch.tensor([[9.0, -9.0]] * 3), torch.tensor([0, 1, 2]), "none").round()
    tensor([9., 0., 9.])
    """
    k = logits.shape[-1] + 1
    if reduction not in ("mean", "sum", "none"):
        raise ValueError(f"reduction must be 'mean', 'sum' or 'none', not {reduction!r}")
    if ranks.shape != logits.shape[:-1]:
        raise ValueError(f"ranks have shape {tuple(ranks.shape)}, not {tuple(logits.shape[:-1])}")
    if not torch.equal(ranks, ranks.long().clamp(0, k - 1).to(ranks.dtype)):
        raise ValueError(f"ranks must be whole numbers 0..{k - 1}")
    above = ranks.unsqueeze(-1) > torch.arange(k - 1, device=ranks.device)  # (..., k-1)
    losses = functional.binary_cross_entropy_with_logits(logits, above.to(logits), reduction="none")
    per_row = losses.sum(dim=-1)
    return per_row if reduction == "none" else getattr(per_row, reduction)()


def ordinal_ranks(logits: Tensor) -> Tensor:
    """Count the yes answers, which gives the median class.

    >>> ordinal_ranks(torch.tensor([2.0, 0.5, -1.0]))
    tensor(2)
    """
    if logits.isnan().any():
        raise ValueError("a logit is NaN, which is neither yes nor no")
    return (logits > 0).sum(dim=-1)


def ordinal_probabilities(logits: Tensor) -> Tensor:
    """Return (..., k) probabilities: P(rank = r) is P(rank > r-1) - P(rank > r).

    Answers can cross, as 0.25 then 0.75 do here. Sorting them keeps the number of yeses, and
    leaves no difference negative.

    >>> ordinal_probabilities(torch.tensor([0.25, 0.75]).logit())
    tensor([0.2500, 0.5000, 0.2500])
    """
    above = logits.sigmoid().sort(dim=-1, descending=True).values
    return functional.pad(above, (1, 0), value=1) - functional.pad(above, (0, 1), value=0)
