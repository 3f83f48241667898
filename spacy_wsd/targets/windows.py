"""Cutting a text into the stretches that an encoder reads at once."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from spacy.tokens import Doc

from ..text.sentences import sentence_starts


def windows(doc: Doc, costs: Sequence[int], *, size: int, limit: int) -> Iterator[range]:
    """Cover every token once, with runs of whole sentences that cost at most `size`.

    A longer sentence stands alone, and one past `limit` is cut into parts of like cost.
    """
    start = total = 0
    for first, end in pairwise([*sentence_starts(doc), len(doc)]):
        cost = sum(costs[first:end])
        if first > start and total + cost > size:
            yield from _cut(start, first, costs, limit)
            start, total = first, 0
        total += cost
    if start < len(doc):
        yield from _cut(start, len(doc), costs, limit)


def _cut(start: int, end: int, costs: Sequence[int], limit: int) -> Iterator[range]:
    whole = sum(costs[start:end])
    share = whole / max(-(-whole // limit), 1)
    total = 0
    for i in range(start, end):
        if total and costs[i] and (total >= share or total + costs[i] > limit):
            yield range(start, i)
            start, total = i, 0
        total += costs[i]
    yield range(start, end)
