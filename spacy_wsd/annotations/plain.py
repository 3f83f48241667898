"""Annotations as plain data, and their stored form."""

import zlib
from collections.abc import Sequence
from typing import Any, NamedTuple

import srsly

from ..inventory import SenseFacts
from ..inventory.bundled import bundled_inventory
from ..inventory.kinds import current_facts
from ..inventory.lexicon import DEFAULT_LEXICON
from .fields import Scored
from .senses import Sense

USER = ""  # the owner of what a user has set
_SCORE_UNIT = 10_000


class PlainAnnotation(NamedTuple):
    """With no senses, it marks words that the user wants left without one."""

    ranges: tuple[tuple[int, int], ...]
    lexicon: str
    senses: Sequence[SenseFacts]  # the chosen one first
    scores: Sequence[float]
    owner: str | None = None  # a component's name, if it is known

    @property
    def best(self) -> Sense:
        return Sense(Scored(self.senses[0], self.lexicon, self.scores[0]))

    def text_in(self, text: str) -> str:
        return " ".join([text[start:end] for start, end in self.ranges])

    def shifted(self, shift: int) -> "PlainAnnotation":
        return self._replace(ranges=tuple([(a + shift, b + shift) for a, b in self.ranges]))


class TaggedText(NamedTuple):
    text: str
    annotations: list[PlainAnnotation]  # in text order

    def to_bytes(self) -> bytes:
        """Every release has WordNet 3.0's facts, so those senses need only their keys."""
        rows = [
            (
                ranges,
                lexicon,
                [s.key if lexicon == DEFAULT_LEXICON and not s.gloss else s for s in senses],
                [round(score * _SCORE_UNIT) for score in scores],
                owner,
            )
            for ranges, lexicon, senses, scores, owner in self.annotations
        ]
        return zlib.compress(srsly.msgpack_dumps((self.text, rows)), 1)

    @classmethod
    def from_bytes(cls, data: bytes) -> "TaggedText":
        text, rows = srsly.msgpack_loads(zlib.decompress(data), use_list=False)
        annotations = [
            PlainAnnotation(
                ranges, lexicon, [*map(_facts, senses)], [s / _SCORE_UNIT for s in scores], owner
            )
            for ranges, lexicon, senses, scores, owner in rows
        ]
        return cls(text, annotations)


def from_format_2(offset: int, stored: Sequence[Any]) -> PlainAnnotation:
    """Formats 1 and 2 had an entry for each annotation, at its first token."""
    _, lexicon, ranges, senses, scores = stored
    facts = [current_facts(SenseFacts(*fields)) for fields in senses]
    return PlainAnnotation(ranges, lexicon, facts, scores).shifted(offset)


def _facts(stored: Any) -> SenseFacts:
    if not isinstance(stored, str):
        return SenseFacts(*stored)
    inventory = bundled_inventory()
    return inventory.facts(inventory.sense_ids[stored])
