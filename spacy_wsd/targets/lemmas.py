"""Matching a sequence of atoms against an inventory's lemmas, one atom at a time."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from ..inventory import Inventory
from .english import NOUN, Inflection
from .morphology import Base, morphology_of
from .target import Reading


class Prefix(NamedTuple):
    """The atoms read so far, of which at most one was inflected."""

    phrase: str = ""
    pos: int | None = None  # what that inflection demands
    inflection: Inflection = Inflection.NONE


START = (Prefix(),)


class LemmaIndex:
    def __init__(self, inventory: Inventory) -> None:
        self.morphology = morphology_of(inventory.language)
        self._pos: list[int] = inventory.entry_pos.tolist()
        self._entries: dict[str, tuple[int, ...]] = {}
        self._beginnings: set[str] = set()
        phrases = [
            self._register(inventory.lemmas[sense])
            for sense in inventory.entry_starts[:-1].tolist()
        ]
        for entry, phrase in enumerate(phrases):
            self._entries[phrase] = (*self._entries.get(phrase, ()), entry)

        irregular = list(zip(inventory.forms, inventory.form_entries.tolist(), strict=True))
        for form, lemmas in self.morphology.contractions.items():
            for lemma, pos in lemmas:
                irregular += [(form, e) for e in self.entries(lemma) if self._pos[e] == pos]
        forms = defaultdict(list)
        for form, entry in irregular:
            forms[self._register(form)].append((entry, phrases[entry]))
        self._irregular = dict(forms)
        self._bases = lru_cache(50_000)(self._find_bases)

    def entries(self, lemma: str) -> tuple[int, ...]:
        """The entries spelt like `lemma`, whatever their case, accents and joins."""
        return self._entries.get(" ".join(self.morphology.atoms(lemma)), ())

    def advance(self, prefixes: Iterable[Prefix], word: Iterable[str]) -> tuple[Prefix, ...]:
        """Read a word's atoms, and keep the prefixes that are or can become a lemma."""
        for atom in word:
            prefixes = [longer for prefix in prefixes for longer in self._extend(prefix, atom)]
        return tuple(prefixes)

    def unfinished(self, prefixes: Iterable[Prefix]) -> tuple[Prefix, ...]:
        """The prefixes that some longer lemma continues."""
        return tuple(prefix for prefix in prefixes if prefix.phrase in self._beginnings)

    def readings(self, prefixes: Iterable[Prefix]) -> tuple[Reading, ...]:
        found: list[Reading] = []
        for phrase, pos, inflection in prefixes:
            entries = self._entries.get(phrase, ())
            found += [(e, inflection) for e in entries if pos is None or pos == self._pos[e]]
            if pos is None:
                found += [(e, Inflection.IRREGULAR) for e, _ in self._irregular.get(phrase, ())]
        return tuple(found)

    def read(self, text: str) -> tuple[Reading, ...]:
        """Every reading of `text` as a whole. "over-all" is also read as "overall"."""
        word = self.morphology.atoms(text)
        found = self.readings(self.advance(START, word)) if word else ()
        if len(word) == 2 and len(text.split()) == 1 and all(map(str.isalpha, word)):
            found += self.readings(self.advance(START, ["".join(word)]))
        return found

    def has(self, phrase: str) -> bool:
        return phrase in self._entries

    def read_as_two(self, atom: str) -> tuple[Reading, ...]:
        """Nouns that the text writes solid and the lexicon does not, such as "lawnmower"."""
        cuts = (i for i in range(3, min(len(atom) - 2, 20)) if atom[:i] in self._beginnings)
        found = (r for i in cuts for r in self.readings(self.advance(START, [atom[:i], atom[i:]])))
        return tuple(reading for reading in found if self._pos[reading[0]] == NOUN)

    def _register(self, text: str) -> str:
        if text.isascii() and text.isalnum():
            return text.lower()
        parts = self.morphology.atoms(text)
        for end in range(1, len(parts)):
            self._beginnings.add(" ".join(parts[:end]))
        return " ".join(parts)

    def _extend(self, prefix: Prefix, atom: str) -> list[Prefix]:
        before = prefix.phrase + " " if prefix.phrase else ""
        steps: list[Base] = [(atom, prefix.pos, prefix.inflection)]
        for stand_in in self.morphology.placeholders.get(atom, ()) if before else ():
            steps.append((stand_in, prefix.pos, prefix.inflection))
        if prefix.pos is None:
            steps += self._bases(atom)
        return [
            Prefix(phrase, pos, how)
            for base, pos, how in steps
            if (phrase := before + base) in self._entries
            or phrase in self._beginnings
            or phrase in self._irregular
        ]

    def _find_bases(self, atom: str) -> tuple[Base, ...]:
        irregular = self._irregular.get(atom, ())
        return (
            *self.morphology.bases(atom),
            *((base, self._pos[entry], Inflection.IRREGULAR) for entry, base in irregular),
        )
