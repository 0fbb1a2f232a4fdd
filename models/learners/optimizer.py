"""Adam, with the penalties that keep a network from learning noise."""

from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.optim.adam import adam


def make_optimizer(
    model: nn.Module, decay: float, sparsity: float = 0, betas: tuple[float, float] = (0.9, 0.99)
) -> Callable[[Tensor, float], None]:
    """Return a function that takes one Adam step, with L2 on all weights and L1 on the first.

    It calls the function behind torch.optim.Adam, as the class takes a second longer to import.
    """
    weights: list[Tensor] = list(model.parameters())
    moments, squares = ([torch.zeros_like(weight) for weight in weights] for _ in range(2))
    step_counts = [weight.new_zeros(()) for weight in weights]

    @torch.no_grad()
    def step(loss: Tensor, learning_rate: float) -> None:
        # The fused step reads memory in order, and would scramble a transposed gradient.
        gradients = [gradient.contiguous() for gradient in torch.autograd.grad(loss, weights)]
        gradients[0].add_(weights[0].sign(), alpha=sparsity)
        adam(
            weights, gradients, moments, squares, [], step_counts, fused=True,
            lr=learning_rate, weight_decay=decay,
            beta1=betas[0], beta2=betas[1], eps=1e-8, amsgrad=False, maximize=False,
        )  # fmt: skip

    return step
