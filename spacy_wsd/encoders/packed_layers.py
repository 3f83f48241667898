"""A BERT's layers, run on several groups of windows as one matrix, for training on a CPU.

oneDNN compiles a kernel for each new shape of a product, which can take as long as the product.
One matrix with a round number of rows has few shapes.
"""

from collections.abc import Iterable, Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import pad, scaled_dot_product_attention

_ROW_STEP = 32


def run_layers(
    layers: Iterable[Any], groups: Sequence[Tensor], masks: Sequence[Tensor]
) -> list[Tensor]:
    """Each group is `[n_windows, length, width]`, before and after."""
    sizes = [mask.numel() for mask in masks]
    sizes.append(-sum(sizes) % _ROW_STEP)
    states = pad(torch.cat([group.flatten(0, 1) for group in groups]), (0, 0, 0, sizes[-1]))
    for layer in layers:
        own = layer.attention.self
        queries, keys, values = (
            project(states).split(sizes) for project in (own.query, own.key, own.value)
        )
        attended = [
            _attend(parts, mask, own.num_attention_heads)
            for mask, *parts in zip(masks, queries, keys, values, strict=False)
        ]
        states = layer.attention.output(torch.cat([*attended, values[-1]]), states)
        states = layer.output(layer.intermediate(states), states)
    parts = zip(states.split(sizes), groups, strict=False)
    return [part.view(group.shape) for part, group in parts]


def _attend(parts: Sequence[Tensor], mask: Tensor, n_heads: int) -> Tensor:
    """In float32, whose fused kernel needs no compiling."""
    queries, keys, values = (
        part.float().view(*mask.shape, n_heads, -1).transpose(1, 2) for part in parts
    )
    with torch.autocast("cpu", enabled=False):
        attended = scaled_dot_product_attention(queries, keys, values, mask[:, None, None].bool())
    return attended.transpose(1, 2).reshape(parts[0].shape).to(parts[0].dtype)
