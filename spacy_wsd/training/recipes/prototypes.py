"""Giving a tagger the written corpus's shares, and a prototype of each sense's contexts."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from spacy.language import Language
from spacy.training import minibatch_by_words
from thinc.api import xp2torch
from torch import Tensor

from ...architectures.tagger.builder import target_tensors
from ...architectures.tagger.evidence import NO_ROW, Evidence, pack
from ...architectures.tagger.parts import tagger_parts
from ...bridge.model import network_of
from ...corpora.docs import with_given_targets
from ...corpora.records import Record
from ...corpora.written import Section, WrittenSense, to_record
from ...files.messages import progress
from ...files.staging import staged
from ...inventory import Inventory
from ...inventory.gloss import Gloss
from ...pipeline.component import SenseTagger
from ...targets.english import Inflection
from ...targets.target import TokenIndex

_CHARACTERS_AT_ONCE = 20_000
_MOST_SEMCOR_USES = 5  # SemCor's mean weighs as many written examples as it has uses, up to this
_MIX = {
    "logit": 0.3,
    "share": 1.0,
    "cosine": 12.0,
    "entry_share": 0.0,
    "entry_cosine": 0.0,
    "rival": -99.0,
}


@torch.no_grad()
def contexts_of(nlp: Language, tagger: SenseTagger, records: Iterable[Record]) -> Tensor:
    """The context vector of each instance, in order."""
    network, encoder = network_of(tagger.warm_up().model), tagger.model.get_ref("tok2vec")
    parts = [torch.zeros(0, network.spec["sense_width"])]
    for batch in minibatch_by_words(records, _CHARACTERS_AT_ONCE, get_length=lambda r: len(r.text)):
        docs, rows, offset = [], [], 0
        for record in batch:
            docs.append(doc := with_given_targets(nlp, record))
            index = TokenIndex(doc)
            for item in record.instances:
                # A context doesn't depend on the candidates, so any entry will do.
                target = tagger.finder.make_target(
                    doc, index.overlapping(item.ranges), [(0, Inflection.NONE)]
                )
                rows.append((offset, target, None))
            offset += len(doc)
        vectors = torch.cat([xp2torch(array) for array in encoder.predict(docs)])
        tensors = target_tensors(tagger.inventory, rows, network.device)
        parts += [network.score(vectors, part).contexts.cpu() for part in tensors]
    return torch.cat(parts)


def add_prototypes(
    nlp: Language,
    tagger: SenseTagger,
    sections: Sequence[Section],
    semcor: Sequence[Record],
    cache: Path,
) -> None:
    """Each file's vectors wait in `cache`, so a rerun reads only what is new."""
    inventory, network = tagger.inventory, tagger_parts(tagger.model, "Prototypes").network
    model = hashlib.sha256(tagger.model.get_ref("tok2vec").to_bytes())
    model.update(network.project.weight.detach().cpu().numpy().tobytes())

    def sums(groups: Iterable[list[Record]], title: str) -> dict[str, tuple[Tensor, int]]:
        found: dict[str, tuple[Tensor, int]] = {}
        for records in progress(list(groups), title):
            digest = model.copy()
            digest.update(
                repr([(r.text, [i.ranges for i in r.instances]) for r in records]).encode()
            )
            if not (path := cache / f"{digest.hexdigest()[:24]}.safetensors").exists():
                with staged(path) as partial:
                    save_file({"contexts": contexts_of(nlp, tagger, records).half()}, partial)
            items = (item for record in records for item in record.instances)
            for item, vector in zip(items, load_file(path)["contexts"].float(), strict=True):
                for key in item.keys:
                    total, count = found.get(key, (0, 0))
                    found[key] = total + vector, count + 1
        return found

    files = (
        [
            to_record(section, line, s.key)
            for section in group
            for s in section.senses
            for line in s.lines
        ]
        for _, group in groupby(sections, lambda section: section.path)
    )
    written, real = (
        sums(files, "Reading examples"),
        sums(([record] for record in semcor), "Reading SemCor"),
    )
    senses = [
        (section, sense) for section in sections for sense in section.senses if sense.key in written
    ]
    known = [pair for pair in senses if pair[1].key in inventory.sense_ids]
    modern = [pair for pair in senses if pair[1].definition]
    vectors = []
    for _, sense in known + modern:
        total, count = real.get(sense.key, (0, 1))
        vectors.append(written[sense.key][0] + total * min(_MOST_SEMCOR_USES / count, 1))
    keys = [sense.key for _, sense in modern]
    evidence = network.add_evidence(
        n_senses=len(inventory.keys), n_rows=len(vectors), modern=keys, mix=dict(_MIX)
    )
    evidence.prototypes.copy_(pack(torch.stack(vectors)))
    evidence.shares.copy_(
        torch.tensor([(sense.share, section.share) for section, sense in known + modern])
    )
    evidence.rows[[inventory.sense_ids[sense.key] for _, sense in known]] = (
        torch.arange(len(known)).int().to(network.device)
    )
    _place_rivals(evidence, inventory, known, modern)
    if modern:
        texts = [
            Gloss("", sense.definition or "").text([section.lemma.replace("_", " ")])
            for section, sense in modern
        ]
        evidence.modern_synsets.copy_(tagger.embed_definitions(texts))


Pairs = Sequence[tuple[Section, WrittenSense]]


def _place_rivals(evidence: Evidence, inventory: Inventory, known: Pairs, modern: Pairs) -> None:
    """The commonest first, beside their own entry's senses, or else their lemma's."""
    slots = defaultdict(list)
    for section, sense in known:
        slots[section.lemma].append((section.pos, inventory.sense_ids[sense.key]))
    for i in sorted(range(len(modern)), key=lambda i: -modern[i][1].share * modern[i][0].share):
        section, row = modern[i][0], len(known) + i
        free = [
            (pos != section.pos, slot)
            for pos, slot in slots[section.lemma]
            if evidence.rivals[slot] == NO_ROW
        ]
        is_alone = all(pos != section.pos for pos, _ in slots[section.lemma])
        if free and (is_alone or not min(free)[0]):
            evidence.rivals[min(free)[1]] = row
            if is_alone:  # it has all of its own entry, which is this much of the lemma
                evidence.shares[row, 0] = section.share
