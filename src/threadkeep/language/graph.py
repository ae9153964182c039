"""A BERT as a fused int8 ONNX graph, assembled from its `model.safetensors`.

Ready-made int8 exports scale a whole batch together, so a text's vector depends on what it was encoded with. Here each
token is scaled by its own largest activation, and the result is the same in any batch.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

FUSED = "com.microsoft"
INPUTS = ("ids", "types", "mask")
INT8_MAX = 127


class Quantised(NamedTuple):
    """The names of a layer's input: as it came, as bytes, and each token's scale."""

    floats: str
    integers: str
    scales: str


class Bert:
    """Takes `ids`, `types` and `mask` (int32, texts x tokens), and gives a vector for each token."""

    def __init__(self, weights: Mapping[str, NDArray[Any]], config: Mapping[str, Any]) -> None:
        self.weights = {name.removeprefix("bert."): value for name, value in weights.items()}
        self.config = config
        self.nodes: list[onnx.NodeProto] = []
        self.constants: dict[str, onnx.TensorProto] = {}

    def adapt(self, adapter: Mapping[str, NDArray[Any]]) -> None:
        """Take the weights that an adapter replaces, and add the low-rank changes that it makes to the others."""
        for name, weight in self.weights.items():
            if name in adapter:
                self.weights[name] = adapter[name]
            elif f"{name}.up" in adapter:
                self.weights[name] = weight + np.matmul(
                    adapter[f"{name}.up"], adapter[f"{name}.down"], dtype=np.float32
                )

    def save(self, path: Path) -> None:
        """Write the graph, with its weights in a file beside it, which ONNX Runtime maps instead of copying."""
        states = self.embed()
        for number in range(self.config["num_hidden_layers"]):
            states = self.layer(states, f"encoder.layer.{number}")
        inputs = [helper.make_tensor_value_info(name, TensorProto.INT32, ["texts", "tokens"]) for name in INPUTS]
        output = helper.make_tensor_value_info(states, TensorProto.FLOAT, None)
        graph = helper.make_graph(self.nodes, "bert", inputs, [output], list(self.constants.values()))
        versions = [helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)]
        model = helper.make_model(graph, opset_imports=versions, ir_version=9)
        onnx.save(model, path, save_as_external_data=True, location=f"{path.stem}.weights")

    def embed(self) -> str:
        table, scales = quantise(self.weights["embeddings.word_embeddings.weight"])
        words = self.node("Cast", self.node("Gather", self.constant("words", table), "ids"), to=TensorProto.FLOAT)
        words = self.node("Mul", words, self.node("Gather", self.constant("word_scales", scales), "ids"))
        types = self.node("Gather", self.floats("embeddings.token_type_embeddings.weight"), "types")
        positions = self.node(
            "Slice",
            self.floats("embeddings.position_embeddings.weight"),
            self.constant("first_position", np.zeros(1, np.int64)),
            self.node("Shape", "ids", start=1),
        )
        return self.add_and_norm(self.node("Add", words, positions), types, "embeddings")

    def layer(self, states: str, name: str) -> str:
        parts = [f"{name}.attention.self.{part}" for part in ("query", "key", "value")]
        biases = np.concatenate([self.weights[f"{part}.bias"] for part in parts]).astype(np.float32)
        scaled = self.scale(states)
        attended = self.node(
            "MultiHeadAttention",
            *(self.linear(scaled, part) for part in parts),
            self.constant(f"{name}.attention.bias", biases),
            "mask",
            num_heads=self.config["num_attention_heads"],
            domain=FUSED,
        )
        states = self.project(attended, states, f"{name}.attention.output")
        wide = self.linear(self.scale(states), f"{name}.intermediate.dense")
        wide = self.node("BiasGelu", wide, self.floats(f"{name}.intermediate.dense.bias"), domain=FUSED)
        return self.project(wide, states, f"{name}.output")

    def project(self, values: str, residual: str, name: str) -> str:
        projected = self.linear(self.scale(values), f"{name}.dense")
        return self.add_and_norm(projected, residual, name, [self.floats(f"{name}.dense.bias")])

    def add_and_norm(self, values: str, residual: str, name: str, bias: Sequence[str] = ()) -> str:
        norm = self.floats(f"{name}.LayerNorm.weight"), self.floats(f"{name}.LayerNorm.bias")
        epsilon = self.config["layer_norm_eps"]
        for addend in (residual, *bias):
            values = self.node("Add", values, addend)
        return self.node("LayerNormalization", values, *norm, epsilon=epsilon)

    def scale(self, values: str) -> Quantised:
        largest = self.node("ReduceMax", self.node("Abs", values), axes=[-1])
        return Quantised(values, self.node("QuantizeLinear", self.node("Div", values, largest), *self.unit()), largest)

    def linear(self, values: Quantised, name: str) -> str:
        """The product with a layer's weights. Its bias is left to the operator that follows."""
        table, scales = quantise(self.weights[f"{name}.weight"])
        step, zero = self.unit()
        product = self.node(
            "MatMulIntegerToFloat",
            values.integers,
            self.constant(f"{name}.weight", table.T),
            step,
            self.constant(f"{name}.scales", scales.ravel()),
            zero,
            domain=FUSED,
        )
        return self.node("Mul", product, values.scales)

    def unit(self) -> tuple[str, str]:
        """The step and zero point that map -1 to 1 onto a byte."""
        step, zero = np.array(1 / INT8_MAX, np.float32), np.array(INT8_MAX + 1, np.uint8)
        return self.constant("step", step), self.constant("zero", zero)

    def floats(self, name: str) -> str:
        return self.constant(name, self.weights[name].astype(np.float32))

    def constant(self, name: str, value: NDArray[Any]) -> str:
        self.constants[name] = numpy_helper.from_array(value, name)
        return name

    def node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        output = f"{operator}_{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output


def quantise(matrix: NDArray[Any]) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    """Each row as int8, and the column of scales that restores it."""
    largest = np.maximum(matrix.max(axis=1, keepdims=True), -matrix.min(axis=1, keepdims=True)).astype(np.float32)
    scales = np.maximum(largest, np.float32(1e-9)) / np.float32(INT8_MAX)
    scaled = matrix / scales
    return np.rint(scaled, out=scaled).astype(np.int8), scales
