"""The XML format of UFSAC (Vial, Lecouteux and Schwab 2018), with its WordNet 3.0 keys."""

from collections.abc import Iterator
from pathlib import Path

from ..files.xml import read_documents
from .detokenize import TextBuilder, without_underscores
from .records import Instance, Record, Senseless, wordnet_key
from .tags import FROM_PENN, FUNCTION_TAGS


def read_ufsac(path: Path) -> Iterator[Record]:
    n_words = 0
    for name, _, sentences in read_documents(path, "document"):
        builder = TextBuilder()
        instances, senseless, tags = [], [], []
        for sentence in sentences:
            builder.start_sentence()
            for word in sentence.iter("word"):
                n_words += 1
                start, end = builder.add(without_underscores(word.get("surface_form", "")))
                if start == end:
                    continue
                if tag := FROM_PENN.get(word.get("pos", "")):
                    tags.append(((start, end), tag))
                if keys := tuple(filter(None, word.get("wn30_key", "").lower().split(";"))):
                    keys = tuple(map(wordnet_key, keys))
                    item_id = word.get("id") or f"w{n_words}"
                    instances.append(Instance.from_keys(item_id, ((start, end),), keys))
                elif tag in FUNCTION_TAGS:
                    senseless.append(Senseless(start, end, "function"))
        yield Record(builder.text, instances, senseless, builder.sentence_starts, name, tags)
