"""Cutting items into pieces of bounded length, and gathering pieces into batches."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from .inputs import Item

BATCH_CHARACTERS = 30_000
# Words are counted, not characters, so that line ends don't move the cuts.
_WORDS = re.compile(r"\s*+(?:\S{1,100}+\s*+){1,2000}+")
_BREAKS = [re.compile(pattern) for pattern in (r"\n[^\S\n]*+\n\s*+", r"[.!?][\"'\u201d)]?\s++")]


class Piece(NamedTuple):
    item: Item
    number: int  # of the item, from 0
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.item.text[self.start : self.end]

    @property
    def is_last(self) -> bool:
        return self.end == len(self.item.text)


def cut(text: str) -> Iterator[tuple[int, int]]:
    """Stretches of 2,000 to 4,000 words that end a paragraph, or failing that a sentence."""
    start = 0
    while (words := _WORDS.match(text, start)) and (more := _WORDS.match(text, words.end())):
        if more.end() == len(text):
            break
        breaks = (pattern.search(text, *more.span()) for pattern in _BREAKS)
        end = next(filter(None, breaks), more).end()
        yield start, end
        start = end
    yield start, len(text)


def make_batches(items: Iterable[Item]) -> Iterator[list[Piece]]:
    batch: list[Piece] = []
    size = 0
    for number, item in enumerate(items):
        for start, end in [(0, len(item.text))] if item.doc else cut(item.text):
            batch.append(Piece(item, number, start, end))
            size += end - start + 20  # empty texts take room too
            if size >= BATCH_CHARACTERS:
                yield batch
                batch, size = [], 0
    if batch:
        yield batch
