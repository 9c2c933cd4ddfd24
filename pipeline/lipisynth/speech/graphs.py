"""Finding one's way in an ONNX graph, and cutting a part out of it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import onnx
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper


class Graph:
    def __init__(self, model: onnx.ModelProto) -> None:
        self.model = model
        self.nodes = list(model.graph.node)  # each after those that it reads from
        self.weights = {weight.name: weight for weight in model.graph.initializer}
        self.maker = {output: node for node in self.nodes for output in node.output}
        self.readers: dict[str, list[NodeProto]] = defaultdict(list)
        for node in self.nodes:
            for name in node.input:
                self.readers[name].append(node)

    def all(self, op: str) -> list[NodeProto]:
        return [node for node in self.nodes if node.op_type == op]

    def before(self, tensor: str, op: str) -> NodeProto:
        """The nearest `op` that `tensor` comes from, by way of first inputs."""
        while (node := self.maker[tensor]).op_type != op:
            tensor = node.input[0]
        return node

    def after(self, tensor: str, op: str) -> NodeProto:
        """The nearest `op` that `tensor` goes into, by way of first readers."""
        while (node := self.readers[tensor][0]).op_type != op:
            tensor = node.output[0]
        return node

    def between(self, inputs: Iterable[str], outputs: Iterable[str]) -> list[NodeProto]:
        """The nodes that it takes to make `outputs` when `inputs` are given."""
        given, needed, nodes = set(inputs), set(outputs), []
        for node in reversed(self.nodes):
            if any(name in needed and name not in given for name in node.output):
                nodes.append(node)
                needed.update(node.input)
        return nodes[::-1]

    def serialise(
        self, nodes: Sequence[NodeProto], inputs: Mapping[str, int], outputs: Sequence[str]
    ) -> bytes:
        """A model of these nodes and the weights that they read. `inputs` maps names to element types."""
        read = dict.fromkeys(name for node in nodes for name in node.input)
        part = onnx.ModelProto(ir_version=self.model.ir_version, opset_import=self.model.opset_import)
        part.graph.name = "part"
        part.graph.node.extend(nodes)
        part.graph.initializer.extend(self.weights[name] for name in read if name in self.weights)
        part.graph.input.extend(helper.make_tensor_value_info(*pair, None) for pair in inputs.items())
        part.graph.output.extend(
            helper.make_tensor_value_info(out, TensorProto.FLOAT, None) for out in outputs
        )
        return part.SerializeToString()

    def constant(self, name: str, value: NDArray[Any]) -> str:
        """Add a weight, and return its name."""
        self.weights[name] = numpy_helper.from_array(value, name)
        return name

    def value(self, name: str) -> NDArray[Any]:
        return numpy_helper.to_array(self.weights[name])
