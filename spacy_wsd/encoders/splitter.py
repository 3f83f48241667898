"""Cutting words into a pretrained encoder's pieces, and padding windows of them."""

import json
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer
from tokenizers.pre_tokenizers import Metaspace

MAX_TOKEN_PIECES = 24
_CACHE_SIZE = 100_000


class Window(NamedTuple):
    """Parallel lists with one item per piece."""

    pieces: list[int]
    tokens: list[int]
    cases: list[int]


class Splitter:
    def __init__(self, tokenizer: str) -> None:
        """`tokenizer` is the JSON of a `tokenizers.Tokenizer`."""
        self._tokenizer = Tokenizer.from_str(tokenizer)
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        frame = self._tokenizer.encode("a")
        start = frame.special_tokens_mask.index(0)
        self.before: list[int] = frame.ids[:start]
        self.after: list[int] = frame.ids[start + 1 :]
        self._cache: dict[str, list[int]] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._tokenizer.to_str(),)

    def split(self, word: str) -> list[int]:
        """The pieces of one token, which starts with a space unless it is glued on."""
        pieces = self._cache.get(word)
        if pieces is None:
            if len(self._cache) >= _CACHE_SIZE:
                self._cache.clear()
            pieces = self._tokenizer.encode(word, add_special_tokens=False).ids[:MAX_TOKEN_PIECES]
            self._cache[word] = pieces
        return pieces

    def split_text(self, text: str, limit: int) -> list[int]:
        """At most `limit` pieces, the special ones included."""
        room = limit - len(self.before) - len(self.after)
        if isinstance(self._tokenizer.pre_tokenizer, Metaspace):
            text = " " + text
        pieces = self._tokenizer.encode(text[: 100 * limit], add_special_tokens=False).ids
        return self.before + pieces[:room] + self.after

    def pad(self, windows: Sequence[Window], spare_token: int) -> NDArray[np.int64]:
        """`[4, n_windows, length]`: pieces, tokens, cases and the attention mask.

        The special pieces and the padding belong to `spare_token`.
        """
        start = len(self.before)
        length = start + max(len(window.pieces) for window in windows) + len(self.after)
        grid = np.zeros((4, len(windows), length), dtype=np.int64)
        grid[1] = spare_token
        for i, window in enumerate(windows):
            pieces = self.before + window.pieces + self.after
            grid[0, i, : len(pieces)] = pieces
            grid[1:3, i, start : start + len(window.pieces)] = window.tokens, window.cases
            grid[3, i, : len(pieces)] = 1
        return grid


def for_single_tokens(tokenizer: str) -> str:
    """Stop a SentencePiece tokenizer from putting a space before whatever it is given.

    Token by token, it would read "l'eau," as "l' eau ,", which its encoder never saw.
    """
    own = json.loads(tokenizer)["pre_tokenizer"] or {}
    match [step for step in own.get("pretokenizers", [own]) if step != {"type": "WhitespaceSplit"}]:
        case [{"type": "Metaspace", "replacement": mark, "split": split}]:
            changed = Tokenizer.from_str(tokenizer)
            # One that strips its input, as DeBERTa's does, could then mark no word's start.
            if not changed.normalizer or changed.normalizer.normalize_str(" a") != "a":
                changed.pre_tokenizer = Metaspace(mark, prepend_scheme="never", split=split)
                return changed.to_str()
    return tokenizer


def similar_lengths(windows: Sequence[Window], *, on_gpu: bool) -> Iterator[list[Window]]:
    """Group windows, longest first. A CPU minds padding, and a GPU minds small groups."""
    max_pieces, max_padding, min_padding = (32_768, 0.3, 2048) if on_gpu else (2048, 0.02, 24)
    group: list[Window] = []
    n_padding = 0
    for window in sorted(windows, key=lambda window: -len(window.pieces)):
        if group:
            length = len(group[0].pieces)
            size = length * (len(group) + 1)
            n_padding += length - len(window.pieces)
            if size > max_pieces or n_padding > max(size * max_padding, min_padding):
                yield group
                group, n_padding = [], 0
        group.append(window)
    if group:
        yield group
