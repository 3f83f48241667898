"""An inventory as rows, which are easier to change than its columns."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np

from .gloss import Gloss
from .table import Ints, Inventory

Entry = tuple[str, int]  # a lower-case lemma, and its part of speech's place in POS_TAGS
UNKNOWN = -1


class SenseRow(NamedTuple):
    key: str
    lemma: str
    pos: int
    synset: int
    tier: int = 0

    @property
    def entry(self) -> Entry:
        return self.lemma.lower(), self.pos


class SynsetRow(NamedTuple):
    wn_id: str
    offset: str
    name: str
    supersense: str
    hypernyms: Sequence[int] = ()
    members: Sequence[str] = ()  # sense keys


@dataclass
class Rows:
    lexicon: str
    language: str
    senses: list[SenseRow]  # those of an entry are in its order
    synsets: list[SynsetRow]
    forms: list[tuple[str, Entry]]
    glosses: list[Gloss] = field(default_factory=list)

    @classmethod
    def of(cls, inventory: Inventory) -> "Rows":
        pos = inventory.entry_pos[inventory.sense_entries]
        numbers = (
            column.tolist() for column in (pos, inventory.sense_synsets, inventory.sense_tiers)
        )
        senses = list(map(SenseRow, inventory.keys, inventory.lemmas, *numbers))
        synsets = [
            SynsetRow(
                inventory.wn_ids[i],
                inventory.offsets[i],
                inventory.names[i],
                inventory.supersenses[supersense],
                inventory.hypernyms_of(i),
                [inventory.keys[sense] for sense in inventory.members_of(i)],
            )
            for i, supersense in enumerate(inventory.synset_supersenses.tolist())
        ]
        firsts = inventory.entry_starts[inventory.form_entries].tolist()
        forms = [(form, senses[i].entry) for form, i in zip(inventory.forms, firsts, strict=True)]
        glosses = list(inventory.glosses)
        return cls(inventory.lexicon, inventory.language, senses, synsets, forms, glosses)

    def compile(self, supersenses: list[str] | None = None) -> Inventory:
        """A supersense outside `supersenses` becomes `UNKNOWN`, for the caller to fill in."""
        by_entry = defaultdict(list)
        for sense in self.senses:
            by_entry[sense.entry].append(sense)
        entries = {entry: i for i, entry in enumerate(sorted(by_entry))}
        senses = [sense for entry in entries for sense in by_entry[entry]]
        numbers = {sense.key: i for i, sense in enumerate(senses)}
        supersenses = supersenses or sorted({synset.supersense for synset in self.synsets})
        places = {name: i for i, name in enumerate(supersenses)}
        members = [[numbers[k] for k in synset.members if k in numbers] for synset in self.synsets]
        hypernyms = [synset.hypernyms for synset in self.synsets]
        forms = sorted({(entries[entry], form) for form, entry in self.forms if entry in entries})
        is_ranked = all(s.tier == i for row in by_entry.values() for i, s in enumerate(row))
        return Inventory(
            lexicon=self.lexicon,
            language=self.language,
            supersenses=supersenses,
            entry_starts=_starts([by_entry[entry] for entry in entries]),
            entry_pos=_ints(pos for _, pos in entries),
            forms=[form for _, form in forms],
            form_entries=_ints(entry for entry, _ in forms),
            keys=[sense.key for sense in senses],
            lemmas=[sense.lemma for sense in senses],
            sense_synsets=_ints(sense.synset for sense in senses),
            wn_ids=[synset.wn_id for synset in self.synsets],
            offsets=[synset.offset for synset in self.synsets],
            names=[synset.name for synset in self.synsets],
            synset_supersenses=_ints(places.get(s.supersense, UNKNOWN) for s in self.synsets),
            member_starts=_starts(members),
            members=_ints(chain.from_iterable(members)),
            hypernym_starts=_starts(hypernyms),
            hypernyms=_ints(chain.from_iterable(hypernyms)),
            tiers=None if is_ranked else _ints(sense.tier for sense in senses),
            glosses=self.glosses,
        )


def _ints(values: Iterable[int]) -> Ints:
    return np.fromiter(values, dtype=np.int32)


def _starts(rows: Sequence[Sequence[object]]) -> Ints:
    return _ints(accumulate(map(len, rows), initial=0))
