"""What every corpus reader yields: a text with annotations at character offsets."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Literal

from ..annotations.wanted import Range

Kind = Literal["function", "auxiliary", "name", "phrase", "other"]

_KEY_POS = {"1": "NOUN", "2": "VERB", "3": "ADJ", "4": "ADV", "5": "ADJ"}
_SATELLITE = re.compile(r"%3(:\d\d:\d\d:[^:]+:\d\d)$")  # only satellites have a head word


def wordnet_key(key: str) -> str:
    """Some corpora write a satellite adjective's type as 3, where WordNet has 5."""
    return _SATELLITE.sub(r"%5\1", key)


@dataclass(frozen=True)
class Instance:
    """A word or phrase to disambiguate. Any of its keys is right; a test file has none."""

    id: str
    ranges: tuple[Range, ...]
    keys: tuple[str, ...] = ()
    lemma: str | None = None
    pos: str | None = None

    @classmethod
    def from_keys(cls, id: str, ranges: tuple[Range, ...], keys: tuple[str, ...]) -> "Instance":
        """Take the lemma and part of speech from the first key, if it is WordNet's kind."""
        lemma, _, rest = keys[0].partition("%")
        pos = _KEY_POS.get(rest[:1])
        return cls(id, ranges, keys, lemma if pos else None, pos)


@dataclass(frozen=True)
class Senseless:
    """A stretch that is known to have no sense. The words of a "phrase" have none together."""

    start: int
    end: int
    kind: Kind


@dataclass(frozen=True)
class Record:
    """One document. Words in neither `instances` nor `senseless` are unannotated."""

    text: str
    instances: list[Instance] = field(default_factory=list)
    senseless: list[Senseless] = field(default_factory=list)
    sentence_starts: list[int] = field(default_factory=list)
    id: str = ""
    tags: list[tuple[Range, str]] = field(default_factory=list)  # parts of speech, where known

    def rearranged(self, text: str, move: Callable[[int, int], list[Range]]) -> "Record":
        """The same annotations on another text; `move` gives the new place of a range."""
        return Record(
            text,
            [
                replace(item, ranges=tuple(new for old in item.ranges for new in move(*old)))
                for item in self.instances
            ],
            [
                Senseless(*new, item.kind)
                for item in self.senseless
                for new in move(item.start, item.end)
            ],
            id=self.id,
            tags=[(new, tag) for old, tag in self.tags for new in move(*old)],
        )
