"""Muon (Jordan et al., 2024) for the convolutions, which learns more from few windows than Adam does."""

from collections.abc import Sequence
from concurrent.futures import Executor

import torch
from torch import Tensor, nn

from network import HAS_FAST_HALVES, Detector

# As shares of the size of a layer's weights, which differs much since the batch norms were folded into them.
MUON_RATE, ADAM_RATE = 0.004, 0.004
MOMENTUM = 0.9
# Of the polynomial that takes a matrix's singular values towards 1.
NEWTON_SCHULZ = (3.4445, -4.775, 2.0315)


def _orthogonalised(matrix: Tensor) -> Tensor:
    """Its values have a size of about 1."""
    first, third, fifth = NEWTON_SCHULZ
    matrix = matrix / (matrix.norm() + 1e-9)
    if HAS_FAST_HALVES:
        matrix = matrix.bfloat16()
    for _ in range(4):
        square = matrix @ matrix.T
        matrix = first * matrix + (third * square + fifth * square @ square) @ matrix
    return matrix.float() * max(matrix.shape) ** 0.5


class Optimiser:
    def __init__(self, network: Detector, threads: Executor) -> None:
        # The first layers work on the most pixels, and learning them would take a third as long again.
        for early in (network.stem, network.blocks[0]):
            early.requires_grad_(False)
        self.threads = threads
        self.parameters = [each for each in network.parameters() if each.requires_grad]
        last = network.cells.weight
        self.kernels = [each for each in self.parameters if each.dim() > 1 and each is not last]
        self.sizes = {kernel: kernel.std().item() for kernel in self.kernels}
        self.momenta = {kernel: torch.zeros(kernel.shape).flatten(1) for kernel in self.kernels}
        self.adam_rates = [ADAM_RATE * last.std().item(), ADAM_RATE / 4]
        biases = [each for each in self.parameters if each.dim() == 1]
        self.adam = torch.optim.Adam([{"params": [last]}, {"params": biases}], betas=(0.9, 0.99))

    @torch.no_grad()
    def _move(self, kernel: Tensor, pace: float) -> None:
        assert kernel.grad is not None
        gradient = kernel.grad.flatten(1)
        direction = _orthogonalised(gradient.lerp(self.momenta[kernel].lerp_(gradient, 1 - MOMENTUM), MOMENTUM))
        kernel.sub_(direction.view(kernel.shape), alpha=pace * MUON_RATE * self.sizes[kernel])

    def step(self, batches: Sequence[Sequence[Tensor]], pace: float) -> None:
        """Each batch has a gradient for each of `parameters`. `pace` is the share of the full learning rate."""
        for parameter, gradients in zip(self.parameters, zip(*batches, strict=True), strict=True):
            parameter.grad = sum(gradients[1:], gradients[0]) / len(batches)
        nn.utils.clip_grad_norm_(self.parameters, 5)
        list(self.threads.map(lambda kernel: self._move(kernel, pace), self.kernels))
        for group, rate in zip(self.adam.param_groups, self.adam_rates, strict=True):
            group["lr"] = pace * rate
        self.adam.step()
