"""Compiling an inventory from a `wn` lexicon."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import accumulate, chain
from typing import TYPE_CHECKING

import numpy as np
from tqdm import tqdm

from .lexicon import open_wordnet
from .table import Ints, Inventory

if TYPE_CHECKING:
    import wn

# Positions in POS_TAGS. Satellites ("s") are adjectives.
_POS = {"n": 0, "v": 1, "a": 2, "s": 2, "r": 3}
_OFFSET = re.compile(r"(\d{8})-([nvasr])$")


def compile_inventory(lexicon: str) -> Inventory:
    """Read every noun, verb, adjective and adverb sense of an installed lexicon."""
    wordnet = open_wordnet(lexicon)
    entries: dict[tuple[str, int], dict[str, wn.Word]] = defaultdict(dict)
    for word in wordnet.words():
        if word.pos in _POS:
            entries[word.lemma().lower(), _POS[word.pos]][word.id] = word
    synsets = sorted((s for s in wordnet.synsets() if s.pos in _POS), key=lambda s: s.id)
    synset_ids = {synset.id: i for i, synset in enumerate(synsets)}

    sense_ids: dict[str, int] = {}  # by wn's id
    key_ids: dict[str, int] = {}
    lemmas: list[str] = []
    sense_synsets: list[int] = []
    entry_starts = [0]
    entry_pos: list[int] = []
    forms: list[tuple[str, int]] = []
    for (_, pos), words in tqdm(sorted(entries.items()), desc="Reading words", disable=None):
        for sense, lemma in _ordered_senses(wordnet, words):
            key = sense.metadata().get("identifier") or sense.id
            # Spellings that differ only in case, in one synset, share a key.
            sense_ids[sense.id] = key_ids.setdefault(key, len(key_ids))
            if len(key_ids) > len(lemmas):
                lemmas.append(lemma)
                sense_synsets.append(synset_ids[sense.synset().id])
        if len(lemmas) > entry_starts[-1]:
            irregular = {form for word in words.values() for form in word.forms()[1:]}
            forms.extend((form, len(entry_pos)) for form in sorted(irregular))
            entry_starts.append(len(lemmas))
            entry_pos.append(pos)

    names, lexfiles, members, hypernyms = [], [], [], []
    for synset in tqdm(synsets, desc="Reading synsets", disable=None):
        names.append(synset.metadata().get("identifier") or synset.id)
        lexfiles.append(synset.lexfile() or "")
        members.append(list(dict.fromkeys(sense_ids[sense.id] for sense in synset.senses())))
        hypernyms.append([synset_ids[s.id] for s in synset.hypernyms() if s.id in synset_ids])
    supersenses = sorted(set(lexfiles))

    (source,) = wordnet.lexicons()
    return Inventory(
        lexicon=source.specifier(),
        language=source.language,
        supersenses=supersenses,
        entry_starts=_ints(entry_starts),
        entry_pos=_ints(entry_pos),
        forms=[form for form, _ in forms],
        form_entries=_ints(entry for _, entry in forms),
        keys=list(key_ids),
        lemmas=lemmas,
        sense_synsets=_ints(sense_synsets),
        wn_ids=list(synset_ids),
        offsets=[_offset(wn_id) for wn_id in synset_ids],
        names=names,
        synset_supersenses=_ints(map(supersenses.index, lexfiles)),
        member_starts=_starts(members),
        members=_ints(chain.from_iterable(members)),
        hypernym_starts=_starts(hypernyms),
        hypernyms=_ints(chain.from_iterable(hypernyms)),
    )


def _ordered_senses(
    wordnet: "wn.Wordnet", words: dict[str, "wn.Word"]
) -> list[tuple["wn.Sense", str]]:
    """An entry's senses in WordNet's order, each with its spelling.

    wn keeps "Acre" and "acre" apart. Only a search by form interleaves their senses by
    rank, and that search also returns the senses of other lemmas.
    """
    senses = [(sense, word.lemma()) for word in words.values() for sense in word.senses()]
    if len(words) > 1:
        ranked = [sense.id for sense in wordnet.senses(senses[0][1].lower())] if senses else []
        ranks = {sense_id: rank for rank, sense_id in enumerate(ranked)}
        senses.sort(key=lambda pair: ranks.get(pair[0].id, len(ranks)))
    return senses


def _offset(wn_id: str) -> str:
    match = _OFFSET.search(wn_id)
    return f"{match[1]}-{match[2].replace('s', 'a')}" if match else wn_id


def _ints(values: Iterable[int]) -> Ints:
    return np.fromiter(values, dtype=np.int32)


def _starts(rows: Sequence[Sequence[int]]) -> Ints:
    return _ints(accumulate(map(len, rows), initial=0))
