"""A pretrained transformer that reads windows of word pieces and returns token vectors."""

import json
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn

from .base import Stored
from .pretrained import load_pretrained

MAX_TOKEN_PIECES = 24
_MAX_GROUP_PIECES = 2048
_MAX_PADDING = 0.02  # of a group; a very small group may have more
_CACHE_SIZE = 100_000


class Window(NamedTuple):
    """Parallel lists with one item per piece."""

    pieces: list[int]
    tokens: list[int]
    cases: list[int]


class PieceTransformer(Stored):
    """A token's vector is the mean of its pieces' last states.

    A learned embedding of letter case is added to each piece, because small encoders are
    uncased and capitals tell "Turkey" from "turkey" and "Baker" from "baker".
    """

    def __init__(self, *, config: dict[str, Any], tokenizer: str, n_cases: int) -> None:
        from transformers import AutoConfig, AutoModel

        super().__init__()
        self.spec = {"config": config, "tokenizer": tokenizer, "n_cases": n_cases}
        self.transformer = AutoModel.from_config(AutoConfig.for_model(**config))
        self.transformer.get_input_embeddings().requires_grad_(False)
        if getattr(self.transformer, "pooler", None) is not None:
            self.transformer.pooler = None
        self.width: int = self.transformer.config.hidden_size
        self.cases = nn.Parameter(torch.zeros(n_cases, self.width))

        self._tokenizer = Tokenizer.from_str(tokenizer)
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        frame = self._tokenizer.encode("a")
        start = frame.special_tokens_mask.index(0)
        self._before, self._after = frame.ids[:start], frame.ids[start + 1 :]
        self._cache: dict[str, list[int]] = {}

    @classmethod
    def from_pretrained(cls, name: str, *, n_cases: int) -> "PieceTransformer":
        transformer, tokenizer = load_pretrained(name)
        config = json.loads(transformer.config.to_json_string(use_diff=False))
        config.pop("_name_or_path", None)
        # Dropout on attention weights rules out PyTorch's fused attention on a CPU.
        if "attention_probs_dropout_prob" in config:
            config["attention_probs_dropout_prob"] = 0.0
        module = cls(config=config, tokenizer=tokenizer.backend_tokenizer.to_str(), n_cases=n_cases)
        weights = transformer.state_dict()
        module.transformer.load_state_dict({k: weights[k] for k in module.transformer.state_dict()})
        return module

    def train(self, mode: bool = True) -> "PieceTransformer":
        """Also lay the matrices out for the mode. No value changes.

        A CPU multiplies faster by column-major ones; optimizers need them row-major.
        """
        for layer in self.modules():
            if isinstance(layer, nn.Linear):
                weight = layer.weight.data
                layer.weight.data = weight.contiguous() if mode else weight.T.contiguous().T
        return super().train(mode)

    def split(self, word: str) -> list[int]:
        """The pieces of one token, which starts with a space unless it is glued on."""
        pieces = self._cache.get(word)
        if pieces is None:
            if len(self._cache) >= _CACHE_SIZE:
                self._cache.clear()
            pieces = self._tokenizer.encode(word, add_special_tokens=False).ids[:MAX_TOKEN_PIECES]
            self._cache[word] = pieces
        return pieces

    def forward(self, windows: Sequence[Window], n_tokens: int) -> Tensor:
        """Return `[n_tokens, width]`; tokens without pieces get zeros."""
        device = self.cases.device
        # The extra row collects the special pieces and the padding.
        sums = torch.zeros(n_tokens + 1, self.width, device=device)
        counts = torch.zeros(n_tokens + 1, device=device)
        for group in _similar_lengths(windows):
            rows = [self._pad(window, len(group[0].pieces), n_tokens) for window in group]
            pieces, tokens, cases, mask = torch.tensor(rows, device=device).unbind(1)
            embedded = self.transformer.get_input_embeddings()(pieces)
            embedded = embedded + nn.functional.embedding(cases, self.cases)
            states = self.transformer(inputs_embeds=embedded, attention_mask=mask).last_hidden_state
            tokens = tokens.flatten()
            sums.index_add_(0, tokens, states.flatten(0, 1))
            counts.index_add_(0, tokens, counts.new_ones(len(tokens)))
        return sums.div_(counts.clamp_min(1).unsqueeze(1))[:n_tokens]

    def _pad(self, window: Window, length: int, spare_token: int) -> list[list[int]]:
        n_padding = length - len(window.pieces)
        n_before, n_after = len(self._before), len(self._after) + n_padding
        pieces = self._before + window.pieces + self._after
        return [
            pieces + [0] * n_padding,
            [spare_token] * n_before + window.tokens + [spare_token] * n_after,
            [0] * n_before + window.cases + [0] * n_after,
            [1] * len(pieces) + [0] * n_padding,
        ]


def _similar_lengths(windows: Sequence[Window]) -> Iterator[list[Window]]:
    """Group windows, longest first, so that little work goes into padding."""
    group: list[Window] = []
    n_padding = 0
    for window in sorted(windows, key=lambda window: -len(window.pieces)):
        if group:
            length = len(group[0].pieces)
            size = length * (len(group) + 1)
            n_padding += length - len(window.pieces)
            if size > _MAX_GROUP_PIECES or n_padding > max(size * _MAX_PADDING, 24):
                yield group
                group, n_padding = [], 0
        group.append(window)
    if group:
        yield group
