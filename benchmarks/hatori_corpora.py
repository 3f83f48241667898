"""The corpora of `hatori.py`: their parses, which are kept on disk, forests and answers."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import common
import spacy
import torch
from common import CORPUS, ROOT
from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.training import Example
from spacy.training.batchers import minibatch_by_words
from spacy.util import load_config
from torch import Tensor

from spacy_wsd.architectures.tree_crf.nodes import Graph
from spacy_wsd.bridge.model import Batch, network_of
from spacy_wsd.corpora.docs import to_reference, with_given_targets
from spacy_wsd.corpora.formats import read_corpus
from spacy_wsd.corpora.keys import Keys, format_keys, read_keys
from spacy_wsd.corpora.records import Record
from spacy_wsd.files.staging import staged
from spacy_wsd.inventory.bundled import bundled_inventory
from spacy_wsd.targets.target import TokenIndex

FOLDER = ROOT / "training" / "hatori"
SECTIONS = CORPUS / "brown" / "sections"
PATHS: dict[str, Path] = {
    "brown1": SECTIONS / "brown1.spacy",
    "brown2": SECTIONS / "brown2.spacy",
    "written": CORPUS / "sample" / "written.spacy",
}
_PART_WORDS = 5000  # their scores fit a CPU's cache
_NO_ANSWER = ("-",)
_CHANGES = ".changes.key.txt.gz"


@cache
def read_records(corpus: str) -> list[Record]:
    return list(read_corpus(PATHS[corpus]))


@cache
def read_parsed(corpus: str, parser: str) -> list[Doc]:
    """A Doc for each record, which asks for its instances."""
    path = FOLDER / "parsed" / f"{corpus}.{parser}.spacy"
    if not path.exists():
        nlp, records = common.load(parser), read_records(corpus)
        docs = DocBin(store_user_data=True)
        given = (with_given_targets(nlp, record) for record in records)
        batch_size = 1 + 10_000 // len(records[0].text)
        for doc in nlp.pipe(given, batch_size=batch_size, disable=["ner"]):
            docs.add(doc)
        with staged(path) as partial:
            docs.to_disk(partial)
    return list(DocBin().from_disk(path).get_docs(spacy.blank("en").vocab))


class Part(NamedTuple):
    """A few documents, as forests with their gold."""

    graph: Graph
    names: list[str | None]  # each node's instance

    def answers(self, best: Tensor) -> Keys:
        """`best` has a candidate for each node."""
        keys, senses = bundled_inventory().keys, self.graph.senses[best.numpy()].tolist()
        return {name: (keys[s],) for name, s in zip(self.names, senses, strict=True) if name}


@cache
def read_parts(corpus: str, parser: str, structure: str) -> list[Part]:
    """The forests that an untrained component makes, in training as in testing: the instances,
    and the other words of WordNet that the tagger takes for content words."""
    pipe = new_pipe(spacy.blank("en"), {"structure": structure, "relations": False})
    pairs = zip(read_parsed(corpus, parser), read_records(corpus), strict=True)
    parts = []
    for group in minibatch_by_words(pairs, _PART_WORDS, get_length=lambda pair: len(pair[0])):
        asked = [(doc, record, found) for doc, record in group if (found := pipe.find_targets(doc))]
        docs, records, targets = zip(*asked, strict=True)
        batch = Batch(pipe.finder, docs, targets)
        graph = pipe.model.attrs["blueprint"].graph(batch, network_of(pipe.model))
        parts.append(_with_gold(graph, records))
    return parts


def _with_gold(graph: Graph, records: Sequence[Record]) -> Part:
    sense_ids = bundled_inventory().sense_ids
    names, accepted = [], []
    for doc, record in zip(graph.docs, records, strict=True):
        index = TokenIndex(doc.parse.doc)
        instances = {index.overlapping(item.ranges): item for item in record.instances}
        for node in doc.nodes:
            item = instances.get(node.tokens)
            gold = [sense_ids.get(key) for key in item.keys] if item else []
            mask = [sense in gold for sense in node.candidates.senses.tolist()]
            accepted += mask if any(mask) else [True] * len(mask)
            names.append(item.id if item else None)
    return Part(replace(graph, accepted=torch.tensor(accepted)), names)


def new_pipe(nlp: Language, settings: dict[str, Any]) -> Any:
    """Add the untrained component of `configs/tree_crf.cfg`, with other settings of its model."""
    model = load_config(ROOT / "configs" / "tree_crf.cfg")["components"]["wsd_tree_crf"]["model"]
    pipe: Any = nlp.add_pipe("wsd_tree_crf", config={"model": {**model, **settings}})
    record = read_records("brown1")[0]  # it asks for an example, but learns nothing from it
    pipe.initialize(lambda: [Example(nlp.make_doc(record.text), to_reference(nlp, record))])
    return pipe


@cache
def first_senses(section: str) -> Keys:
    """For the instances whose key is in WordNet 3.0, which are the ones that count."""
    inventory = bundled_inventory()
    firsts = inventory.entry_starts[inventory.sense_entries]
    return {
        name: (inventory.keys[firsts[known[0]]],)
        for name, keys in common.gold_of(read_records(section)).items()
        if (known := [inventory.sense_ids[key] for key in keys if key in inventory.sense_ids])
    }


@cache
def read_gold(section: str) -> Keys:
    return common.subset(common.gold_of(read_records(section)), first_senses(section))


def write_answers(results: Path, name: str, section: str, keys: Keys) -> None:
    """Nine answers in ten are the first sense, so only the others are stored."""
    found = {k: (keys.get(k, _NO_ANSWER), first) for k, first in first_senses(section).items()}
    changes = {k: ours for k, (ours, first) in found.items() if ours != first}
    common.write_lines(results / f"{name}{_CHANGES}", format_keys(changes))


def read_answers(results: Path, name: str, section: str) -> Keys | None:
    path = results / f"{name}{_CHANGES}"
    return first_senses(section) | read_keys(path) if path.exists() else None
