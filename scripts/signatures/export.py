"""Writes the model by the contract of docs/signature-detector.md."""

import io
import warnings
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch import Tensor, nn

from network import Detector

LARGE_WEIGHTS = 1000


class _Calibrated(nn.Module):
    def __init__(self, network: Detector, slope: float, shift: float) -> None:
        super().__init__()
        self.network, self.slope, self.shift = network, slope, shift

    def forward(self, image: Tensor) -> tuple[Tensor, Tensor]:
        logits, boxes = self.network(image)
        return boxes[0], (logits[0] * self.slope + self.shift).sigmoid()


def _halve(graph: onnx.GraphProto) -> None:
    """Stores the weights in 16 bits. The runtime widens them again when it loads the model."""
    for weights in graph.initializer:
        values, name = numpy_helper.to_array(weights), weights.name
        if values.dtype == np.float32 and values.size > LARGE_WEIGHTS:
            weights.CopyFrom(numpy_helper.from_array(values.astype(np.float16), f"{name}.half"))
            graph.node.insert(0, helper.make_node("Cast", [weights.name], [name], to=onnx.TensorProto.FLOAT))


def export(network: Detector, slope: float, shift: float, path: Path) -> None:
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
    _halve(model.graph)
    onnx.checker.check_model(model)
    onnx.save(model, path)
