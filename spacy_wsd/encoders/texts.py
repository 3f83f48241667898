"""One vector for a short text, such as a gloss."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import normalize

from ..nn.precision import mixed_precision

PADDING = -1

_LENGTH_STEP = {"cpu": 8, "cuda": 64}  # glosses are padded to a multiple of this, or to the longest

_GLOSSES_AT_ONCE = {"cpu": 64, "cuda": 2048}


def padded(rows: Sequence[Sequence[int]], length: int) -> Tensor:
    return torch.tensor(
        [[*row, *[PADDING] * (length - len(row))] for row in rows], dtype=torch.int32
    )


def embed_pieces(
    transformer: Any, embeddings: Any, pieces: Tensor, *, low_precision: bool
) -> Tensor:
    """The direction of the mean last state of each row of `pieces`, which end in `PADDING`."""
    lengths = (pieces != PADDING).sum(dim=1)
    classes, order = ((lengths - 1) // _LENGTH_STEP.get(pieces.device.type, 8)).sort(stable=True)
    sizes = classes.unique_consecutive(return_counts=True)[1].tolist()
    parts = []
    at_once = _GLOSSES_AT_ONCE.get(pieces.device.type, 64)
    with mixed_precision(pieces.device, enabled=low_precision):  # one cast of the weights
        for rows in (rows for same in order.split(sizes) for rows in same.split(at_once)):
            grid = pieces[rows, : int(lengths[rows].max())].long()
            mask = grid != PADDING
            embedded = embeddings(grid.clamp_min(0))
            output = transformer(inputs_embeds=embedded, attention_mask=mask.long())
            parts.append((output.last_hidden_state.float() * mask.unsqueeze(2)).sum(dim=1))
    return normalize(torch.cat(parts), dim=1).index_select(0, order.argsort())
