"""Training a large tagger on an annotated corpus, and then on the written corpus beside it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from random import Random
from typing import TypeVar

import torch
from spacy.util import minibatch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, normalize

from ...architectures.tagger.network import Logits, Tagger, gold_table, supersense_loss
from ...architectures.tagger.parts import tagger_parts
from ...architectures.tagger.synsets import GlossedSynsets
from ...corpora import drills
from ...corpora.passages import augment, cut_passages
from ...corpora.records import Record
from ...corpora.written import Section
from ...encoders.pieces import PieceTransformer
from ...errors import WsdError
from ...files.messages import progress
from ...inventory import Inventory
from ...nn.base import StoredModule, log_loss
from ...nn.dropout import set_dropout
from ...pipeline.component import SenseTagger
from ..stages import held_still, run_stage
from .lessons import PASSAGE_WORDS, Lesson, Preparer, by_length, prepare_lessons

Item = TypeVar("Item")

_SENSES_TOGETHER = 12
_HARD, _LONE, _JOINED = 0.05, 0.05, 0.03  # lines of these kinds, for each line of a sense
_CUTTINGS = 2  # of the annotated corpus into passages
_STEPS_PER_READING = 190  # of all the glosses, as a step reads only those of its marked words
_PRIOR_FLOOR = 0.02
_PROTOTYPE_SCALE = 10.0
_PHRASE_WEIGHT = 4  # against single words, which far outnumber them
_DROPOUT = 0.1


@dataclass(frozen=True)
class Recipe:
    first_steps: int = 400  # on the annotated corpus alone
    steps: int = 1400
    words: int = 3000  # of the annotated corpus, in a step
    lines: int = 800  # of senses, in a step
    encoder_rate: float = 3.5e-5
    gloss_rate: float = 1e-4
    head_rate: float = 6e-4
    own_rate: float = 3e-3
    prototype_weight: float = 0.3
    seed: int = 0


class _Reader(StoredModule):
    """The two modules that learn."""

    def __init__(self, encoder: PieceTransformer, network: Tagger) -> None:
        super().__init__()
        self.encoder, self.network = encoder, network

    def vectors(self, lesson: Lesson) -> Tensor:
        return self.encoder.encode(lesson.grids[0], lesson.n_tokens, low_precision=True)

    def forward(self, lesson: Lesson) -> Logits:
        return self.network.score(self.vectors(lesson), lesson.targets)


def teach(
    tagger: SenseTagger,
    annotated: Sequence[Record],
    sections: Sequence[Section],
    recipe: Recipe,
    n_process: int,
) -> None:
    """Only the annotated corpus shows which words have no sense, so it comes first."""
    parts = tagger_parts(tagger.model, "A teacher")
    synsets, device, random = parts.network.synsets, parts.network.device, Random(recipe.seed)
    if not (isinstance(synsets, GlossedSynsets) and synsets.tuned):
        raise WsdError("A teacher needs a spacy-wsd.Tagger.v1 with tuned_glosses.")
    reader = _Reader(parts.encoder.module, parts.network)
    readers = [(reader.encoder.splitter, parts.window)]
    preparer = Preparer(tagger.finder, readers, on_gpu=device.type == "cuda")
    real = _annotated_batches(annotated, recipe.words, random)
    batches = real + _written_batches(sections, recipe.lines, random)
    prepared = prepare_lessons(preparer, batches, n_process, "Preparing")
    lessons = [lesson.to(device, wide=False) for lesson in prepared]
    passages, written = lessons[: len(real)], lessons[len(real) :]
    with torch.no_grad():
        sample = (lesson.to(device) for lesson in passages[:: len(passages) // 10 + 1])
        reader.network.standardise(
            torch.cat([reader.vectors(lesson)[lesson.targets.tokens] for lesson in sample])
        )
    set_dropout(reader.network.dropout, _DROPOUT)
    rates = {
        "encoder.": recipe.encoder_rate / recipe.head_rate,
        "network.synsets.tuned.": recipe.gloss_rate / recipe.head_rate,
        "network.synsets.own.": recipe.own_rate / recipe.head_rate,
    }

    def annotated_loss(stored: Lesson) -> dict[str, Tensor]:
        logits = reader(lesson := stored.to(device))
        return {"annotated": _gold_loss(logits, lesson)}

    stream = _endless(passages, random)
    with held_still(reader.encoder):  # gradients from random layers would harm it
        warm_up = list(islice(stream, recipe.first_steps // 2))
        run_stage("Warming up", reader, warm_up, annotated_loss, rate=2 * recipe.head_rate)
    first = list(islice(stream, recipe.first_steps))
    run_stage("Annotated text", reader, first, annotated_loss, rate=recipe.head_rate, rates=rates)
    with torch.no_grad():
        odds = [_odds(reader(x.to(device))).sigmoid() for x in progress(written, "Unmarked words")]
    boosts = _boosts(tagger.inventory, sections).to(device)

    def loss(batch: tuple[int, Lesson, tuple[Lesson, Tensor]]) -> dict[str, Tensor]:
        step, passage, (stored, before) = batch
        if step % _STEPS_PER_READING == 0:
            synsets.read_all()
        lesson = stored.to(device)
        targets, is_marked = lesson.targets, lesson.marks > 0
        with synsets.reading(targets.synsets[is_marked[targets.owners]]):
            logits = reader(lesson)
        boost = boosts[targets.senses] * is_marked[targets.owners]
        table = logits.table.index_put((targets.owners, targets.positions), boost, accumulate=True)
        prototypes = _prototype_loss(logits.contexts[is_marked], lesson.marks[is_marked])
        return annotated_loss(passage) | {
            "written": _gold_loss(logits._replace(table=table), lesson),
            "unmarked": _unmarked_loss(logits, lesson, before),
            "prototypes": recipe.prototype_weight * prototypes,
        }

    examples = _endless(list(zip(written, odds, strict=True)), random)
    with synsets.tuning(is_live=False):
        both = list(zip(range(1, recipe.steps + 1), stream, examples, strict=False))
        run_stage("Both corpora", reader, both, loss, rate=recipe.head_rate, rates=rates)


def _gold_loss(logits: Logits, lesson: Lesson) -> Tensor:
    losses = log_loss(logits.table, gold_table(logits.table, lesson.targets))
    losses = losses + supersense_loss(logits, lesson.targets)
    return (losses * lesson.known).sum() / lesson.known.sum().clamp_min(1)


def _odds(logits: Logits) -> Tensor:
    """The log odds that each target has a sense."""
    return logits.table[:, :-1].logsumexp(dim=1) - logits.table[:, -1]


def _unmarked_loss(logits: Logits, lesson: Lesson, before: Tensor) -> Tensor:
    """Phrases keep their probability of having a sense, and words that had none stay so.

    The written corpus marks nearly nothing as senseless, and its style is easy to tell.
    """
    changes = binary_cross_entropy_with_logits(_odds(logits), before, reduction="none")
    weights = torch.where(lesson.targets.joins > 0, _PHRASE_WEIGHT, before < 0.2)
    weights = weights * ~lesson.known * (lesson.marks == 0) * lesson.targets.optional
    return (weights * changes).sum() / weights.sum().clamp_min(1)


def _prototype_loss(uses: Tensor, keys: Tensor) -> Tensor:
    """Each use must be nearer to its sense's other uses than to another sense's."""
    _, numbers, counts = keys.unique(return_inverse=True, return_counts=True)
    sums = uses.new_zeros(len(counts), uses.shape[1]).index_add(0, numbers, uses)
    has_others = counts[numbers] > 1
    uses, numbers = uses[has_others], numbers[has_others]
    own = (uses * normalize(sums[numbers] - uses, dim=1)).sum(dim=1, keepdim=True)
    cosines = (uses @ normalize(sums, dim=1).T).scatter(1, numbers.unsqueeze(1), own)
    return cross_entropy(_PROTOTYPE_SCALE * cosines, numbers, reduction="sum") / max(len(uses), 1)


def _boosts(inventory: Inventory, sections: Sequence[Section]) -> Tensor:
    """The corpus shows all senses equally often. Added to logits, these leave a model its prior."""
    priors = [1.0] * len(inventory.keys)
    for section in sections:
        for sense in section.senses:
            if sense.key in inventory.sense_ids:
                priors[inventory.sense_ids[sense.key]] = section.share * sense.share / 100**2
    return -((torch.tensor(priors) + _PRIOR_FLOOR) / (1 + _PRIOR_FLOOR)).log()


def _annotated_batches(
    records: Sequence[Record], n_words: int, random: Random
) -> list[list[Record]]:
    """A document is cut in several ways, and an example of one sentence is used once."""
    passages = [
        augment(passage, random)
        for record in records
        for _ in range(_CUTTINGS if len(record.sentence_starts) > 1 else 1)
        for passage in cut_passages(record, PASSAGE_WORDS, random)
        if passage.instances
    ]
    return by_length(random.sample(passages, len(passages)), n_words)


def _written_batches(sections: Sequence[Section], size: int, random: Random) -> list[list[Record]]:
    """A lemma's senses come together, as each other's hardest rivals."""
    groups = [
        list(chain.from_iterable(group))
        for senses in drills.by_lemma(sections)
        for group in minibatch(random.sample(senses, len(senses)), _SENSES_TOGETHER)
    ]
    batches: list[list[Record]] = [[]]
    for group in random.sample(groups, len(groups)):
        if len(batches[-1]) >= size:
            batches.append([])
        batches[-1] += group
    n_lines, hard = sum(map(len, groups)), drills.hard_lines(sections)
    others = [
        *islice(_endless(hard, random), int(_HARD * n_lines) if hard else 0),
        *drills.lone_words(sections, int(_LONE * n_lines), random),
        *drills.joined_lines(sections, int(_JOINED * n_lines), random),
    ]
    return [
        [drills.vary(line, random) for line in batch + others[i :: len(batches)]]
        for i, batch in enumerate(batches)
    ]


def _endless(items: list[Item], random: Random) -> Iterator[Item]:
    while True:
        yield from random.sample(items, len(items))
