"""A transformer whose lower layers don't learn, so that a CPU need run them only once."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from ..errors import WsdError

_MAX_CACHED_BYTES = 4 * 2**30  # SemCor and WordNet's examples fill about half, at base size


class FrozenLayers:
    """Holds the embeddings and the first `n_layers` still, and remembers what they gave."""

    def __init__(self, transformer: Any, n_layers: int) -> None:
        layers = getattr(getattr(transformer, "encoder", None), "layer", None)
        if layers is None or n_layers >= len(layers):
            raise WsdError(
                f"frozen_layers = {n_layers} needs a BERT-like encoder with more layers than "
                "that. To freeze the whole encoder, set rate_factor to 0."
            )
        self._transformer = transformer
        self._lower, self._upper = layers[:n_layers], layers[n_layers:]
        self.parts = nn.ModuleList([transformer.embeddings, self._lower]).requires_grad_(False)
        self.cache: dict[bytes, Tensor] = {}
        self._n_bytes = 0

    def last_states(self, pieces: Tensor, mask: Tensor) -> Tensor:
        """What the whole transformer gives for `[n_windows, length]` pieces."""
        embedded = self._transformer.get_input_embeddings()(pieces)
        lengths = mask.sum(dim=1).tolist()
        keys = [row[:n].numpy().tobytes() for row, n in zip(pieces, lengths, strict=True)]
        found = [self.cache.get(key, embedded[0, :0]) for key in keys]
        if new := [i for i, states in enumerate(found) if not len(states)]:
            with torch.no_grad(), self._only(self._lower):
                output = self._transformer(inputs_embeds=embedded[new], attention_mask=mask[new])
            for i, states in zip(new, output.last_hidden_state, strict=True):
                found[i] = states[: lengths[i]].bfloat16()
                if self._n_bytes < _MAX_CACHED_BYTES:
                    self.cache[keys[i]] = found[i]
                    self._n_bytes += found[i].nbytes
        lower = pad_sequence(found, batch_first=True).float()
        hook = self._transformer.embeddings.register_forward_hook(lambda *_: lower)
        with hook, self._only(self._upper):
            return self._transformer(inputs_embeds=embedded, attention_mask=mask).last_hidden_state

    @contextmanager
    def _only(self, layers: nn.ModuleList) -> Iterator[None]:
        """Each family calls its layers in its own way, so the model itself must run them."""
        encoder = self._transformer.encoder
        whole, encoder.layer = encoder.layer, layers
        try:
            yield
        finally:
            encoder.layer = whole
