"""The first blocks of ResNet-18, a wider look around, and a box for each cell of 16 by 8 pixels."""

from pathlib import Path

import numpy as np
import onnx
import torch
from onnxruntime import InferenceSession
from torch import Tensor, nn
from torch.nn import functional

CELL = (16, 8)
USUAL_BOX = (110.0, 34.0)
# Such a processor trains three times as fast in 16 bits. Others are slower in them.
HAS_FAST_HALVES = bool(torch.cpu.get_capabilities().get("amx_bf16"))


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
        """Takes the weights of a checkpoint or an exported model. Only a checkpoint has them in full precision."""
        if path.suffix == ".onnx":
            self._load_exported(path)
        else:
            self.load_state_dict(torch.load(path, weights_only=True))

    def _load_exported(self, path: Path) -> None:
        """Its convolutions are named after these modules."""
        model = onnx.load(path)
        nodes = [node for node in model.graph.node if node.op_type == "Conv"]
        stored = _values_of(model, [name for node in nodes for name in node.input[1:]])
        for name, layer in self.named_modules():
            if isinstance(layer, nn.Conv2d):
                (node,) = (node for node in nodes if _module_of(node.name) in (name, f"{name}.0"))
                weight, bias = (torch.tensor(stored[each]) for each in node.input[1:])
                layer.load_state_dict({"weight": weight, "bias": bias})

    def forward(self, image: Tensor) -> tuple[Tensor, Tensor]:
        """From [N, 1, H, W] between 0 and 1, with sides that 32 divides, to each cell's logit and box in pixels."""
        # Paper becomes 0, like the padding.
        ink = (_with_contrast(image) - 1) * 4
        with torch.autocast("cpu", enabled=self.training and HAS_FAST_HALVES):
            features = self.blocks(functional.max_pool2d(self.stem(ink), 3, 2, 1).relu_())
            around = functional.interpolate(self.around(features), scale_factor=2.0)
            features = self.merged((self.near(features) + around).relu_())
        cells = self.cells(features.float())
        count, _, rows, columns = cells.shape
        cells = cells.reshape(count, 5, 2, rows, columns).permute(0, 3, 2, 4, 1).reshape(count, -1, 5)
        usual = torch.tensor(USUAL_BOX)
        centres = cell_centres(rows * 2, columns) + cells[..., 1:3] * usual / 2
        halves = cells[..., 3:].clamp(max=3).exp() * usual / 2
        return cells[..., 0], torch.cat([centres - halves, centres + halves], -1)


def _values_of(model: onnx.ModelProto, names: list[str]) -> dict[str, np.ndarray]:
    """Weights are stored in few bits, and the graph widens them, so it is run once to learn them."""
    model.graph.output.extend(onnx.ValueInfoProto(name=name) for name in names)
    values = InferenceSession(model.SerializeToString()).run(names, {"image": np.ones((1, 1, 32, 32), np.float32)})
    return dict(zip(names, values, strict=True))


def _module_of(node: str) -> str:
    """From /network/blocks/blocks.0/first/Conv to blocks.0.first."""
    steps = node.split("/")[2:-1]
    return ".".join(
        step for step, inner in zip(steps, [*steps[1:], ""], strict=True) if not inner.startswith(f"{step}.")
    )


def cell_centres(rows: int, columns: int) -> Tensor:
    down, across = torch.meshgrid(torch.arange(rows), torch.arange(columns), indexing="ij")
    return (torch.stack([across, down], -1).reshape(-1, 2) + 0.5) * torch.tensor(CELL)
