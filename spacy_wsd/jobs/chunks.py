"""Cutting items into chunks of bounded length, and gathering chunks into batches."""

import re
from collections.abc import Iterable, Iterator

from ..io.items import Chunk
from ..io.readers import Item
from ..text.sentences import sentence_offsets

BATCH_CHARACTERS = 30_000
# Words are counted, not characters, so that line ends don't move the cuts.
_WORDS = re.compile(r"\s*+(?:\S{1,100}+\s*+){1,2000}+")
_SOME_WORDS = re.compile(r"(?:\S{1,100}+\s*+){1,200}+")
_BLANK_LINE = re.compile(r"\n[^\S\n]*+\n\s*+")


def cut(text: str) -> Iterator[tuple[int, int]]:
    """Stretches of 2,000 to 4,000 words that end a paragraph, or failing that a sentence."""
    start = 0
    while (words := _WORDS.match(text, start)) and (more := _WORDS.match(text, words.end())):
        if more.end() == len(text):
            break
        if blank := _BLANK_LINE.search(text, *more.span()):
            end = blank.end()
        else:
            near = _SOME_WORDS.match(text, more.start()) or more
            end = near.start() + [*sentence_offsets(near[0])[1:], len(near[0])][0]
        yield start, end
        start = end
    yield start, len(text)


def make_batches(items: Iterable[Item]) -> Iterator[list[Chunk]]:
    batch: list[Chunk] = []
    size = 0
    for number, item in enumerate(items):
        for start, end in [(0, len(item.text))] if item.doc else cut(item.text):
            batch.append(Chunk(item, number, start, end))
            size += end - start + 20  # empty texts take room too
            if size >= BATCH_CHARACTERS:
                yield batch
                batch, size = [], 0
    if batch:
        yield batch
