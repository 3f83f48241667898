"""An encoder that places a new definition among a tagger's synset vectors."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from ...encoders.onnx.runner import OnnxEncoder, in_threads
from ...encoders.pretrained import build_transformer
from ...encoders.texts import embed_pieces
from ...files.messages import progress
from ...nn.base import StoredModule
from ...nn.weights import Packed, load_weights

MAX_PIECES = 48


class DefinitionEncoder(StoredModule):
    """It has its own layers, but borrows the word embeddings of the tagger's encoder."""

    def __init__(self, *, config: dict[str, Any], sense_width: int) -> None:
        super().__init__()
        self.spec = {"config": config, "sense_width": sense_width}
        self.transformer = build_transformer(config)
        self.transformer.set_input_embeddings(None)
        self.head = _Head(config["hidden_size"], sense_width)

    def forward(self, embeddings: nn.Module, pieces: Tensor) -> Tensor:
        """`[n_definitions, sense_width]`, of unit length."""
        pooled = embed_pieces(self.transformer, embeddings, pieces, low_precision=self.training)
        return self.head(pooled)


class _Head(nn.Module):
    def __init__(self, width: int, sense_width: int) -> None:
        super().__init__()
        self.project = nn.Linear(width, sense_width)
        self.refine = nn.Sequential(
            nn.Linear(width, 2 * width), nn.GELU(), nn.Linear(2 * width, sense_width)
        )

    def forward(self, pooled: Tensor) -> Tensor:
        pooled = normalize(pooled, dim=1) * pooled.shape[1] ** 0.5
        return normalize(self.project(pooled) + self.refine(pooled), dim=1)


@torch.no_grad()
def embed_definitions(definitions: Packed, encoder: Packed, texts: Sequence[str]) -> Tensor:
    """What a stored `DefinitionEncoder` gives for these texts, from ONNX Runtime."""
    runner = OnnxEncoder(encoder.spec | definitions.spec, definitions.weights, encoder.weights)
    head = _Head(definitions.spec["config"]["hidden_size"], definitions.spec["sense_width"])
    weights = load_weights(definitions.weights)
    head.load_state_dict({name: weights[f"head.{name}"] for name in head.state_dict()})

    def pool(text: str) -> np.ndarray:
        return runner.states(runner.splitter.split_text(text, MAX_PIECES)).mean(axis=0)

    pooled = progress(in_threads(pool, texts), "Reading definitions", total=len(texts))
    return head(torch.as_tensor(np.stack(list(pooled))))
