"""A word's senses, with no context."""

from functools import cache

import numpy as np

from ..annotations.fields import Scored
from ..annotations.senses import Sense
from ..annotations.store import MAX_EXTENT
from ..errors import WsdError
from ..inventory import POS_TAGS
from ..inventory.bundled import bundled_inventory
from ..inventory.facts.tables import share_of
from ..targets.finder import TargetFinder


def lookup(word: str, pos: str | None = None, *, finder: TargetFinder | None = None) -> list[Sense]:
    """The senses of every lemma that the word can be a form of, the commonest first.

    A sense's `score` is its estimated share of the word's uses. `finder` is a component's.
    """
    if pos is not None and (pos := pos.upper()) not in POS_TAGS:
        raise WsdError(f"pos is one of {', '.join(POS_TAGS)}, or None, but got {pos!r}.")
    finder = finder or _bundled_finder()
    inventory, word = finder.inventory, " ".join(word.split())[:MAX_EXTENT]
    readings = finder.index.read(word) or finder.index.read_as_two(word.lower())
    senses = [sense for entry in dict(readings) for sense in inventory.senses_of(entry)]
    facts = {sense: inventory.facts(sense) for sense in senses}
    senses = [sense for sense in senses if pos in (None, facts[sense].pos)]
    shares = np.array([share_of(facts[s].key, inventory.zipf_shares[s]) for s in senses])
    scores = (shares / shares.sum()).round(4).tolist()
    found = (
        Sense(Scored(facts[s], inventory.lexicon, score))
        for s, score in zip(senses, scores, strict=True)
    )
    return sorted(found, key=lambda sense: -sense.score)


@cache
def _bundled_finder() -> TargetFinder:
    return TargetFinder(bundled_inventory())
