"""Tokenizing in linear time, and with a tokenizer of our own that leaves the user's alone."""

import re
from collections.abc import Callable
from functools import lru_cache
from itertools import pairwise
from typing import Any

import spacy
from spacy.tokens import Doc

_LONG_RUN = re.compile(r"(?<!\S)\S{300,}+")
_PART_OF_RUN = re.compile(r".{1,64}(?![^\W_])|.{1,64}")
_MAX_VOCABULARY = 100_000


def tokenize(tokenizer: Callable[[str], Doc], text: str) -> Doc:
    """spaCy's time grows with the square of a run without spaces, so long ones are cut first."""
    cuts = [
        part.start()
        for run in _LONG_RUN.finditer(text)
        for part in _PART_OF_RUN.finditer(text, *run.span())
    ]
    if not cuts:
        return tokenizer(text)
    parts = [tokenizer(text[start:end]) for start, end in pairwise([0, *cuts, len(text)])]
    tokens = [token for part in parts for token in part]
    return Doc(parts[0].vocab, [t.text for t in tokens], [bool(t.whitespace_) for t in tokens])


def plain_doc(text: str, language: str = "en") -> Doc:
    """As a blank pipeline tokenizes it."""
    if len(_tokenizer(language).vocab) > _MAX_VOCABULARY:
        _tokenizer.cache_clear()
    return tokenize(_tokenizer(language), text)


@lru_cache
def _tokenizer(language: str) -> Any:
    return spacy.blank(language).tokenizer
