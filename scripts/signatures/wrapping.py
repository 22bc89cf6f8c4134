"""Puts the contrast step before the network in its ONNX graph and the calibration after it, or takes them off."""

from pathlib import Path
from typing import TypeAlias

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper

Floats: TypeAlias = NDArray[np.float32]

PREFIX = "wrapping/"


class _Builder:
    """Names each node's output, so that a graph reads like a formula."""

    def __init__(self, graph: onnx.GraphProto, name: str) -> None:
        self.graph, self.name = graph, name
        self.nodes: list[onnx.NodeProto] = []

    def add(self, kind: str, *inputs: str | np.ndarray, **attributes: int | str | list[int]) -> str:
        output = f"{PREFIX}{self.name}/{len(self.nodes)}"
        names = [each if isinstance(each, str) else f"{output}/{place}" for place, each in enumerate(inputs)]
        for name, each in zip(names, inputs, strict=True):
            if not isinstance(each, str):
                self.graph.initializer.append(numpy_helper.from_array(each, name))
        node = helper.make_node(kind, names, [output], output)
        node.attribute.extend(helper.make_attribute(key, value) for key, value in attributes.items())
        self.nodes.append(node)
        return output


def _floats(*values: float) -> Floats:
    return np.array(values, np.float32)


def _node(graph: onnx.GraphProto, name: str) -> onnx.NodeProto:
    return next(node for node in graph.node if node.name == name)


def load_network(path: Path) -> onnx.ModelProto:
    """The network as `export.py` wrote it, also from a file that was wrapped before."""
    model = onnx.load(path)
    graph = model.graph
    for index in reversed(range(len(graph.node))):
        if graph.node[index].name.startswith(PREFIX):
            del graph.node[index]
    for index in reversed(range(len(graph.initializer))):
        if graph.initializer[index].name.startswith(PREFIX):
            del graph.initializer[index]
    _node(graph, "/network/Sub").input[0] = "image"
    _node(graph, "/Sigmoid").output[0] = "scores"
    return model


def add_contrast(graph: onnx.GraphProto) -> None:
    """Makes the paper white wherever it is shaded, and faint strokes darker."""
    steps = _Builder(graph, "contrast")
    around = {"kernel_shape": [7, 7], "pads": [3, 3, 3, 3]}
    paper = steps.add("MaxPool", "image", kernel_shape=[4, 4], strides=[4, 4])
    paper = steps.add("AveragePool", steps.add("MaxPool", paper, **around), **around)
    paper = steps.add("Resize", steps.add("Max", paper, _floats(0.3)), "", _floats(1, 1, 4, 4), mode="nearest")
    even = steps.add("Min", steps.add("Div", steps.add("Mul", "image", _floats(1.03)), paper), _floats(1))
    _node(graph, "/network/Sub").input[0] = steps.add("Mul", even, even)
    for node in reversed(steps.nodes):
        graph.node.insert(0, node)


def add_calibration(graph: onnx.GraphProto, slope: float, shift: float) -> None:
    steps = _Builder(graph, "calibration")
    last = _node(graph, "/Sigmoid")
    steps.add("Sigmoid", steps.add("Add", steps.add("Mul", last.input[0], _floats(slope)), _floats(shift)))
    last.output[0], steps.nodes[-1].output[0] = "network_scores", "scores"
    graph.node.extend(steps.nodes)
