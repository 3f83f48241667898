"""Compiling an inventory from a `wn` lexicon."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from math import log2
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ..files.messages import progress
from .facts.tables import synset_links
from .lexicon import DEFAULT_LEXICON, open_wordnet
from .rows import Entry, Rows, SenseRow, SynsetRow
from .table import Inventory

if TYPE_CHECKING:
    import wn

# Positions in POS_TAGS. Satellites ("s") are adjectives.
_POS = {"n": 0, "v": 1, "a": 2, "s": 2, "r": 3}
_OFFSET = re.compile(r"(\d{8})-([nvasr])$")


def compile_inventory(lexicon: str, *, by_counts: bool = False) -> Inventory:
    """With `by_counts`, senses are ranked as those of a lexicon without an order would be."""
    rows = read_rows(lexicon)
    if by_counts:
        links = read_links(lexicon, [synset.wn_id for synset in rows.synsets])
        rows.senses = with_tiers(rows.senses, [count for _, count in links])
    return rows.compile()


def read_rows(lexicon: str) -> Rows:
    """Read every noun, verb, adjective and adverb sense of an installed lexicon."""
    wordnet = open_wordnet(lexicon)
    (source,) = wordnet.lexicons()
    entries: dict[Entry, dict[str, wn.Word]] = defaultdict(dict)
    for word in wordnet.words():
        if word.pos in _POS:
            entries[word.lemma().lower(), _POS[word.pos]][word.id] = word
    synsets = sorted((s for s in wordnet.synsets() if s.pos in _POS), key=lambda s: s.id)
    numbers = {synset.id: i for i, synset in enumerate(synsets)}

    rows = Rows(source.specifier(), source.language, [], [], [])
    key_of = _key_getter(rows.lexicon)
    keys: dict[str, str] = {}  # by wn's id
    taken: set[str] = set()
    for entry, words in progress(sorted(entries.items()), "Reading words"):
        first = len(rows.senses)
        for sense, lemma in _ordered_senses(wordnet, words):
            key = keys[sense.id] = key_of(sense) or sense.id
            # Spellings that differ only in case, in one synset, share a key.
            if key not in taken and (synset := numbers.get(sense.synset().id)) is not None:
                taken.add(key)
                rows.senses.append(SenseRow(key, lemma, entry[1], synset, len(rows.senses) - first))
        rows.forms += [(form, entry) for word in words.values() for form in word.forms()[1:]]
    rows.synsets = [
        SynsetRow(
            synset.id,
            _offset(synset.id),
            synset.metadata().get("identifier") or synset.id,
            synset.lexfile() or "",
            [numbers[other.id] for other in synset.hypernyms() if other.id in numbers],
            list(dict.fromkeys(keys[sense.id] for sense in synset.senses() if sense.id in keys)),
        )
        for synset in progress(synsets, "Reading synsets")
    ]
    return rows


def read_links(lexicon: str, wn_ids: Sequence[str]) -> list[tuple[str, float]]:
    """Each synset's ILI id, and how often the lexicon's corpus has it, under any lemma."""
    if lexicon == DEFAULT_LEXICON:  # which need not be installed
        return synset_links(wn_ids)
    synsets = {synset.id: synset for synset in open_wordnet(lexicon).synsets()}
    return [
        (synsets[wn_id].ili or "", sum(sum(sense.counts()) for sense in synsets[wn_id].senses()))
        for wn_id in progress(wn_ids, "Reading counts")
    ]


def with_tiers(senses: Sequence[SenseRow], counts: Sequence[float]) -> list[SenseRow]:
    """Order senses by their synsets' counts. Each tier is half as frequent as the one before."""
    ordered = sorted(senses, key=lambda sense: -counts[sense.synset])
    highest: dict[Entry, float] = {}
    tiered = []
    for sense in ordered:
        count = counts[sense.synset] + 1
        tiered.append(
            sense._replace(tier=round(log2(highest.setdefault(sense.entry, count) / count)))
        )
    return tiered


def tiered_by_counts(inventory: Inventory) -> Inventory:
    """The same senses in the same order, with the tiers that `with_tiers` gives them."""
    counts = [count for _, count in read_links(inventory.lexicon, inventory.wn_ids)]
    tiers = {sense.key: sense.tier for sense in with_tiers(Rows.of(inventory).senses, counts)}
    return replace(inventory, tiers=np.array([tiers[key] for key in inventory.keys], np.int32))


def _key_getter(lexicon: str) -> Callable[["wn.Sense"], str | None]:
    from wn.compat import sensekey

    if lexicon in sensekey.SENSE_ID_LEXICONS:  # Open English WordNet spells keys into its ids
        from_id = sensekey.sense_key_getter(lexicon)
        return lambda sense: sense.metadata().get("identifier") or from_id(sense)
    return lambda sense: sense.metadata().get("identifier")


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


def configure_lexicon_inventory(lexicon: str, by_counts: bool = False) -> Callable[[], Inventory]:
    """`spacy-wsd.LexiconInventory.v1`: an installed `wn` lexicon, compiled on the spot."""
    return partial(compile_inventory, lexicon, by_counts=by_counts)


def configure_inventory_file(path: Path) -> Callable[[], Inventory]:
    """`spacy-wsd.InventoryFile.v1`: what `spacy-wsd wordnet compile` wrote."""
    return partial(Inventory.from_disk, Path(path))
