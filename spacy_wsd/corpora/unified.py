"""The XML format of Raganato, Camacho-Collados and Navigli's (2017) evaluation framework."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from ..errors import WsdError
from ..inventory import POS_TAGS
from .detokenize import TextBuilder, without_underscores
from .keys import read_keys
from .records import Instance, Record, Senseless
from .tags import FROM_UNIFIED, FUNCTION_TAGS
from .xml import read_documents

_ENDING = re.compile(r"(\.data)?\.xml(\.gz)?$", re.IGNORECASE)


def read_unified(path: Path) -> Iterator[Record]:
    """Yield one record per `<text>`, without gold."""
    seen: set[str] = set()
    for document, sentences in read_documents(path, "text"):
        builder = TextBuilder()
        instances, senseless, tags = [], [], []
        for sentence in sentences:
            builder.start_sentence()
            for word in sentence:
                start, end = builder.add(without_underscores(word.text or ""))
                name, lemma, pos = word.get("id"), word.get("lemma"), word.get("pos")
                if tag := FROM_UNIFIED.get(pos or ""):
                    tags.append(((start, end), tag))
                if word.tag == "instance":
                    if not name or name in seen or start == end or pos not in (*POS_TAGS, None):
                        raise WsdError(
                            f"{path}, instance {name!r} of sentence {sentence.get('id')!r}: "
                            f"an instance needs its own id, a word, and a pos among "
                            f"{', '.join(POS_TAGS)}."
                        )
                    seen.add(name)
                    instances.append(Instance(name, ((start, end),), (), lemma, pos))
                elif tag in FUNCTION_TAGS and start < end:
                    senseless.append(Senseless(start, end, "function"))
        starts = builder.sentence_starts
        yield Record(builder.text, instances, senseless, starts, document, tags)
    if not seen:
        raise WsdError(f"{path} has no <instance> in a <text>. Expected the unified XML format.")


def read_unified_gold(path: Path, gold_path: Path | None = None) -> Iterator[Record]:
    """Yield the records with their keys, by default from `X.gold.key.txt` beside `X.data.xml`."""
    gold_path = gold_path or path.with_name(_ENDING.sub(".gold.key.txt", path.name))
    if not gold_path.is_file():
        raise WsdError(f"No gold keys for {path}: {gold_path} is missing. Name them with --gold.")
    gold = read_keys(gold_path)
    missing = []
    for record in read_unified(path):
        missing += [item.id for item in record.instances if item.id not in gold]
        instances = [replace(item, keys=gold.pop(item.id, ())) for item in record.instances]
        yield replace(record, instances=instances)
    if missing or gold:
        raise WsdError(
            f"{path} and {gold_path} don't match: {len(missing)} instances have no key and "
            f"{len(gold)} keys have no instance (such as {[*missing, *gold][0]}). "
            "One file is truncated, or they belong to different corpora."
        )
