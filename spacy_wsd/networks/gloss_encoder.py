"""A transformer that reads glosses, and is tuned with the tagger."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from .precision import mixed_precision
from .pretrained import build_transformer

PADDING = -1
_LENGTH_STEP = 8  # glosses are padded to a multiple of this, or to the longest
_GLOSSES_AT_ONCE = {"cpu": 64, "cuda": 2048}
_NEVER = -1


def embed_pieces(
    transformer: Any, embeddings: Any, pieces: Tensor, *, low_precision: bool
) -> Tensor:
    """The direction of the mean last state of each row of `pieces`, which end in `PADDING`."""
    lengths = (pieces != PADDING).sum(dim=1)
    classes, order = ((lengths - 1) // _LENGTH_STEP).sort(stable=True)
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


class TunedGlosses(nn.Module):
    """Gloss vectors from an encoder that learns, as in BEM (Blevins and Zettlemoyer 2020).

    A batch has thousands of candidates. Each step encodes anew only the `per_step` of them that
    were encoded longest ago, and takes the rest from a cache. So rare synsets, which have
    nothing but their gloss to go on, always get a gradient, and frequent ones take turns.
    """

    pieces: Tensor
    centre: Tensor
    spread: Tensor
    cache: Tensor
    stamps: Tensor

    def __init__(
        self,
        n_synsets: int,
        *,
        config: dict[str, Any],
        n_pieces: int,
        per_step: int,
        rate_factor: float,
    ) -> None:
        super().__init__()
        self.per_step = per_step
        self.rate_factor = rate_factor
        self.transformer = build_transformer(config)
        width = self.transformer.config.hidden_size
        self.register_buffer("pieces", torch.empty(n_synsets, n_pieces, dtype=torch.int32))
        self.register_buffer("centre", torch.zeros(width))
        self.register_buffer("spread", torch.ones(1))
        self.register_buffer("cache", torch.zeros(n_synsets, width), persistent=False)
        self.register_buffer("stamps", torch.full((n_synsets,), _NEVER), persistent=False)

    def train(self, mode: bool = True) -> "TunedGlosses":
        if mode != self.training:
            self.stamps.fill_(_NEVER)
        return super().train(mode)

    def forward(self, synsets: Tensor) -> Tensor:
        """`synsets` has no repeats."""
        stamps = self.stamps[synsets]
        # Ties are broken at random, so that no part of the inventory is favoured.
        oldest = (stamps + torch.rand_like(stamps, dtype=torch.float32)).argsort()
        tuned, cached = oldest.tensor_split([self.per_step if self.training else 0])
        with torch.no_grad():
            self._refresh(synsets[cached[stamps[cached] == _NEVER]])
        vectors = self.cache[synsets].index_copy(0, tuned, self._refresh(synsets[tuned]))
        return (vectors - self.centre) / self.spread

    def read(self, synsets: Tensor) -> Tensor:
        """The same vectors, all encoded anew and as fast as the hardware allows."""
        return (self._embed(synsets, low_precision=True) - self.centre) / self.spread

    def _embed(self, synsets: Tensor, *, low_precision: bool) -> Tensor:
        embeddings, pieces = self.transformer.get_input_embeddings(), self.pieces[synsets]
        return embed_pieces(self.transformer, embeddings, pieces, low_precision=low_precision)

    def _refresh(self, synsets: Tensor) -> Tensor:
        if not len(synsets):
            return self.cache[:0]
        vectors = self._embed(synsets, low_precision=self.training)
        self.cache[synsets] = vectors.detach()
        self.stamps[synsets] = self.stamps.max() + 1
        return vectors
