"""Tuning a tagger's encoder on the written corpus, while it keeps what SemCor taught it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from itertools import islice
from random import Random

import numpy as np
import torch
from spacy.language import Language
from spacy.util import minibatch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, normalize

from ...architectures.tagger.builder import to_tensors
from ...architectures.tagger.network import Tagger, gold_table, log_loss
from ...architectures.tagger.parts import tagger_parts
from ...architectures.tagger.tensors import TargetTensors
from ...bridge.shim import module_shims
from ...corpora.passages import augment, cut_passages
from ...corpora.records import Instance, Record
from ...corpora.written import Section, to_record
from ...encoders.piece_encoder import read_windows
from ...encoders.pieces import PieceTransformer
from ...encoders.splitter import Window
from ...inventory import Inventory
from ...nn.base import StoredModule
from ...pipeline.component import SenseTagger
from ...pipeline.gold import GoldReport, align_gold
from ..stages import held_still, run_stage

_PASSAGE_WORDS = 70
_SENSES_TOGETHER = 3
_PRIOR_FLOOR = 0.02
_PROTOTYPE_SCALE = 10.0
_PHRASE_WEIGHT = 10  # against single words, which far outnumber them
_OLD_ANSWER = 0.7  # of the target for a SemCor word; gold has the rest


@dataclass(frozen=True)
class Recipe:
    steps: int = 3600
    lines: int = 44  # of senses, in a step
    hard_lines: int = 6
    lone_words: int = 6
    passages: int = 4
    encoder_rate: float = 9e-5
    head_rate: float = 3e-4
    prototype_weight: float = 0.2
    seed: int = 0


class _Reader(StoredModule):
    """The two modules that learn."""

    def __init__(self, encoder: PieceTransformer, network: Tagger) -> None:
        super().__init__()
        self.encoder, self.network = encoder, network


def tune_on_written(
    nlp: Language,
    tagger: SenseTagger,
    sections: Sequence[Section],
    semcor: Sequence[Record],
    recipe: Recipe,
    original: SenseTagger | None = None,
) -> None:
    """The synsets' vectors stay as they are, so the definition encoder still fits them.

    `original` has the answers to keep, if `tagger` has been tuned already.
    """
    parts = tagger_parts(tagger.warm_up().model, "Tuning on the written corpus")
    finder, inventory, random = tagger.finder, tagger.inventory, Random(recipe.seed)
    reader = _Reader(parts.encoder.module, parts.network)
    former = tagger_parts((original or tagger).warm_up().model, "Tuning on the written corpus")
    before = deepcopy(_Reader(former.encoder.module, former.network)).eval()
    priors = _priors(inventory, sections)
    # The corpus shows all senses equally often. This leaves the model its prior.
    boosts = torch.as_tensor(
        -np.log((priors + _PRIOR_FLOOR) / (1 + _PRIOR_FLOOR)), dtype=torch.float32
    )

    def read(
        records: Sequence[Record], *, are_written: bool = False
    ) -> tuple[list[Window], int, TargetTensors, Tensor, Tensor]:
        docs = [nlp.make_doc(record.text) for record in records]
        offsets, rows, known, numbers = np.cumsum([0, *map(len, docs)]).tolist(), [], [], []
        for i, (doc, record) in enumerate(zip(docs, records, strict=True)):
            for target, gold in zip(*align_gold(finder, doc, record, GoldReport()), strict=True):
                # A writer marks one word even in "[prime] minister", which refutes no phrase.
                may_be_meant = are_written and record.instances and len(target.tokens) > 1
                nothing = np.zeros(len(target.candidates.senses), dtype=bool)
                rows.append((offsets[i], target, nothing if gold is None else gold))
                known.append(gold is not None and bool(gold.any() or not may_be_meant))
                numbers.append(i)
        windows = read_windows(reader.encoder.splitter, docs, parts.window)
        has_gold, owners = (torch.tensor(x, device=reader.device) for x in (known, numbers))
        return windows, offsets[-1], to_tensors(inventory, rows, reader.device), has_gold, owners

    def loss(batch: tuple[list[Record], list[Record], list[Record]]) -> dict[str, Tensor]:
        lines, others, passages = batch
        windows, n_tokens, targets, known, numbers = read([*lines, *others], are_written=True)
        logits = reader.network.score(reader.encoder(windows, n_tokens), targets)
        boost = boosts.to(reader.device)[targets.senses] * (numbers < len(lines))[targets.owners]
        scores = logits.table.index_put((targets.owners, targets.positions), boost, accumulate=True)
        losses = {"written": log_loss(scores, gold_table(scores, targets))[known].mean()}
        with torch.no_grad():
            old = before.network.score(before.encoder(windows, n_tokens), targets)
        # Unmarked words and phrases keep their old probability of having a sense.
        odds = [t[:, :-1].logsumexp(dim=1) - t[:, -1] for t in (logits.table, old.table)]
        changes = binary_cross_entropy_with_logits(odds[0], odds[1].sigmoid(), reduction="none")
        weights = ~known * targets.optional * (1 + _PHRASE_WEIGHT * (targets.joins > 0))
        losses["unmarked"] = (weights * changes).sum() / weights.sum().clamp_min(1)
        losses["prototypes"] = recipe.prototype_weight * _prototype_loss(logits.contexts, targets)

        windows, n_tokens, targets, known, _ = read(passages)
        with torch.no_grad():
            old = before.network.score(before.encoder(windows, n_tokens), targets)
        new = reader.network.score(reader.encoder(windows, n_tokens), targets)
        kept = -(old.table.softmax(dim=1) * new.table.log_softmax(dim=1)).sum(dim=1)
        gold = log_loss(new.table, gold_table(new.table, targets))
        losses["semcor"] = torch.where(
            known, _OLD_ANSWER * kept + (1 - _OLD_ANSWER) * gold, kept
        ).mean()
        losses["contexts"] = (1 - (old.contexts * new.contexts).sum(dim=1)).mean()
        return losses

    cut = [passage for record in semcor for passage in cut_passages(record, _PASSAGE_WORDS, random)]
    streams = (
        _batches(_sense_groups(sections, random), recipe.lines, random),
        _batches(_hard_lines(sections), recipe.hard_lines, random),
        _batches(
            _lone_words(inventory, priors, recipe.steps * recipe.lone_words, random),
            recipe.lone_words,
            random,
        ),
        _batches([[passage] for passage in cut if passage.instances], recipe.passages, random),
    )
    batches = [
        (
            [_vary(line, random) for line in lines],
            [*(_vary(line, random) for line in hard), *lone],
            [augment(p, random) for p in passages],
        )
        for lines, hard, lone, passages in islice(zip(*streams, strict=True), recipe.steps)
    ]
    with held_still(reader.network.synsets):
        rates = {"encoder.": recipe.encoder_rate / recipe.head_rate}
        run_stage(
            "Tuning on the written corpus",
            reader,
            batches,
            loss,
            rate=recipe.head_rate,
            rates=rates,
        )
    parts.encoder.module = reader.encoder
    module_shims(tagger.model)[-1].module = reader.network


def _prototype_loss(contexts: Tensor, targets: TargetTensors) -> Tensor:
    """Each use must be nearer to its sense's other uses than to another sense's."""
    owners = targets.owners[targets.accepted]
    senses, numbers, counts = targets.senses[targets.accepted].unique(
        return_inverse=True, return_counts=True
    )
    uses = contexts[owners]
    sums = uses.new_zeros(len(senses), uses.shape[1]).index_add(0, numbers, uses)
    own = (uses * normalize(sums[numbers] - uses, dim=1)).sum(dim=1, keepdim=True)
    cosines = (uses @ normalize(sums, dim=1).T).scatter(1, numbers.unsqueeze(1), own)
    losses = cross_entropy(_PROTOTYPE_SCALE * cosines, numbers, reduction="none")
    return (losses * (counts[numbers] > 1)).mean()


def _priors(inventory: Inventory, sections: Sequence[Section]) -> np.ndarray:
    """Each sense's share of its lemma's uses, or 1 if the corpus doesn't say."""
    priors = np.ones(len(inventory.keys))
    for section in sections:
        for sense in section.senses:
            if sense.key in inventory.sense_ids:
                priors[inventory.sense_ids[sense.key]] = section.share * sense.share / 100**2
    return priors


