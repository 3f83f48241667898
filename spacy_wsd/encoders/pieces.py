"""A pretrained transformer that reads windows of word pieces and returns token vectors."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import torch
from torch import Tensor, nn

from ..nn.base import StoredModule
from ..nn.precision import mixed_precision
from .families import family_of
from .frozen import FrozenLayers
from .packed_layers import run_layers
from .pretrained import build_transformer, copy_weights, describe, load_pretrained
from .splitter import Splitter, Window, for_single_tokens, similar_lengths


class PieceTransformer(StoredModule):
    """A token's vector is the mean of its pieces' last states.

    A learned embedding of letter case is added to each piece, because small encoders are
    uncased and capitals tell "Turkey" from "turkey" and "Baker" from "baker". With
    `frozen_layers` it stays zero, as it lies below them.
    """

    def __init__(
        self, *, config: dict[str, Any], tokenizer: str, n_cases: int, frozen_layers: int = 0
    ) -> None:
        super().__init__()
        self.spec = {"config": config, "tokenizer": tokenizer, "n_cases": n_cases}
        self.spec["frozen_layers"] = frozen_layers
        self.splitter = Splitter(tokenizer)
        self.transformer = build_transformer(config)
        self.width: int = self.transformer.config.hidden_size
        self.cases = nn.Parameter(torch.zeros(n_cases, self.width), not frozen_layers)
        self.frozen = FrozenLayers(self.transformer, frozen_layers) if frozen_layers else None

    @classmethod
    def from_pretrained(
        cls, name: str, revision: str = "main", **settings: int
    ) -> "PieceTransformer":
        transformer, tokenizer = load_pretrained(name, revision)
        splits = for_single_tokens(tokenizer.backend_tokenizer.to_str())
        module = cls(config=describe(transformer), tokenizer=splits, **settings)
        copy_weights(transformer, module.transformer)
        return module

    def train(self, mode: bool = True) -> "PieceTransformer":
        """Also lay the matrices out for the mode. No value changes.

        A CPU multiplies faster by column-major ones; optimizers need them row-major.
        """
        for layer in self.modules():
            if isinstance(layer, nn.Linear):
                weight = layer.weight.data
                layer.weight.data = weight.contiguous() if mode else weight.T.contiguous().T
        super().train(mode)
        if self.frozen:
            self.frozen.parts.eval()
        return self

    def forward(self, windows: Sequence[Window], n_tokens: int) -> Tensor:
        """Return `[n_tokens, width]`; tokens without pieces get zeros."""
        groups = similar_lengths(windows, on_gpu=self.cases.is_cuda)
        grids = (self.splitter.pad(group, n_tokens) for group in groups)
        tensors = (torch.as_tensor(grid, device=self.device) for grid in grids)
        return self.encode(tensors, n_tokens, low_precision=self.training)

    def encode(self, grids: Iterable[Tensor], n_tokens: int, *, low_precision: bool) -> Tensor:
        """The same, from what `Splitter.pad` returns."""
        # The extra row collects the special pieces and the padding.
        sums = self.cases.new_zeros(n_tokens + 1, self.width)
        counts = self.cases.new_zeros(n_tokens + 1)
        with mixed_precision(self.device, enabled=low_precision):  # one cast of the weights
            for grid, states in self._last_states(grids):
                tokens = grid[1].flatten()
                sums.index_add_(0, tokens, states.flatten(0, 1).float())
                counts.index_add_(0, tokens, counts.new_ones(len(tokens)))
        return sums.div_(counts.clamp_min(1).unsqueeze(1))[:n_tokens]

    def _last_states(self, grids: Iterable[Tensor]) -> Iterator[tuple[Tensor, Tensor]]:
        model = self.transformer
        if not (self.training and self.cases.is_cpu and family_of(self.spec["config"]).packs):
            for grid in grids:
                output = model(inputs_embeds=self._embed(grid), attention_mask=grid[3])
                yield grid, output.last_hidden_state
        elif grids := list(grids):
            if self.frozen:
                groups = self.frozen(grids)
            else:
                groups = [model.embeddings(inputs_embeds=self._embed(grid)) for grid in grids]
            layers = model.encoder.layer[self.spec["frozen_layers"] :]
            yield from zip(grids, run_layers(layers, groups, [g[3] for g in grids]), strict=True)

    def _embed(self, grid: Tensor) -> Tensor:
        words = self.transformer.get_input_embeddings()(grid[0])
        return words + nn.functional.embedding(grid[2], self.cases)
