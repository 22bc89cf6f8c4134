"""Writes the model by the contract of docs/signature-detector.md."""

import io
import warnings
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import onnx
import torch
from onnxruntime.quantization import CalibrationDataReader, QuantType, quantize_static
from torch import Tensor, nn

from evaluate import as_seen
from ink import Page
from network import Detector


class _Calibrated(nn.Module):
    def __init__(self, network: Detector, slope: float, shift: float) -> None:
        super().__init__()
        self.network, self.slope, self.shift = network, slope, shift

    def forward(self, image: Tensor) -> tuple[Tensor, Tensor]:
        logits, boxes = self.network(image)
        return boxes[0], (logits[0] * self.slope + self.shift).sigmoid()


class _Examples(CalibrationDataReader):
    def __init__(self, pages: Iterable[Page]) -> None:
        self.inputs = ({"image": as_seen(page).numpy()} for page in pages)

    def get_next(self) -> dict[str, np.ndarray] | None:
        return next(self.inputs, None)


def _inner_layers(graph: onnx.GraphProto) -> list[str]:
    """The first convolution is slower in whole numbers, and the last one's boxes would be coarse."""
    names = [node.name for node in graph.node]
    return names[names.index("/network/blocks/blocks.0/first/Conv") : names.index("/network/cells/Conv")]


def export(network: Detector, slope: float, shift: float, examples: Iterable[Page], path: Path) -> None:
    """The inner layers reckon in 8 bits, within the range that their values have on the examples."""
    written = io.BytesIO()
    # It warns that the cell size and the usual box become constants, which they are.
    warnings.simplefilter("ignore", torch.jit.TracerWarning)
    torch.onnx.export(
        _Calibrated(network, slope, shift).eval(),
        (torch.ones(1, 1, 640, 512),),
        written,
        input_names=["image"],
        output_names=["boxes", "scores"],
        dynamic_axes={"image": {2: "height", 3: "width"}, "boxes": {0: "count"}, "scores": {0: "count"}},
        opset_version=17,
        dynamo=False,
    )
    model = onnx.load_from_string(written.getvalue())
    quantize_static(
        model,
        path,
        _Examples(examples),
        nodes_to_quantize=_inner_layers(model.graph),
        activation_type=QuantType.QUInt8,
        per_channel=True,
        # With the eighth bit of a weight, sums overflow on processors without VNNI.
        reduce_range=True,
    )
