"""Rewriting 1-D convolutions as 2-D ones of height 1: only those get onnxruntime's fast, blocked kernels.

The sums are the same, in another order.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import NodeProto, helper

from lipisynth.speech.graphs import Graph


def wrapped(graph: Graph, nodes: Iterable[NodeProto]) -> Iterator[NodeProto]:
    """Each convolution gains its height and loses it again, so the nodes around it can be anything."""
    for node in nodes:
        if node.op_type != "Conv" or node.input[1] not in graph.weights:
            yield node
            continue
        (source, *_), (result,) = node.input, node.output
        yield _with_height(graph, source, f"{result}/in")
        yield _conv(graph, node, f"{result}/in", f"{result}/out")
        yield _node("Reshape", [f"{result}/out", _integers(graph, 0, 0, -1)], result)


def lifted(graph: Graph, nodes: Sequence[NodeProto], source: str) -> Iterator[NodeProto]:
    """A vocoder, which has only convolutions and element-wise steps, keeps its height throughout."""
    channels = {source: 0}  # of each tensor that runs along time
    for node in nodes:
        timed, result = [name for name in node.input if name in channels], node.output[0]
        if not timed:
            yield node
            continue
        channels[result] = channels[timed[0]]
        if node.op_type == "Conv":
            channels[result] = graph.weights[node.input[1]].dims[0]
            yield _conv(graph, node, node.input[0], result)
        elif node.op_type == "ConvTranspose":
            channels[result] = graph.weights[node.input[1]].dims[1]
            yield from _polyphase(graph, node)
        elif node.op_type == "LeakyRelu" and LEAKY:
            ones = graph.constant(f"{result}/ones", np.ones((channels[result], 1, 1, 1), np.float32))
            yield _node("Conv", [node.input[0], ones], f"{result}/in", group=channels[result])
            yield _node("LeakyRelu", [f"{result}/in"], result, **_attributes(node))
        else:
            yield node


LEAKY = False


def _conv(graph: Graph, node: NodeProto, source: str, result: str) -> NodeProto:
    old = _attributes(node)
    weights = graph.constant(f"{result}/weights", graph.value(node.input[1])[:, :, None])
    left, right = old["pads"]
    new = {"pads": [0, left, 0, right], "dilations": [1, *old["dilations"]], "group": old["group"]}
    return _node("Conv", [source, weights, *node.input[2:]], result, strides=[1, *old["strides"]], **new)


def _polyphase(graph: Graph, node: NodeProto) -> Iterator[NodeProto]:
    """Upsampling by n is n plain convolutions, whose results are interleaved."""
    old, (source, weights, bias), (result,) = _attributes(node), node.input, node.output
    (stride,), (left, right), kernel = old["strides"], old["pads"], graph.value(weights)
    inputs, outputs, length = kernel.shape
    taps = length // stride
    phases = kernel.reshape(inputs, outputs, taps, stride)[:, :, ::-1].transpose(1, 3, 0, 2)
    weights = graph.constant(f"{result}/weights", phases.reshape(outputs * stride, inputs, 1, taps))
    bias = graph.constant(f"{result}/bias", graph.value(bias).repeat(stride))
    yield _node("Conv", [source, weights, bias], f"{result}/1", pads=[0, taps - 1, 0, taps - 1])
    yield _node("Reshape", [f"{result}/1", _integers(graph, 1, outputs, stride, -1)], f"{result}/2")
    yield _node("Transpose", [f"{result}/2"], f"{result}/3", perm=[0, 1, 3, 2])
    yield _node("Reshape", [f"{result}/3", _integers(graph, 1, outputs, 1, -1)], f"{result}/4")
    yield _node("Slice", [f"{result}/4", *(_integers(graph, n) for n in (left, -right, 3))], result)


def _with_height(graph: Graph, source: str, result: str) -> NodeProto:
    return _node("Reshape", [source, _integers(graph, 0, 0, 1, -1)], result)


def _integers(graph: Graph, *values: int) -> str:
    return graph.constant(f"integers{values}", np.array(values, np.int64))


def _attributes(node: NodeProto) -> dict[str, Any]:
    return {attribute.name: helper.get_attribute_value(attribute) for attribute in node.attribute}


def _node(op: str, inputs: Sequence[str], output: str, **attributes: Any) -> NodeProto:
    return helper.make_node(op, inputs, [output], **attributes)
