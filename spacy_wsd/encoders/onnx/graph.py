"""The ONNX graph of a BERT-like encoder's layers, made from its stored 8-bit weights.

Writing the graph takes milliseconds, so it is never stored and the weights exist only once.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...nn.weights import SCALE
from ..families import family_of
from . import messages as onnx_format

Weights = Mapping[str, NDArray[Any]]

_FUSED = "com.microsoft"
_STEP, _ZERO = np.float32(1 / 127), np.uint8(128)


def encoder_graph(config: Mapping[str, Any], weights: Weights, *, has_bias: bool) -> bytes:
    """From `embedded`, `[1, length, width]`, and any attention `bias`, to the last states."""
    graph, family = _Graph(weights, float(config["layer_norm_eps"])), family_of(config)
    norm = (weights[f"embeddings.LayerNorm.{part}"] for part in ("weight", "bias"))
    states = graph.add("LayerNormalization", "embedded", *norm, epsilon=graph.epsilon)
    for layer in range(config["num_hidden_layers"]):
        at = f"encoder.layer.{layer}."
        names = [f"{at}attention.{name}" for name in family.projections]
        biases = np.concatenate([weights[f"{name}.bias"] for name in names])
        inputs = graph.split(graph.add("Add", graph.multiply(states, *names), biases), 3)
        inputs += ["", "", "bias"] if has_bias else []
        n_heads = config["num_attention_heads"]
        attended = graph.add(f"{_FUSED}.MultiHeadAttention", *inputs, num_heads=n_heads)
        output, normed = f"{at}attention.{family.output}", f"{at}attention.{family.norm}"
        states = graph.add_and_norm(graph.multiply(attended, output), states, output, normed)
        wide, narrow = f"{at}intermediate.dense", f"{at}output.dense"
        hidden = graph.multiply_by_row(states, wide)
        hidden = graph.add(f"{_FUSED}.BiasGelu", hidden, weights[f"{wide}.bias"])
        hidden = graph.multiply_by_row(hidden, narrow)
        states = graph.add_and_norm(hidden, states, narrow, f"{at}output.LayerNorm")
    return graph.serialise(["embedded", *["bias"] * has_bias], states)


class _Graph:
    def __init__(self, weights: Weights, epsilon: float) -> None:
        self._weights = weights
        self.epsilon = epsilon
        self._nodes: list[bytes] = []
        self._constants: list[bytes] = []

    def add(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        """An input is a name or a constant. Returns the output's name."""
        names = [item if isinstance(item, str) else self._constant(item) for item in inputs]
        output = f"node{len(self._nodes)}"
        self._nodes.append(onnx_format.node(operator, names, [output], attributes))
        return output

    def split(self, whole: str, n_parts: int) -> list[str]:
        parts = [f"{whole}.{i}" for i in range(n_parts)]
        self._nodes.append(
            onnx_format.node("Split", [whole], parts, {"axis": -1, "num_outputs": n_parts})
        )
        return parts

    def multiply(self, states: str, *layers: str) -> str:
        """By some layers' matrices side by side, with one 8-bit scale for the whole window."""
        matrix, scales = self._matrix(*layers)
        if scales is None:
            return self.add("MatMul", states, matrix)
        return self.add(f"{_FUSED}.DynamicQuantizeMatMul", states, matrix, scales)

    def multiply_by_row(self, states: str, layer: str) -> str:
        """With a scale for each piece, since a few have outliers in the feed-forward layers."""
        matrix, scales = self._matrix(layer)
        if scales is None:
            return self.add("MatMul", states, matrix)
        highest, lowest = (self.add(op, states, [-1]) for op in ("ReduceMax", "ReduceMin"))
        peaks = self.add("Max", highest, self.add("Neg", lowest), np.float32(1e-9))
        rounded = self.add("QuantizeLinear", self.add("Div", states, peaks), _STEP, _ZERO)
        inputs = rounded, matrix, _STEP, scales, _ZERO
        return self.add("Mul", self.add(f"{_FUSED}.MatMulIntegerToFloat", *inputs), peaks)

    def add_and_norm(self, change: str, states: str, layer: str, norm: str) -> str:
        """In three steps, which are several times as fast as the operator that fuses them."""
        total = self.add("Add", self.add("Add", change, self._weights[f"{layer}.bias"]), states)
        weights = (self._weights[f"{norm}.{part}"] for part in ("weight", "bias"))
        return self.add("LayerNormalization", total, *weights, epsilon=self.epsilon)

    def serialise(self, inputs: list[str], output: str) -> bytes:
        return onnx_format.model(self._nodes, self._constants, inputs, output, {"": 18, _FUSED: 1})

    def _matrix(self, *layers: str) -> tuple[NDArray[Any], NDArray[Any] | None]:
        """Small matrices are stored as floats, and have no scales."""
        matrix = np.concatenate([self._weights[f"{layer}.weight"] for layer in layers]).T
        if matrix.dtype != np.int8:
            return matrix, None
        scales = [self._weights[f"{layer}.weight{SCALE}"] for layer in layers]
        return matrix, np.concatenate(scales).ravel()

    def _constant(self, value: Any) -> str:
        name = f"constant{len(self._constants)}"
        self._constants.append(onnx_format.tensor(name, value))
        return name
