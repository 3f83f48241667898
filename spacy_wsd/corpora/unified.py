"""The XML format of Raganato, Camacho-Collados and Navigli's (2017) evaluation framework."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from ..errors import WsdError
from ..files.scratch import Scratch, scratch
from ..files.xml import read_documents
from ..inventory import POS_TAGS
from .detokenize import TextBuilder, without_underscores
from .keys import read_key_lines
from .records import Instance, Record, Senseless
from .tags import FROM_UNIFIED, FUNCTION_TAGS

_ENDING = re.compile(r"(\.data)?\.xml(\.gz)?$", re.IGNORECASE)


def read_unified(path: Path) -> Iterator[Record]:
    """Yield one record per `<text>`, without gold."""
    with scratch() as seen:
        yield from _read_texts(path, seen)
        if not seen:
            raise WsdError(
                f"{path} has no <instance> in a <text>. Expected the unified XML format."
            )


def _read_texts(path: Path, seen: Scratch) -> Iterator[Record]:
    for document, language, sentences in read_documents(path, "text"):
        builder = TextBuilder(language)
        instances, senseless, tags = [], [], []
        for sentence in sentences:
            builder.start_sentence()
            for word in sentence:
                start, end = builder.add(without_underscores(word.text or ""))
                name, lemma, pos = word.get("id"), word.get("lemma"), word.get("pos")
                if tag := FROM_UNIFIED.get(pos or ""):
                    tags.append(((start, end), tag))
                if word.tag == "instance":
                    if not (name and seen.add(name) and start < end and pos in (*POS_TAGS, None)):
                        raise WsdError(
                            f"{path}, instance {name!r} of sentence {sentence.get('id')!r}: "
                            f"an instance needs its own id, a word, and a pos among "
                            f"{', '.join(POS_TAGS)}."
                        )
                    instances.append(Instance(name, ((start, end),), (), lemma, pos))
                elif tag in FUNCTION_TAGS and start < end:
                    senseless.append(Senseless(start, end, "function"))
        starts = builder.sentence_starts
        yield Record(builder.text, instances, senseless, starts, document, tags)


def read_unified_gold(path: Path, gold_path: Path | None = None) -> Iterator[Record]:
    """Yield the records with their keys, by default from `X.gold.key.txt` beside `X.data.xml`."""
    gold_path = gold_path or path.with_name(_ENDING.sub(".gold.key.txt", path.name))
    if not gold_path.is_file():
        raise WsdError(f"No gold keys for {path}: {gold_path} is missing. Name them with --gold.")
    n_missing, sample = 0, None
    with scratch() as gold:
        for name, keys in read_key_lines(gold_path):
            if not gold.add(name, line := " ".join(keys)):
                gold.add(name, f"{gold.pop(name)} {line}")
        for record in read_unified(path):
            instances = [
                replace(item, keys=tuple(dict.fromkeys(gold.pop(item.id).split())))
                for item in record.instances
            ]
            if missing := [item.id for item in instances if not item.keys]:
                n_missing, sample = n_missing + len(missing), sample or missing[0]
            yield replace(record, instances=instances)
        if n_missing or gold:
            raise WsdError(
                f"{path} and {gold_path} don't match: {n_missing} instances have no key and "
                f"{len(gold)} keys have no instance (such as {sample or next(iter(gold))}). "
                "One file is truncated, or they belong to different corpora."
            )
