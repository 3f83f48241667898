"""Choosing among targets that share tokens."""

from collections.abc import Mapping, Sequence

from .spelling import Join
from .target import Target

CERTAIN = 2.0  # a priority above any probability


def resolve_overlaps(targets: Sequence[Target], priorities: Mapping[int, float]) -> list[int]:
    """Of the targets that have a priority, the numbers of some that don't overlap, in text order.

    A certain one wins, then the longest, then one without a gap, then the highest priority.
    """

    def rank(i: int) -> tuple[bool, int, bool, float]:
        target = targets[i]
        return priorities[i] < CERTAIN, -len(target.tokens), target.join == Join.GAP, -priorities[i]

    taken: set[int] = set()
    kept = []
    for i in sorted(priorities, key=rank):
        if taken.isdisjoint(targets[i].tokens):
            taken.update(targets[i].tokens)
            kept.append(i)
    return sorted(kept, key=lambda i: targets[i].tokens)
