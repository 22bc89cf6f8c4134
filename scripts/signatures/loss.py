"""What the network is taught: cells in the middle of a signature say so, and all cells in it give its box."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from network import CELL, cell_centres

MIDDLE = 0.5
BOX_WEIGHT = 2.0
# Of a signature that the window cuts, this much must show for it to be taught.
LEAST_SHOWN = 0.75


def _area(boxes: Tensor) -> Tensor:
    return (boxes[..., 2:] - boxes[..., :2]).clamp(min=0).prod(-1)


def overlap(first: Tensor, second: Tensor) -> tuple[Tensor, Tensor]:
    """The shared area, and that of the union."""
    corners = [torch.maximum(first[..., :2], second[..., :2]), torch.minimum(first[..., 2:], second[..., 2:])]
    shared = _area(torch.cat(corners, -1))
    return shared, _area(first) + _area(second) - shared


def _box_loss(boxes: Tensor, truth: Tensor) -> Tensor:
    shared, union = overlap(boxes, truth)
    size = (truth[:, 2:] - truth[:, :2]).repeat(1, 2)
    return 1 - shared / union + ((boxes - truth).abs() / size).mean(-1)


def window_losses(logits: Tensor, boxes: Tensor, truths: Sequence[np.ndarray], width: int, height: int) -> Tensor:
    centres = cell_centres(height // CELL[1], width // CELL[0])
    window = torch.tensor([0.0, 0.0, width, height])
    wanted, weights = torch.zeros_like(logits), torch.ones_like(logits)
    box_losses = torch.zeros(len(truths))
    for index, rows in enumerate(map(torch.from_numpy, truths)):
        if len(rows) == 0:
            continue
        truth, sure = rows[:, :4], rows[:, 4]
        halves = torch.maximum((truth[:, 2:] - truth[:, :2]) / 2, torch.tensor(CELL) * 1.01)
        # 0 at a box's centre, 1 at its edge.
        distances = ((centres[:, None] - (truth[:, :2] + truth[:, 2:]) / 2).abs() / halves).amax(-1)
        distance, nearest = distances.min(-1)
        weights[index, distance < 1] = 0
        for number in torch.nonzero(overlap(truth, window)[0] >= LEAST_SHOWN * _area(truth))[:, 0]:
            inside = (nearest == number) & (distance < 1)
            middle = inside & (distance <= MIDDLE)
            if not middle.any():
                continue
            wanted[index, middle] = sure[number]
            # A small signature counts nearly as much as a large one.
            weights[index, middle] = (12 / middle.sum()) ** 0.5
            closeness = 1.1 - distance[inside]
            losses = _box_loss(boxes[index, inside], truth[number].expand(len(closeness), 4))
            box_losses[index] += sure[number] * (losses * closeness).sum() / closeness.sum()
    errors = functional.binary_cross_entropy_with_logits(logits, wanted, reduction="none")
    focus = (logits.sigmoid() - wanted).abs()
    return (errors * focus * weights).sum(1) / 8 + BOX_WEIGHT * box_losses
