"""From a network's decisions on overlapping targets to the senses of a Doc."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from ..annotations.wanted import Range
from ..inventory import Inventory
from ..nn.base import Decisions
from ..targets.clean_doc import CleanDoc
from ..targets.overlaps import resolve_overlaps
from ..targets.target import Target


class Level(StrEnum):
    SENSE = "sense"
    SUPERSENSE = "supersense"


class Choice(NamedTuple):
    """The senses kept for a target, as inventory numbers: the chosen one, then runners-up."""

    ranges: list[Range]
    senses: list[int]
    scores: list[float]


def select(
    inventory: Inventory,
    targets: Sequence[tuple[CleanDoc, Sequence[Target]]],
    decisions: Decisions,
    *,
    threshold: float,
    top_k: int | None,
    level: str,
) -> Iterator[list[Choice]]:
    """Yield each Doc's choices, in text order."""
    choices = iter(decisions.choices.tolist())
    # Rounding hides the last bits, which vary with what else was in the batch.
    probabilities = np.round(decisions.probabilities.numpy().astype(float), 4).tolist()
    end = 0
    for clean, doc_targets in targets:
        accepted = {}
        for i, target in enumerate(doc_targets):
            start, end = end, end + len(target.candidates.senses)
            if (choice := next(choices)) >= 0:
                accepted[i] = choice, probabilities[start:end]
        kept = []
        for i in resolve_overlaps(doc_targets, {i: sum(a[1]) for i, a in accepted.items()}):
            target, (choice, scores) = doc_targets[i], accepted[i]
            order = sorted(range(len(scores)), key=scores.__getitem__, reverse=True)
            order.remove(choice)
            order.insert(0, choice)
            senses, scores = target.candidates.senses[order].tolist(), [scores[i] for i in order]
            if level == Level.SUPERSENSE:
                senses, scores = _sum_supersenses(inventory, senses, scores)
            if scores[0] >= threshold:
                kept.append(
                    Choice(clean.source_ranges(target.tokens), senses[:top_k], scores[:top_k])
                )
        yield kept


def _sum_supersenses(
    inventory: Inventory, senses: list[int], scores: list[float]
) -> tuple[list[int], list[float]]:
    """Each supersense's first sense and total probability, the likeliest supersense first."""
    supersenses = inventory.synset_supersenses[inventory.sense_synsets[senses]].tolist()
    totals: dict[int, float] = {}
    for supersense, score in zip(supersenses, scores, strict=True):
        totals[supersense] = totals.get(supersense, 0.0) + score
    order = sorted(totals, key=totals.__getitem__, reverse=True)
    firsts = [senses[supersenses.index(supersense)] for supersense in order]
    return firsts, [min(round(totals[supersense], 4), 1.0) for supersense in order]
