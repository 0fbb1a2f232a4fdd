"""Adam, with the penalties that keep a network from learning noise."""

import torch
from torch import Tensor, nn
from torch.optim.adam import adam


class Adam:
    """Calls the function behind torch.optim.Adam, as making that class costs 0.8 s of imports.

    `decay` is an L2 penalty on all the weights, and `sparsity` an L1 penalty on the first.
    """

    def __init__(
        self, model: nn.Module, betas: tuple[float, float], decay: float, sparsity: float = 0
    ) -> None:
        self.betas = betas
        self.decay = decay
        self.sparsity = sparsity
        self.weights: list[Tensor] = list(model.parameters())
        self.moments = [torch.zeros_like(weight) for weight in self.weights]
        self.squares = [torch.zeros_like(weight) for weight in self.weights]
        self.step_counts = [weight.new_zeros(()) for weight in self.weights]

    def step(self, loss: Tensor, learning_rate: float) -> None:
        """Move the weights once."""
        # The fused step reads memory in order, and would scramble a transposed gradient.
        gradients = [gradient.contiguous() for gradient in torch.autograd.grad(loss, self.weights)]
        with torch.no_grad():
            if self.sparsity:
                gradients[0].add_(self.weights[0].sign(), alpha=self.sparsity)
            adam(
                self.weights,
                gradients,
                exp_avgs=self.moments,
                exp_avg_sqs=self.squares,
                max_exp_avg_sqs=[],
                state_steps=self.step_counts,
                lr=learning_rate,
                weight_decay=self.decay,
                beta1=self.betas[0],
                beta2=self.betas[1],
                eps=1e-8,
                amsgrad=False,
                maximize=False,
                fused=True,
            )
