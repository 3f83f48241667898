"""Facts of WordNet 3.0's senses that come with the package, each read on first use."""

from collections.abc import Sequence
from functools import cache

from ...files.text import read_lines
from ..bundled import FOLDER

SYNSET_PREFIX = "omw-en-"


@cache
def _table(name: str) -> dict[str, str]:
    """Each line has an id, a tab, and what is known of it."""
    return dict(line.rstrip("\n").split("\t") for line in read_lines(FOLDER / f"{name}.tsv.gz"))


def meaning_key(key: str) -> str:
    return _table("meanings").get(key, key)


def share_of(key: str, default: float) -> float:
    """Its estimated share of its lemma's uses."""
    return (int(found) + 1) / 10_000 if (found := _table("shares").get(key)) else default


def cefr(key: str) -> str | None:
    return _table("levels").get(key)


def wikidata(synset: str, name: str) -> list[str]:
    """Other versions of WordNet reuse offsets, so the name must agree too."""
    return _table("wikidata").get(f"{synset} {name}", "").split()


def synset_links(wn_ids: Sequence[str]) -> list[tuple[str, float]]:
    """The ILI id of each of the bundled lexicon's synsets, and its estimated count in SemCor."""
    rows = (_table("synsets")[wn_id.removeprefix(SYNSET_PREFIX)].split() for wn_id in wn_ids)
    return [(ili, float(count)) for ili, count in rows]


def ili_of(synset: str) -> str:
    """`synset` ends in -a for a satellite too."""
    table = _table("synsets")
    return (table.get(synset) or table[synset.replace("-a", "-s")]).split()[0]


def stands_apart(first: str, second: str) -> bool:
    """Whether the written corpus has these as two words, though WordNet has them as one."""
    return f"{first} {second}" in _table("apart")
