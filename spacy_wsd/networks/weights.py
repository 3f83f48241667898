"""Weights as safetensors, at full precision or at 8 bits."""

from collections.abc import Mapping

import torch
from safetensors.torch import load, save
from torch import Tensor

_SCALE = ".row_scale"
_MIN_QUANTISED = 65_536  # smaller matrices save little and are often sensitive


def dump_weights(weights: Mapping[str, Tensor], *, quantise: bool) -> bytes:
    """Serialise weights. Quantising stores large matrices as int8, with a scale per row."""
    tensors = {}
    for name, weight in weights.items():
        weight = weight.detach().cpu().contiguous()
        is_large = weight.dim() == 2 and weight.numel() >= _MIN_QUANTISED
        if quantise and is_large and weight.dtype == torch.float32:
            scale = (weight.abs().amax(dim=1, keepdim=True) / 127).clamp_min(1e-12)
            tensors[name + _SCALE] = scale
            weight = (weight / scale).round_().to(torch.int8)
        tensors[name] = weight
    return save(tensors)


def load_weights(data: bytes) -> dict[str, Tensor]:
    tensors = load(data)
    for name in [name for name in tensors if name.endswith(_SCALE)]:
        matrix = name.removesuffix(_SCALE)
        tensors[matrix] = tensors[matrix].float().mul_(tensors.pop(name))
    return tensors
