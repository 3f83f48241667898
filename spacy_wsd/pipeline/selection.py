"""From a network's decisions on overlapping targets to the senses of a Doc."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import Any, NamedTuple

import numpy as np

from ..annotations.wanted import Range
from ..inventory import Inventory
from ..inventory.facts.tables import meaning_key
from ..nn.base import Decisions
from ..targets.clean_doc import CleanDoc
from ..targets.overlaps import resolve_overlaps
from ..targets.target import Target


class Level(StrEnum):
    SENSE = "sense"
    MEANING = "meaning"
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
            if level != Level.SENSE:
                senses, scores = _sum_groups(_groups(inventory, senses, level), senses, scores)
            if scores[0] >= threshold:
                kept.append(
                    Choice(clean.source_ranges(target.tokens), senses[:top_k], scores[:top_k])
                )
        yield kept


def _groups(inventory: Inventory, senses: list[int], level: str) -> list[Any]:
    if level == Level.MEANING:
        return [meaning_key(inventory.keys[sense]) for sense in senses]
    return inventory.synset_supersenses[inventory.sense_synsets[senses]].tolist()


def _sum_groups(
    groups: list[Any], senses: list[int], scores: list[float]
) -> tuple[list[int], list[float]]:
    """Each group's first sense and total probability, the likeliest group first."""
    totals: dict[Any, float] = {}
    for group, score in zip(groups, scores, strict=True):
        totals[group] = totals.get(group, 0.0) + score
    order = sorted(totals, key=totals.__getitem__, reverse=True)
    firsts = [senses[groups.index(group)] for group in order]
    return firsts, [min(round(totals[group], 4), 1.0) for group in order]
