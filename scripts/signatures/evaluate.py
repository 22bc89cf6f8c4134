"""Runs the network on whole pages, as the product does."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from ink import FINE, Image, Page, shrunk
from loss import overlap
from network import Detector

LOWEST_LOGIT = -3.0
SAME_BOX = 0.5


class Found(NamedTuple):
    """The box is in the page's pixels."""

    box: Tensor
    logit: float


def as_input(images: Sequence[Image]) -> Tensor:
    return (torch.from_numpy(np.stack(images))[:, None] / 255).contiguous(memory_format=torch.channels_last)


def as_seen(page: Page) -> Tensor:
    image = shrunk(page.image, page.image.shape[1] // FINE, page.image.shape[0] // FINE)
    return as_input([np.pad(image, [(0, -side % 32) for side in image.shape], constant_values=255)])


@torch.no_grad()
def detect(network: Detector, page: Page) -> list[Found]:
    """Merges boxes as signatures/handwritten/merge-boxes.ts does. The best comes first."""
    logits, boxes = (output[0] for output in network(as_seen(page)))
    logits, boxes = logits[logits > LOWEST_LOGIT], boxes[logits > LOWEST_LOGIT] * FINE
    found = []
    while len(logits):
        best = logits.argmax()
        shared, union = overlap(boxes, boxes[best])
        weights = logits.sigmoid() * (shared / union > SAME_BOX)
        found.append(Found((boxes * weights[:, None]).sum(0) / weights.sum(), float(logits[best])))
        areas = (boxes[:, 2:] - boxes[:, :2]).prod(-1)
        apart = shared <= SAME_BOX * torch.minimum(areas, areas[best])
        logits, boxes = logits[apart], boxes[apart]
    return found
