"""Rewrites the English model's graph, so that its last layers read each distinct token of a text once.

Usage, with the package onnx: python merging_graph.py <model_quantized.onnx> <graph.onnx>
By then the states of a repeated token are nearly equal. They become their mean, which counts in attention as often as
the token came. The graph takes one text at a time, and names byte ranges of the published file for its large weights.
"""

import sys
from pathlib import Path

import onnx
from onnx import TensorProto, helper

# Tokens are merged after this layer's attention.
# One layer earlier, a vector is more than twice as far from the published one.
MERGING_LAYER = 3
LEAST_EXTERNAL_BYTES = 100_000
OUTPUT = "last_hidden_state"


def merging(states):
    node = helper.make_node
    return [
        node("Unique", ["input_ids"], ["distinct", "first_places", "distinct_of_token", "counts"], sorted=0),
        node("Unsqueeze", ["distinct"], ["distinct_column"], axes=[1]),
        node("Equal", ["distinct_column", "input_ids"], ["is_token"]),
        node("Cast", ["is_token"], ["members"], to=TensorProto.FLOAT),
        node("Cast", ["counts"], ["sizes"], to=TensorProto.FLOAT),
        node("Unsqueeze", ["sizes"], ["sizes_column"], axes=[1]),
        node("Div", ["members", "sizes_column"], ["shares"]),
        node("MatMul", ["shares", f"{states}_unmerged"], [states]),
        node("Log", ["sizes"], ["attention_bias"]),
    ]


def rewritten(graph):
    producers = {output: node for node in graph.node for output in node.output}
    attended = [
        node for node in graph.node if node.name == f"/encoder/layer.{MERGING_LAYER}/attention/output/LayerNorm/Add_1"
    ][0]
    for layer, softmax in enumerate(node for node in graph.node if node.op_type == "Softmax"):
        masking = producers[softmax.input[0]]
        if layer > MERGING_LAYER:
            masking.input[1] = "attention_bias"
        else:
            # One text has no padding to mask.
            masking.op_type = "Identity"
            del masking.input[1]
    for node in graph.node:
        if node.name == attended.name:
            states, node.output[0] = node.output[0], f"{node.output[0]}_unmerged"
            yield node
            yield from merging(states)
        elif node.output[0] == OUTPUT:
            node.output[0] = "merged_state"
            yield node
            yield helper.make_node("Gather", ["merged_state", "distinct_of_token"], [OUTPUT], axis=1)
        else:
            yield node


def point_into(published, graph):
    content = published.read_bytes()
    for tensor in graph.initializer:
        if len(tensor.raw_data) >= LEAST_EXTERNAL_BYTES:
            place = {
                "location": published.name,
                "offset": content.index(tensor.raw_data),
                "length": len(tensor.raw_data),
            }
            for key, value in place.items():
                tensor.external_data.add(key=key, value=str(value))
            tensor.data_location = TensorProto.EXTERNAL
            tensor.ClearField("raw_data")


def main(published, target):
    model = onnx.load(published)
    nodes = [onnx.NodeProto.FromString(node.SerializeToString()) for node in rewritten(model.graph)]
    del model.graph.node[:]
    del model.graph.value_info[:]
    model.graph.node.extend(nodes)
    point_into(published, model.graph)
    target.write_bytes(model.SerializeToString())


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
