"""The few Protocol Buffers messages of an ONNX model, by the field numbers of `onnx.proto`.

Importing the `onnx` package to write them would add a quarter to the time of a first sentence.
"""

import struct
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

_DATA_TYPES = {"float32": 1, "uint8": 2, "int8": 3, "int64": 7}
_IR_VERSION = 9

Value = int | float | str | bytes


def node(
    operator: str, inputs: Iterable[str], outputs: Iterable[str], attributes: Mapping[str, float]
) -> bytes:
    """`operator` may start with its domain and a dot."""
    domain, _, name = operator.rpartition(".")
    settings = [
        _message({1: key, 3: value, 20: 2} if isinstance(value, int) else {1: key, 2: value, 20: 1})
        for key, value in attributes.items()
    ]
    return _message({1: list(inputs), 2: list(outputs), 4: name, 5: settings, 7: domain})


def tensor(name: str, value: Any) -> bytes:
    array = np.asarray(value)
    data = array.astype(array.dtype.newbyteorder("<"), copy=False).tobytes()
    return _message({1: list(array.shape), 2: _DATA_TYPES[array.dtype.name], 8: name, 9: data})


def model(
    nodes: list[bytes], tensors: list[bytes], inputs: list[str], output: str, opsets: dict[str, int]
) -> bytes:
    """Its inputs and output are floats of any shape."""
    floats = _message({1: _message({1: _DATA_TYPES["float32"]})})
    *ins, out = (_message({1: name, 2: floats}) for name in [*inputs, output])
    graph = _message({1: nodes, 2: "encoder", 5: tensors, 11: ins, 12: out})
    versions = [_message({1: domain, 2: version}) for domain, version in opsets.items()]
    return _message({1: _IR_VERSION, 7: graph, 8: versions})


def _message(fields: Mapping[int, Value | list[Any]]) -> bytes:
    parts = []
    for number, values in fields.items():
        for value in values if isinstance(values, list) else [values]:
            if isinstance(value, int):
                parts += [_varint(number << 3), _varint(value % 2**64)]
            elif isinstance(value, float):
                parts += [_varint(number << 3 | 5), struct.pack("<f", value)]
            else:
                data = value.encode() if isinstance(value, str) else value
                parts += [_varint(number << 3 | 2), _varint(len(data)), data]
    return b"".join(parts)


def _varint(value: int) -> bytes:
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + _varint(value >> 7)
