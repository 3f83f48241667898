"""Telling whether a text shares a stretch with a test set."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

N_SHARED_WORDS = 7


def words_of(text: str) -> list[str]:
    return re.findall("[a-z]{2,}", text.lower())


def runs(text: str) -> Iterator[tuple[str, ...]]:
    """With and without one-letter words, which tokenized text has more of."""
    for words in (words_of(text), re.findall(r"[^\W\d_]+", text.lower())):
        yield from zip(*(words[i:] for i in range(N_SHARED_WORDS)), strict=False)


def runs_of_xml(paths: Iterable[Path]) -> set[tuple[str, ...]]:
    texts = (re.sub("<[^>]*>", " ", path.read_text("utf-8")) for path in paths)
    return {run for text in texts for run in runs(text)}
