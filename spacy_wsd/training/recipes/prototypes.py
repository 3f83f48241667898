"""Giving a tagger the written corpus's shares, and a prototype of each sense's contexts."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import spacy
import torch
from safetensors.torch import load_file, save_file
from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import xp2torch
from torch import Tensor
from torch.nn.functional import normalize

from ...architectures.tagger.builder import target_tensors
from ...architectures.tagger.evidence import NO_ROW, Evidence, pack
from ...architectures.tagger.parts import tagger_parts
from ...bridge.model import network_of
from ...corpora.docs import tokenize_around
from ...corpora.records import Record
from ...corpora.written import Section, WrittenSense, to_record
from ...files.messages import progress
from ...files.staging import staged
from ...inventory import Inventory
from ...inventory.gloss import Gloss
from ...pipeline.component import SenseTagger
from ...targets.english import Inflection
from ...targets.finder import TargetFinder
from ...targets.target import Gold, Target, TokenIndex
from .lessons import Preparer, prepare_lessons

_CHARACTERS_AT_ONCE = 20_000
_MOST_REAL_USES = 5  # a sense's annotated uses together weigh at most as many written ones
_INHERITED = 0.35  # the weight of a teacher's prototype beside its student's own
_MIX = {
    "logit": 0.3,
    "share": 1.0,
    "cosine": 12.0,
    "entry_share": 0.0,
    "entry_cosine": 0.0,
    "rival": -99.0,
}


class _GivenPreparer(Preparer):
    """The targets are the instances, whether or not the inventory has their words."""

    def read(self, passage: Record) -> tuple[Doc, list[Target], list[Gold]]:
        doc, targets = _read_given(self.nlp, self.finder, passage)
        return doc, targets, [None] * len(targets)


def _read_given(nlp: Language, finder: TargetFinder, record: Record) -> tuple[Doc, list[Target]]:
    doc = tokenize_around(nlp, record.text, [r for item in record.instances for r in item.ranges])
    index = TokenIndex(doc)
    # A context doesn't depend on the candidates, so any entry will do.
    entry = [(0, Inflection.NONE)]
    return doc, [
        finder.make_target(doc, index.overlapping(i.ranges), entry) for i in record.instances
    ]


def _batches(records: Iterable[Record], n_characters: int) -> Iterator[list[Record]]:
    """In order, unlike spaCy's `minibatch_by_words`, where a long text jumps the queue."""
    batch, size = list[Record](), 0
    for record in records:
        batch.append(record)
        if (size := size + len(record.text)) >= n_characters:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


@torch.no_grad()
def contexts_of(nlp: Language, tagger: SenseTagger, records: Iterable[Record]) -> Tensor:
    """The context vector of each instance, in order."""
    network, encoder = network_of(tagger.warm_up().model), tagger.model.get_ref("tok2vec")
    parts = [torch.zeros(0, network.spec["sense_width"])]
    for batch in _batches(records, _CHARACTERS_AT_ONCE):
        docs, rows, offset = [], [], 0
        for record in batch:
            doc, targets = _read_given(nlp, tagger.finder, record)
            docs.append(doc)
            rows += [(offset, target, None) for target in targets]
            offset += len(doc)
        vectors = torch.cat([xp2torch(array) for array in encoder.predict(docs)])
        tensors = target_tensors(tagger.inventory, rows, network.device)
        parts += [network.score(vectors, part).contexts.cpu() for part in tensors]
    return torch.cat(parts)


@torch.no_grad()
def _stored_contexts(
    tagger: SenseTagger, records: Sequence[Record], cache: Path, n_process: int
) -> Tensor:
    """The same for a whole corpus. A rerun reads only what `cache` lacks."""
    _, network, shim, window = tagger_parts(tagger.model, "Prototypes")
    batches = list(_batches(records, 3 * _CHARACTERS_AT_ONCE))
    paths = [cache / f"contexts-{i}.safetensors" for i in range(len(batches))]
    n_done = sum(path.exists() for path in paths)

    def on_torch() -> Iterator[Tensor]:
        readers = [(shim.module.splitter, window)]
        preparer = _GivenPreparer(tagger.finder, readers, on_gpu=shim.device.type == "cuda")
        for stored in prepare_lessons(preparer, batches[n_done:], n_process, "Reading contexts"):
            lesson = stored.to(shim.device)
            vectors = shim.module.encode(lesson.grids[0], lesson.n_tokens, low_precision=True)
            yield network.score(vectors, lesson.targets).contexts

    def on_onnx() -> Iterator[Tensor]:
        nlp = spacy.blank("en")
        for batch in progress(batches[n_done:], "Reading contexts"):
            yield contexts_of(nlp, tagger, batch)

    for path, contexts in zip(paths[n_done:], on_onnx() if shim.fast else on_torch(), strict=True):
        with staged(path) as partial:
            save_file({"contexts": contexts.half()}, partial)
    return torch.cat([load_file(path)["contexts"] for path in paths]).float()


def add_prototypes(
    tagger: SenseTagger,
    sections: Sequence[Section],
    annotated: Sequence[Record],
    cache: Path,
    n_process: int,
) -> None:
    inventory, network = tagger.inventory, tagger_parts(tagger.model, "Prototypes").network
    senses = [(section, sense) for section in sections for sense in section.senses if sense.lines]
    known = [pair for pair in senses if pair[1].key in inventory.sense_ids]
    modern = [pair for pair in senses if pair[1].definition]
    lines = [to_record(x, line, sense.key) for x, sense in known + modern for line in sense.lines]
    records = lines + [record for record in annotated if record.instances]
    contexts = _stored_contexts(tagger, records, cache, n_process)
    rows = {sense.key: i for i, (_, sense) in enumerate(known + modern)}
    items = enumerate(item for record in records for item in record.instances)
    uses, owners = torch.tensor([(i, rows[k]) for i, x in items for k in x.keys if k in rows]).T
    is_real = uses >= len(lines)
    damping = (_MOST_REAL_USES / owners[is_real].bincount(minlength=len(rows))).clamp_max(1)
    weighted = contexts[uses] * damping[owners].where(is_real, 1).unsqueeze(1)
    vectors = contexts.new_zeros(len(rows), contexts.shape[1]).index_add(0, owners, weighted)
    ids = [inventory.sense_ids[sense.key] for _, sense in known]
    if (former := network.evidence) is not None:
        (places,) = (former.rows[ids] != NO_ROW).cpu().nonzero().unbind(1)
        inherited = former.vectors(former.rows[ids][places]).cpu()
        vectors = normalize(vectors, dim=1).index_add(0, places, inherited, alpha=_INHERITED)
    keys = [sense.key for _, sense in modern]
    person = (*inventory.supersenses, "noun.person").index("noun.person")
    evidence = network.add_evidence(
        n_senses=len(inventory.keys),
        n_rows=len(vectors),
        modern=keys,
        mix=dict(_MIX),
        person=person,
    )
    evidence.prototypes.copy_(pack(vectors))
    evidence.shares.copy_(
        torch.tensor([(sense.share, section.share) for section, sense in known + modern])
    )
    evidence.rows[ids] = torch.arange(len(known)).int().to(network.device)
    _place_rivals(evidence, inventory, known, modern)
    if modern and tagger.reads_definitions:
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
