"""From a network's decisions on overlapping targets to the senses of a Doc."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..networks.base import Decisions
from ..targets.spelling import Join
from ..targets.target import Target


class Choice(NamedTuple):
    """The senses kept for a target, as inventory numbers: the chosen one, then runners-up."""

    tokens: tuple[int, ...]
    senses: list[int]
    scores: list[float]


def select(
    targets: Sequence[Sequence[Target]],
    decisions: Decisions,
    *,
    threshold: float,
    top_k: int | None,
) -> Iterator[list[Choice]]:
    """Yield each Doc's choices, in text order.

    Of accepted targets that overlap, the longest wins, then one without a gap, then the surest.
    """
    choices = iter(decisions.choices.tolist())
    # Rounding hides the last bits, which vary with what else was in the batch.
    probabilities = np.round(decisions.probabilities.numpy().astype(float), 4).tolist()
    end = 0
    for doc_targets in targets:
        accepted = []
        for target in doc_targets:
            start, end = end, end + len(target.candidates.senses)
            if (choice := next(choices)) >= 0:
                accepted.append((target, choice, probabilities[start:end]))
        accepted.sort(key=lambda a: (-len(a[0].tokens), a[0].join == Join.GAP, -sum(a[2])))
        taken: set[int] = set()
        kept = []
        for target, choice, scores in accepted:
            if not taken.isdisjoint(target.tokens):
                continue
            taken.update(target.tokens)
            if scores[choice] >= threshold:
                order = sorted(range(len(scores)), key=scores.__getitem__, reverse=True)
                order.remove(choice)
                order = [choice, *order][:top_k]
                senses = target.candidates.senses[order].tolist()
                kept.append(Choice(target.tokens, senses, [scores[i] for i in order]))
        yield sorted(kept)
