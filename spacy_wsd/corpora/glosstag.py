"""The Princeton WordNet Gloss Corpus: WordNet's definitions, with their words tagged."""

from collections.abc import Iterator
from typing import IO
from xml.etree.ElementTree import Element

from ..files.xml import read_elements
from .detokenize import TextBuilder
from .records import Instance, Record, wordnet_key


def read_tagged_definitions(file: IO[bytes], name: str) -> Iterator[Record]:
    """Yield each definition of a `merged` file in which annotators tagged a word.

    A program's tags are left out, and so are phrases, whose words need not be their lemma's.
    """
    for _, definition in read_elements(file, name, "def"):
        builder, instances = TextBuilder(), []
        for word in definition.iter():
            if word.tag not in ("wf", "cf"):
                continue
            place = builder.add("".join(word.itertext()))
            if keys := _manual_keys(word):
                instances.append(Instance.from_keys(word.get("id", ""), (place,), keys))
        if instances:
            yield Record(builder.text, instances, id=definition.get("id", ""))


def _manual_keys(word: Element) -> tuple[str, ...]:
    if (word.tag, word.get("tag")) != ("wf", "man"):
        return ()
    keys = (tag.get("sk", "") for tag in word.iter("id"))
    return tuple(wordnet_key(key) for key in keys if not key.startswith("purposefully_ignored"))
