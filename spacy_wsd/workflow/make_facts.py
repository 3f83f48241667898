"""Compile the side tables and the modern glossary that the package holds."""

import gzip
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from ..corpora.records import wordnet_key
from ..corpora.written import Section, read_sections
from ..files.staging import staged
from ..files.text import read_lines
from ..inventory.bundled import bundled_inventory
from ..inventory.facts.tables import SYNSET_PREFIX
from ..inventory.lexicon import DEFAULT_LEXICON, open_wordnet

_SHARES_WEIGHT = 0.8  # against the counts themselves; the best on the development sets

Rows = Iterable[Sequence[object]]


def from_written(sections: Sequence[Section]) -> dict[str, Rows]:
    senses = [(section, sense) for section in sections for sense in section.senses]
    modern = [
        (s.lemma, s.pos, sense.key, sense.definition) for s, sense in senses if sense.definition
    ]
    return {
        "meanings": _meanings(sections),
        "apart": _apart(sections),
        "shares": [(sense.key, section.share * sense.share) for section, sense in senses],
        "modern": [("lemma", "pos", "id", "definition"), *modern],
    }


def _apart(sections: Sequence[Section]) -> Rows:
    """Nouns that keep their own sense, twice or more, after a word that would spell a compound."""
    lemmas = {lemma.lower() for lemma in bundled_inventory().lemmas}
    pairs = Counter(
        (before, section.lemma)
        for section in sections
        for sense in section.senses
        for line in sense.lines
        for before in line.text[: line.marks[0][0][0]].lower().split()[-1:]
        if section.pos == "NOUN" and before + section.lemma in lemmas
    )
    return [(" ".join(pair), count) for pair, count in sorted(pairs.items()) if count > 1]


def _meanings(sections: Sequence[Section]) -> Iterator[tuple[str, str]]:
    """WordNet's senses are merged only with each other, so that their meaning has a WordNet key."""
    for section in sections:
        heads: dict[str, str] = {}
        for sense in sorted(section.senses, key=lambda sense: -sense.share):
            if not sense.definition and heads.setdefault(sense.group, sense.key) != sense.key:
                yield sense.key, heads[sense.group]


def _synsets(sections: Sequence[Section]) -> Rows:
    """Each lemma's count in WordNet is shared out anew among its senses."""
    shares = {
        s.key: section.share * s.share / 100**2 for section in sections for s in section.senses
    }
    wordnet = open_wordnet(DEFAULT_LEXICON)
    senses = {
        s.metadata()["identifier"]: (s.synset().id, sum(s.counts())) for s in wordnet.senses()
    }
    lemmas: dict[str, int] = defaultdict(lambda: 1)
    for key, (_, count) in senses.items():
        lemmas[key.partition("%")[0]] += count
    totals: dict[str, float] = defaultdict(float)
    for key, (synset, count) in senses.items():
        estimate = lemmas[key.partition("%")[0]] * shares[key] if key in shares else count
        totals[synset] += count + _SHARES_WEIGHT * (estimate - count)
    return [
        (synset.id.removeprefix(SYNSET_PREFIX), f"{synset.ili} {round(totals[synset.id], 1):g}")
        for synset in wordnet.synsets()
    ]


def _levels(path: Path) -> Rows:
    """A key that has several levels gets the lowest."""
    found = defaultdict(list)
    for line in read_lines(path):
        key, _, level = line.strip().partition("\t")
        found[wordnet_key(key)].append(level)
    return [
        (key, min(levels))
        for key, levels in sorted(found.items())
        if key in bundled_inventory().sense_ids
    ]


def _wikidata(path: Path) -> Rows:
    inventory, found = bundled_inventory(), defaultdict(list)
    for line in read_lines(path):
        _, synset, item = line.split()
        if synset in inventory.synset_ids:
            found[f"{synset} {inventory.names[inventory.synset_ids[synset]]}"].append(item)
    return [(synset, " ".join(items)) for synset, items in sorted(found.items())]


def main(
    written: Path, output: Path, levels: Path | None = None, wikidata: Path | None = None
) -> None:
    sections = list(read_sections(written))
    tables = from_written(sections) | {"synsets": _synsets(sections)}
    tables |= {"levels": _levels(levels)} if levels else {}
    tables |= {"wikidata": _wikidata(wikidata)} if wikidata else {}
    for name, rows in tables.items():
        text = "".join("\t".join(map(str, row)) + "\n" for row in rows)
        with staged(output / f"{name}.tsv.gz") as partial:
            partial.write_bytes(gzip.compress(text.encode(), mtime=0))
