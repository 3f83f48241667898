"""The inventory and its stored form."""

import gzip
import hashlib
import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

import numpy as np
import srsly
from numpy.typing import NDArray

from ..errors import WsdError
from .gloss import Gloss

FORMAT = 2
POS_TAGS = ("NOUN", "VERB", "ADJ", "ADV")

Ints = NDArray[np.int32]


_loaded: "WeakValueDictionary[bytes, Inventory]" = WeakValueDictionary()


def is_sense_key(key: str) -> bool:
    return "%" in key


class SenseFacts(NamedTuple):
    """What is known of a sense without the lexicon. Docs store these, in this order."""

    key: str
    lemma: str
    pos: str
    synset: str
    name: str
    supersense: str
    synonyms: tuple[str, ...]
    hypernyms: tuple[str, ...]
    wn_id: str
    gloss: Sequence[Any] | None = None  # a glossary's, as the first fields of a Gloss


@dataclass(frozen=True, eq=False, repr=False)
class Inventory:
    """The senses of one lexicon, as parallel columns.

    An *entry* is a lemma, in any letter case, with one part of speech. Its senses are
    numbered consecutively, in the lexicon's order. A `*_starts` column has one more row
    than its subject: row `i` owns the positions from `starts[i]` to `starts[i + 1]`.
    These integers mean nothing outside the inventory, so Docs and files hold sense keys.
    """

    lexicon: str
    language: str
    supersenses: list[str]
    # One row per entry.
    entry_starts: Ints
    entry_pos: Ints
    # One row per irregular form, such as "geese".
    forms: list[str]
    form_entries: Ints
    # One row per sense.
    keys: list[str]
    lemmas: list[str]
    sense_synsets: Ints
    # One row per synset.
    wn_ids: list[str]
    offsets: list[str]
    names: list[str]
    synset_supersenses: Ints
    member_starts: Ints
    members: Ints
    hypernym_starts: Ints
    hypernyms: Ints
    # One row per sense, where the order of senses is no frequency order. Ties are allowed.
    tiers: Ints | None = None
    # One row for each of the last synsets, which come from glossaries.
    glosses: Sequence[Gloss] = ()

    @property
    def n_synsets(self) -> int:
        return len(self.names)

    @property
    def n_lexicon_synsets(self) -> int:
        return self.n_synsets - len(self.glosses)

    @cached_property
    def fingerprint(self) -> str:
        """A digest of the numbering, which a model's weights depend on."""
        digest = hashlib.sha256("\n".join([self.lexicon, *self.supersenses, *self.keys]).encode())
        for column in (self.entry_starts, self.sense_synsets, self.synset_supersenses):
            digest.update(column.astype("<i4").tobytes())
        return digest.hexdigest()[:16]

    @cached_property
    def sense_entries(self) -> Ints:
        entries = np.arange(len(self.entry_pos), dtype=np.int32)
        return np.repeat(entries, np.diff(self.entry_starts))

    @cached_property
    def sense_ranks(self) -> Ints:
        """Each sense's place in its entry, from 0."""
        return np.arange(len(self.keys), dtype=np.int32) - self.entry_starts[self.sense_entries]

    @cached_property
    def sense_tiers(self) -> Ints:
        """What a model takes for each sense's frequency rank."""
        return self.sense_ranks if self.tiers is None else self.tiers

    @cached_property
    def zipf_shares(self) -> NDArray[np.float64]:
        """Each sense's share of its entry, if the nth sense is 1/n as frequent as the first."""
        weights = 1 / (1 + self.sense_tiers)
        return weights / np.bincount(self.sense_entries, weights)[self.sense_entries]

    @cached_property
    def sense_ids(self) -> dict[str, int]:
        """The number of each sense key."""
        return {key: sense for sense, key in enumerate(self.keys)}

    @cached_property
    def synset_ids(self) -> dict[str, int]:
        """The number of each synset, by its name and by its offset."""
        return {
            name: i for names in (self.offsets, self.current_names) for i, name in enumerate(names)
        }

    @cached_property
    def satellite_names(self) -> dict[tuple[str, str], str]:
        """New names by offset and stored name.

        Lexicons number a satellite among all its lemma's adjective senses, and NLTK among the
        satellites alone.
        """
        if self.tiers is not None:  # its senses are reordered, so WordNet 3.0 must tell
            from .bundled import bundled_inventory

            return bundled_inventory().satellite_names
        (senses,) = (self.entry_pos[self.sense_entries] == POS_TAGS.index("ADJ")).nonzero()
        counts: Counter[str] = Counter()
        found = {}
        for sense, synset in zip(senses.tolist(), self.sense_synsets[senses].tolist(), strict=True):
            if ".s." in (name := self.names[synset]):
                counts[lemma := self.lemmas[sense].lower().replace(" ", "_")] += 1
                if name.startswith(f"{lemma}.s."):
                    found[self.offsets[synset], name] = f"{lemma}.s.{counts[lemma]:02}"
        return found

    @cached_property
    def current_names(self) -> list[str]:
        renamed = self.satellite_names
        return [renamed.get(pair, pair[1]) for pair in zip(self.offsets, self.names, strict=True)]

    def senses_of(self, entry: int) -> range:
        return range(self.entry_starts[entry], self.entry_starts[entry + 1])

    def members_of(self, synset: int) -> list[int]:
        return self.members[self.member_starts[synset] : self.member_starts[synset + 1]].tolist()

    def hypernyms_of(self, synset: int) -> list[int]:
        start, end = self.hypernym_starts[synset : synset + 2]
        return self.hypernyms[start:end].tolist()

    def facts(self, sense: int) -> SenseFacts:
        """Built once, so that all the Docs in memory share one copy."""
        if sense not in self._facts:
            self._facts[sense] = self._gather_facts(sense)
        return self._facts[sense]

    @cached_property
    def _facts(self) -> dict[int, SenseFacts]:
        return {}

    def _gather_facts(self, sense: int) -> SenseFacts:
        synset = int(self.sense_synsets[sense])
        own = synset - self.n_lexicon_synsets
        gloss = self.glosses[own] if own >= 0 else None
        return SenseFacts(
            key=self.keys[sense],
            lemma=self.lemmas[sense],
            pos=POS_TAGS[self.entry_pos[self.sense_entries[sense]]],
            synset=self.offsets[synset],
            name=self.current_names[synset] if ".s." in self.names[synset] else self.names[synset],
            supersense=self.supersenses[self.synset_supersenses[synset]],
            synonyms=tuple(self.lemmas[i] for i in self.members_of(synset) if i != sense),
            hypernyms=tuple(self.names[i] for i in self.hypernyms_of(synset)),
            wn_id=self.wn_ids[synset],
            gloss=gloss and gloss[:3],
        )

    def to_bytes(self) -> bytes:
        return self._bytes

    @cached_property
    def _bytes(self) -> bytes:
        columns = {field.name: getattr(self, field.name) for field in fields(self)}
        columns["glosses"] = [gloss[:3] for gloss in self.glosses]
        packed = srsly.msgpack_dumps({"format": FORMAT, **columns})
        return gzip.compress(packed, compresslevel=6, mtime=0)

    @classmethod
    def from_bytes(cls, data: bytes, *, source: str = "The inventory") -> "Inventory":
        """Components that load the same bytes share one copy."""
        digest = hashlib.sha256(data).digest()
        if (loaded := _loaded.get(digest)) is not None:
            return loaded
        try:
            columns = srsly.msgpack_loads(gzip.decompress(data))
        except (EOFError, OSError, ValueError, zlib.error) as error:
            raise WsdError(f"{source} is truncated or damaged. Copy or build it again.") from error
        version = columns.pop("format")
        if version > FORMAT:
            raise WsdError(f"{source} has format {version}, not {FORMAT}. Upgrade spacy-wsd.")
        rows = columns.pop("glosses", ())
        loaded = cls(**columns, glosses=[Gloss(a, b, tuple(examples)) for a, b, examples in rows])
        vars(loaded)["_bytes"] = data
        return _loaded.setdefault(digest, loaded)

    @classmethod
    def from_disk(cls, path: Path) -> "Inventory":
        if not path.is_file():
            raise WsdError(f"No inventory at {path}. Make one with `spacy-wsd wordnet compile`.")
        return cls.from_bytes(path.read_bytes(), source=f"The inventory {path}")
