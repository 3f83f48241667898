"""Weights as safetensors, at full precision or at 8 bits."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple, TypeVar

import srsly
import torch
from safetensors.torch import load, save
from torch import Tensor

from .base import StoredModule

Module = TypeVar("Module", bound=StoredModule)

SCALE = ".row_scale"
_MIN_QUANTISED = 65_536  # smaller matrices save little and are often sensitive


class Packed(NamedTuple):
    """A module as it is stored."""

    spec: dict[str, Any]
    weights: bytes
    quantised: bool

    @classmethod
    def of(cls, module: StoredModule, *, quantise: bool) -> "Packed":
        return cls(module.spec, dump_weights(module.state_dict(), quantise=quantise), quantise)

    def build(self, module_type: type[Module]) -> Module:
        module = module_type(**module_type.migrate(self.spec))
        module.load_state_dict(load_weights(self.weights), assign=True)
        return module

    def to_bytes(self) -> bytes:
        # srsly's JSON would round a setting such as 1e-12 to zero.
        return srsly.msgpack_dumps(self._asdict() | {"spec": json.dumps(self.spec)})

    @classmethod
    def from_bytes(cls, data: bytes) -> "Packed":
        saved = srsly.msgpack_loads(data)
        return cls(json.loads(saved["spec"]), saved["weights"], saved["quantised"])


def dump_weights(weights: Mapping[str, Tensor], *, quantise: bool) -> bytes:
    """Serialise weights. Quantising stores large matrices as int8, with a scale per row."""
    tensors = {}
    for name, weight in weights.items():
        weight = weight.detach().cpu().contiguous()
        is_large = weight.dim() == 2 and weight.numel() >= _MIN_QUANTISED
        if quantise and is_large and weight.dtype == torch.float32:
            scale = (weight.abs().amax(dim=1, keepdim=True) / 127).clamp_min(1e-12)
            tensors[name + SCALE] = scale
            weight = (weight / scale).round_().to(torch.int8)
        tensors[name] = weight
    return save(tensors)


def load_weights(data: bytes) -> dict[str, Tensor]:
    tensors = load(data)
    for name in [name for name in tensors if name.endswith(SCALE)]:
        matrix = name.removesuffix(SCALE)
        tensors[matrix] = tensors[matrix].float().mul_(tensors.pop(name))
    return tensors