def _sense_groups(sections: Sequence[Section], random: Random) -> list[list[Record]]:
    """All the lines of a few senses of one lemma. Senses that are hardly used count half."""
    lemmas = defaultdict(list)
    for section in sections:
        for sense in section.senses:
            if not sense.definition and (
                section.share * sense.share >= 100 or random.random() < 0.5
            ):
                lemmas[section.lemma].append(
                    [to_record(section, line, sense.key) for line in sense.lines]
                )
    return [
        [record for records in group for record in records]
        for senses in lemmas.values()
        for group in minibatch(random.sample(senses, len(senses)), _SENSES_TOGETHER)
    ]


def _hard_lines(sections: Sequence[Section]) -> list[list[Record]]:
    return [[to_record(section, line, None)] for section in sections for line in section.lines]


def _lone_words(
    inventory: Inventory, priors: np.ndarray, n_words: int, random: Random
) -> list[list[Record]]:
    """Queries of one word, whose senses come as often as their shares say."""
    senses = [i for i in (priors < 1).nonzero()[0].tolist() if len(inventory.lemmas[i]) > 2]
    drawn = random.choices(senses, priors[senses].tolist(), k=n_words)
    words = ((inventory.lemmas[i].lower(), inventory.keys[i]) for i in drawn)
    return [
        [Record(word, [Instance.from_keys("", ((0, len(word)),), (key,))])] for word, key in words
    ]


def _batches(groups: list[list[Record]], size: int, random: Random) -> Iterator[list[Record]]:
    batch: list[Record] = []
    while True:
        if not groups:
            yield []
        for group in random.sample(groups, len(groups)):
            batch += group
            if len(batch) >= size:
                yield batch
                batch = []


def _vary(record: Record, random: Random) -> Record:
    """As a headline or a query has it: in other capitals, or without its full stop."""
    text = record.text.removesuffix(".") if random.random() < 0.2 else record.text
    is_name = any(item.kind == "name" for item in record.senseless)
    if (
        text.isascii()
        and not is_name
        and random.random() < (0.12 if record.text.endswith(".") else 0.3)
    ):
        text = random.choice([str.upper, str.lower, _title_case, _title_case])(text)
    return replace(
        record, text=text, senseless=[s for s in record.senseless if s.start < len(text)]
    )


def _title_case(text: str) -> str:
    return re.sub(r"(?<!\S)[a-z]", lambda match: match[0].upper(), text)
