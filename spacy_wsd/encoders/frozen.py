"""A transformer's lower layers, which don't learn, so that a CPU need run them only once."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from ..errors import WsdError
from .families import family_of
from .packed_layers import run_layers

_MAX_CACHED_BYTES = 4 * 2**30  # SemCor and WordNet's examples fill about half, at base size


class FrozenLayers:
    """Holds the embeddings and the first `n_layers` still, and remembers what they gave."""

    def __init__(self, transformer: Any, n_layers: int) -> None:
        packs = family_of(transformer.config.to_dict()).packs
        if not packs or not 0 < n_layers < len(transformer.encoder.layer):
            raise WsdError(
                f"frozen_layers = {n_layers} needs a BERT, RoBERTa or XLM-R with more layers than "
                "that. To freeze a whole encoder, set rate_factor to 0."
            )
        self._embeddings, self._layers = (
            transformer.embeddings,
            transformer.encoder.layer[:n_layers],
        )
        self.parts = nn.ModuleList([self._embeddings, self._layers]).requires_grad_(False)
        self.cache: dict[bytes, Tensor] = {}
        self._n_bytes = 0

    @torch.no_grad()
    def __call__(self, grids: Sequence[Tensor]) -> list[Tensor]:
        """The last frozen layer's states, for each grid of `Splitter.pad`."""
        keys = [
            [row[mask > 0].numpy().tobytes() for row, mask in zip(grid[0], grid[3], strict=True)]
            for grid in grids
        ]
        found = {key: self.cache.get(key) for own in keys for key in own}
        if new := [i for i, own in enumerate(keys) if any(found[key] is None for key in own)]:
            words = (self._embeddings.word_embeddings(grids[i][0]) for i in new)
            groups = [self._embeddings(inputs_embeds=group) for group in words]
            groups = run_layers(self._layers, groups, [grids[i][3] for i in new])
            for i, group in zip(new, groups, strict=True):
                for key, states, mask in zip(keys[i], group, grids[i][3], strict=True):
                    found[key] = self._remember(key, states[mask > 0].bfloat16())
        rows: list[list[Any]] = [[found[key] for key in own] for own in keys]
        return [pad_sequence(own, batch_first=True).float() for own in rows]

    def _remember(self, key: bytes, states: Tensor) -> Tensor:
        if key not in self.cache and self._n_bytes < _MAX_CACHED_BYTES:
            self.cache[key] = states
            self._n_bytes += states.nbytes
        return self.cache.get(key, states)
