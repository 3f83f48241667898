"""An encoder that places a new definition among a tagger's synset vectors."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from .base import Stored
from .gloss_encoder import embed_pieces
from .pretrained import build_transformer


class DefinitionEncoder(Stored):
    """It has its own layers, but borrows the word embeddings of the tagger's encoder."""

    def __init__(self, *, config: dict[str, Any], sense_width: int) -> None:
        super().__init__()
        self.spec = {"config": config, "sense_width": sense_width}
        self.transformer = build_transformer(config)
        self.transformer.set_input_embeddings(None)
        width = self.transformer.config.hidden_size
        self.project = nn.Linear(width, sense_width)
        self.refine = nn.Sequential(
            nn.Linear(width, 2 * width), nn.GELU(), nn.Linear(2 * width, sense_width)
        )

    def forward(self, embeddings: nn.Module, pieces: Tensor) -> Tensor:
        """`[n_definitions, sense_width]`, of unit length."""
        pooled = embed_pieces(self.transformer, embeddings, pieces, low_precision=self.training)
        pooled = pooled * torch.tensor(pooled.shape[1]).sqrt()
        return normalize(self.project(pooled) + self.refine(pooled), dim=1)
