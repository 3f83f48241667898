"""What `doc._.senses` returns."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from spacy.tokens import Token

from ..errors import WsdError
from ..inventory.bundled import bundled_inventory
from ..inventory.facts.translations import translate
from ..inventory.kinds import name_of
from ..inventory.table import is_sense_key
from .fields import FIELDS, Scored, Shown, values_in


@dataclass(frozen=True, eq=False, repr=False)
class Sense:
    """One sense of a word, with its probability. `fields.FIELDS` lists its attributes."""

    scored: Scored

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...

    @property
    def label(self) -> str:
        """What a key file holds: the sense key, or in a lexicon without them, the synset."""
        return self.key if is_sense_key(self.key) else self.synset

    @property
    def is_from_glossary(self) -> bool:
        return self.scored.facts.gloss is not None

    def is_a(self, synset: str) -> bool:
        """Whether it is that synset or lies under it, as in `is_a("animal.n.01")`."""
        return (synset if self.is_from_glossary else name_of(self.lexicon, synset)) in self.kinds

    def translations(self, language: str) -> list[str]:
        """The lemmas of its synset in the installed wordnets of a language, such as "it"."""
        known = bundled_inventory().synset_ids
        is_wordnet_3 = self.synset in known and known[self.synset] == known.get(self.name)
        return translate(language, self.synset if is_wordnet_3 else "", lambda: self.ili)

    def similarity(self, other: "Sense") -> float:
        """The cosine of their vectors."""
        if not isinstance(other, Sense):
            raise WsdError(
                f"A sense compares only with another sense, not with {type(other).__name__}."
            )
        return float(np.clip(self.vector @ other.vector, -1, 1))

    def to_dict(self) -> dict[str, Any]:
        return values_in(Shown.JSON, self.scored)

    def _identity(self) -> tuple[Any, ...]:
        return self.key, self.lexicon, self.score

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sense) and self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())

    def __repr__(self) -> str:
        return f"Sense({self.key}, {self.name}, {self.score:.2f})"


def _read(source: Callable[[Scored], Any], sense: Sense) -> Any:
    return source(sense.scored)


for _field in FIELDS:
    setattr(Sense, _field.name, property(partial(_read, _field.source)))


@dataclass(frozen=True, eq=False, repr=False)
class Annotation(Sense):
    """The sense chosen for a word or phrase of a Doc."""

    tokens: tuple[Token, ...]
    text: str
    ranges: tuple[tuple[int, int], ...]
    alternatives: list[Sense]

    def to_dict(self) -> dict[str, Any]:
        """Plain JSON data, as in the JSONL files."""
        return {
            "ranges": [list(pair) for pair in self.ranges],
            "text": self.text,
            **super().to_dict(),
            "alternatives": [values_in(Shown.ALTERNATIVES, s.scored) for s in self.alternatives],
        }

    def _identity(self) -> tuple[Any, ...]:
        return *super()._identity(), self.ranges, self.tokens

    def __repr__(self) -> str:
        return f"Annotation({self.text!r}, {self.key}, {self.name}, {self.score:.2f})"
