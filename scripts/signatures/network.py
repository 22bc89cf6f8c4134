"""The first blocks of ResNet-18, a wider look around, and a box for each cell of 16 by 8 pixels."""

from pathlib import Path

import onnx
import torch
from onnx import numpy_helper
from torch import Tensor, nn
from torch.nn import functional

CELL = (16, 8)
USUAL_BOX = (110.0, 34.0)


def _convolution(inputs: int, outputs: int, size: int = 3, stride: int = 1, dilation: int = 1) -> nn.Conv2d:
    return nn.Conv2d(inputs, outputs, size, stride, dilation * (size // 2), dilation)


def _with_contrast(image: Tensor) -> Tensor:
    """Makes the paper white wherever it is shaded, and faint strokes darker."""
    paper = functional.max_pool2d(functional.max_pool2d(image, 4), 7, 1, 3)
    paper = functional.avg_pool2d(paper, 7, 1, 3, count_include_pad=False).clamp(min=0.3)
    even = (image * 1.03 / functional.interpolate(paper, scale_factor=4.0)).clamp(max=1)
    return even * even


class _Block(nn.Module):
    def __init__(self, inputs: int, outputs: int, stride: int = 1, dilation: int = 1) -> None:
        super().__init__()
        self.first = _convolution(inputs, outputs, 3, stride)
        self.second = _convolution(outputs, outputs, dilation=dilation)
        self.shortcut = _convolution(inputs, outputs, 1, stride) if stride > 1 else nn.Identity()

    def forward(self, x: Tensor) -> Tensor:
        return (self.second(self.first(x).relu_()) + self.shortcut(x)).relu_()


class Detector(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.stem = _convolution(1, 64, 7, 2)
        self.blocks = nn.Sequential(_Block(64, 64), _Block(64, 128, 2), _Block(128, 256, 2), _Block(256, 256))
        self.near = _convolution(256, 128, 1)
        self.around = nn.Sequential(_convolution(256, 128, 3, 2), nn.ReLU(), _Block(128, 128, dilation=2))
        self.merged = _Block(128, 128)
        self.cells = nn.Conv2d(128, 10, 1)

    def load(self, path: Path) -> None:
        """Takes the weights of an exported model, whose convolutions are named after these modules."""
        graph = onnx.load(path).graph
        stored = {each.name.removesuffix(".half"): numpy_helper.to_array(each) for each in graph.initializer}
        nodes = [node for node in graph.node if node.op_type == "Conv"]
        for name, layer in self.named_modules():
            if isinstance(layer, nn.Conv2d):
                (node,) = (node for node in nodes if _module_of(node.name) in (name, f"{name}.0"))
                weight, bias = (torch.tensor(stored[each]) for each in node.input[1:])
                layer.load_state_dict({"weight": weight, "bias": bias})

    def forward(self, image: Tensor) -> tuple[Tensor, Tensor]:
        """From [N, 1, H, W] between 0 and 1, with sides that 32 divides, to each cell's logit and box in pixels."""
        # Paper becomes 0, like the padding.
        features = self.stem((_with_contrast(image) - 1) * 4)
        features = self.blocks(functional.max_pool2d(features, 3, 2, 1).relu_())
        around = functional.interpolate(self.around(features), scale_factor=2.0)
        cells = self.cells(self.merged((self.near(features) + around).relu_()))
        count, _, rows, columns = cells.shape
        cells = cells.reshape(count, 5, 2, rows, columns).permute(0, 3, 2, 4, 1).reshape(count, -1, 5)
        usual = torch.tensor(USUAL_BOX)
        centres = cell_centres(rows * 2, columns) + cells[..., 1:3] * usual / 2
        halves = cells[..., 3:].clamp(max=3).exp() * usual / 2
        return cells[..., 0], torch.cat([centres - halves, centres + halves], -1)


def _module_of(node: str) -> str:
    """From /network/blocks/blocks.0/first/Conv to blocks.0.first."""
    steps = node.split("/")[2:-1]
    return ".".join(
        step for step, inner in zip(steps, [*steps[1:], ""], strict=True) if not inner.startswith(f"{step}.")
    )


def cell_centres(rows: int, columns: int) -> Tensor:
    down, across = torch.meshgrid(torch.arange(rows), torch.arange(columns), indexing="ij")
    return (torch.stack([across, down], -1).reshape(-1, 2) + 0.5) * torch.tensor(CELL)
