"""Tagging a batch. What goes in and comes out is plain data, for other processes and for disk."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import Any

import srsly
from spacy.language import Language
from spacy.tokens import Doc

from ..annotations.plain import PlainAnnotation
from ..annotations.store import stored_senses
from ..files.docbin import pack_doc, unpack_doc
from ..inventory import SenseFacts
from ..inventory.kinds import find_sense
from ..io.items import Chunk, Tagged
from ..pipeline.component import SenseTagger
from ..text.tokens import tokenize

_MAX_VOCABULARY = 200_000  # words; past it, spaCy forgets each batch's new ones

Task = list[str | bytes]  # for each chunk, its text or its DocBin


def bounded_vocabulary(nlp: Language) -> AbstractContextManager[Any]:
    return nlp.memory_zone() if len(nlp.vocab) > _MAX_VOCABULARY else nullcontext()


@dataclass
class Worker:
    nlp: Language
    tagger: SenseTagger
    keeps_docs: bool

    @staticmethod
    def task(batch: Sequence[Chunk]) -> Task:
        return [chunk.item.doc or chunk.text for chunk in batch]

    def __call__(self, task: Task) -> bytes:
        nlp = self.nlp
        with bounded_vocabulary(nlp):
            inputs = (
                tokenize(nlp.make_doc, item)
                if isinstance(item, str)
                else unpack_doc(item, nlp.vocab)
                for item in task
            )
            return srsly.msgpack_dumps([self._summarise(doc) for doc in nlp.pipe(inputs)])

    def read(self, batch: Sequence[Chunk], result: bytes) -> Iterator[Tagged]:
        for chunk, (found, packed) in zip(batch, srsly.msgpack_loads(result), strict=True):
            senses = [
                PlainAnnotation(
                    tuple((chunk.start + start, chunk.start + end) for start, end in ranges),
                    self._find(keys[0])[1],
                    [self._find(key)[0] for key in keys],
                    scores,
                )
                for ranges, keys, scores in found
            ]
            yield Tagged(chunk, senses, packed)

    def fingerprint(self) -> str:
        """Of the weights and of every setting that bears on a result."""
        digest = hashlib.sha256(self.nlp.config.to_str().encode())
        digest.update(repr([self.tagger.cfg, self.keeps_docs, self.nlp.pipe_names]).encode())
        for _, component in self.nlp.pipeline:
            if hasattr(component, "to_bytes"):
                digest.update(component.to_bytes(exclude=["vocab"]))
        return digest.hexdigest()

    def _find(self, key: str) -> tuple[SenseFacts, str]:
        inventory = self.tagger.inventory
        if key in inventory.sense_ids:
            return inventory.facts(inventory.sense_ids[key]), inventory.lexicon
        return find_sense(key)  # an earlier tagger's, or one that the input had

    def _summarise(self, doc: Doc) -> tuple[list[object], bytes]:
        found: list[object] = [
            (item.ranges, [facts[0] for facts in item.senses], item.scores)
            for item in stored_senses(doc)
        ]
        return found, pack_doc(doc) if self.keeps_docs else b""
