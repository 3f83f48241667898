"""A transformer that reads glosses, and is tuned with the tagger."""

from typing import Any

import torch
from torch import Tensor, nn

from ...encoders.pretrained import build_transformer
from ...encoders.texts import embed_pieces


class TunedGlosses(nn.Module):
    """Gloss vectors from an encoder that learns, as in BEM (Blevins and Zettlemoyer 2020).

    While `is_live`, a synset's gloss is read anew at each use. Otherwise the encoder rests.
    """

    pieces: Tensor
    centre: Tensor
    spread: Tensor

    def __init__(
        self, n_synsets: int, *, config: dict[str, Any], n_pieces: int, is_live: bool = False
    ) -> None:
        super().__init__()
        self.is_live = is_live
        self.transformer = build_transformer(config).requires_grad_(False)
        self.register_buffer("pieces", torch.empty(n_synsets, n_pieces, dtype=torch.int32))
        self.register_buffer("centre", torch.zeros(self.transformer.config.hidden_size))
        self.register_buffer("spread", torch.ones(1))

    def set_learning(self, learns: bool) -> None:
        self.is_live = learns
        self.transformer.requires_grad_(learns).get_input_embeddings().requires_grad_(False)

    def forward(self, synsets: Tensor, *, fast: bool = False) -> Tensor:
        embeddings, rounds = self.transformer.get_input_embeddings(), fast or self.training
        read = embed_pieces(
            self.transformer, embeddings, self.pieces[synsets], low_precision=rounds
        )
        return (read - self.centre) / self.spread
