"""From Docs, targets and gold to the steps that the sequence models read."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from spacy.parts_of_speech import IDS
from spacy.tokens import Doc

from ...bridge.model import Batch
from ...inventory import POS_TAGS, Inventory
from ...nn.transfer import to_ids
from ...targets.spelling import Join
from ...targets.target import Gold, Target
from ...targets.windows import windows
from .recurrent import Layout
from .steps import MAX_REACH, UNKNOWN, WORD, StepGold, Steps

N_KINDS = 1 + len(POS_TAGS) * len(Join)
# The universal tagset of Petrov, Das and McDonald (2012), under spaCy's names.
UNIVERSAL_TAGS = (*POS_TAGS, "PRON", "DET", "ADP", "NUM", "CCONJ", "PART", "PUNCT", "X")

_TAG_NUMBERS = {int(IDS[tag]): i for i, tag in enumerate(UNIVERSAL_TAGS)}
_MAX_SENTENCE = 200  # words; a longer one is cut evenly
_STEPS_AT_ONCE = 4096  # bounds the memory of a long Doc
_ITSELF = np.array([WORD])
_YES, _NO = np.array([True]), np.array([False])


class _Group(NamedTuple):
    """The answers that one target gives a step, or the word itself."""

    senses: NDArray[np.int64]
    join: int
    covers: int
    accepted: NDArray[np.bool_]


class _Step(NamedTuple):
    token: int
    word: int
    groups: list[_Group]
    is_unit: bool
    pos: int


def make_steps(batch: Batch, device: torch.device, *, copy_unannotated: bool) -> list[Steps]:
    """Training skips the sentences that have no gold; prediction, those with no target."""
    parts: list[list[list[_Step]]] = []
    room = offset = 0
    for i, doc in enumerate(batch.docs):
        gold = batch.gold[i] if batch.gold else None
        tags = _gold_tags(doc, batch.references[i]) if gold else [UNKNOWN] * len(doc)
        for sentence in _sentences(doc, offset, batch.targets[i], gold, tags, copy_unannotated):
            if len(sentence) > room:
                parts.append([])
                room = _STEPS_AT_ONCE
            parts[-1].append(sentence)
            room -= len(sentence)
        offset += len(doc)
    return [_to_tensors(batch.inventory, part, batch.gold is not None, device) for part in parts]


def _gold_tags(doc: Doc, reference: Doc) -> list[int]:
    starts, tags = reference.to_array(["IDX", "POS"]).T
    found = tags[np.searchsorted(starts, doc.to_array("IDX"), side="right") - 1]
    return [_TAG_NUMBERS.get(tag, UNKNOWN) for tag in found.tolist()]


def _sentences(
    doc: Doc,
    offset: int,
    targets: Sequence[Target],
    gold: Sequence[Gold] | None,
    tags: list[int],
    copy_unannotated: bool,
) -> Iterator[list[_Step]]:
    starting = defaultdict(list)
    for i, target in enumerate(targets):
        starting[target.tokens[0]].append((target, gold[i] if gold else None))
    words = doc.to_array("LOWER").view(np.int64).tolist()
    is_word = (doc.to_array("IS_SPACE") == 0).astype(int)
    costs, numbers = is_word.tolist(), is_word.cumsum().tolist()
    for window in windows(doc, costs, size=1, limit=_MAX_SENTENCE):
        found = [accepted for i in window for _, accepted in starting.get(i, ())]
        if not found or (gold is not None and all(accepted is None for accepted in found)):
            continue
        sentence = []
        taken = 0
        for i in filter(costs.__getitem__, window):
            is_unit = not taken & 1
            options = starting.get(i, []) if is_unit else []
            groups, covers = _answers(options, numbers, copy_unannotated)
            if not is_unit:
                groups = [groups[0]._replace(accepted=_NO)]
            sentence.append(
                _Step(offset + i, words[i], groups, is_unit, tags[i] if is_unit else UNKNOWN)
            )
            taken = (taken | covers) >> 1
        yield sentence


def _answers(
    options: list[tuple[Target, Gold]], numbers: list[int], copy_unannotated: bool
) -> tuple[list[_Group], int]:
    """A step's answers, and the later steps that its gold covers."""
    instance = next((t for t, mask in options if mask is not None and mask.any()), None)
    named = [pair for pair in options if not pair[0].optional]
    # Only training may drop a target: prediction owes each one a decision.
    if named and any(mask is not None for _, mask in options):
        options = named
    elif instance is not None:
        # SemCor often tags only the verb of a separated phrasal verb, which refutes nothing.
        options = [(t, mask) for t, mask in options if mask is not None or t.join != Join.GAP]
    groups = [
        _Group(
            target.candidates.senses,
            target.join,
            _covers(target, numbers),
            np.zeros(len(target.candidates.senses), dtype=bool) if mask is None else mask,
        )
        for target, mask in options
    ]
    if not named:
        is_known = copy_unannotated or all(mask is not None for _, mask in options)
        groups.append(_Group(_ITSELF, 0, 0, _YES if instance is None and is_known else _NO))
    return groups, _covers(instance, numbers) if instance else 0


def _covers(target: Target, numbers: list[int]) -> int:
    if len(target.tokens) == 1:
        return 0
    distances = (numbers[i] - numbers[target.tokens[0]] for i in target.tokens[1:])
    return sum(1 << distance for distance in distances if distance <= MAX_REACH)


def _to_tensors(
    inventory: Inventory, sentences: list[list[_Step]], has_gold: bool, device: torch.device
) -> Steps:
    tokens, words, step_groups, is_unit, tags = zip(*(s for x in sentences for s in x), strict=True)
    group_senses, joins, covers, masks = zip(*(g for x in step_groups for g in x), strict=True)
    senses = np.concatenate(group_senses)
    sizes = np.array(list(map(len, group_senses)))
    groups, group_starts = np.repeat(np.arange(len(sizes)), sizes), sizes.cumsum() - sizes
    owners = np.repeat(np.arange(len(tokens)), list(map(len, step_groups)))[groups]
    is_target = senses[group_starts] != WORD
    pos = inventory.entry_pos[inventory.sense_entries[senses]]
    positions = np.arange(len(senses)) - np.searchsorted(owners, owners)
    ids = partial(to_ids, device=device)

    gold = None
    if has_gold:
        accepted = np.concatenate(masks)
        right = accepted & (senses != WORD)
        lex, all_pos = np.full(len(tokens), UNKNOWN), np.array(tags)
        lex[owners[accepted]] = len(inventory.supersenses)  # the paper's `other`
        lex[owners[right]] = inventory.synset_supersenses[inventory.sense_synsets[senses[right]]]
        all_pos[owners[right]] = pos[right]
        gold = StepGold(ids(accepted).bool(), ids(is_unit).bool(), ids(all_pos), ids(lex))
    return Steps(
        layout=Layout(list(map(len, sentences)), device),
        tokens=ids(tokens),
        words=ids(words),
        owners=ids(owners),
        positions=ids(positions),
        senses=ids(senses),
        kinds=ids(np.where(senses == WORD, 0, 1 + pos * len(Join) + np.array(joins)[groups])),
        covers=ids(np.array(covers)[groups]),
        targets=ids((is_target.cumsum() - 1)[groups]),
        candidates=ids(np.arange(len(senses)) - group_starts[groups]),
        n_targets=int(is_target.sum()),
        most_answers=int(positions.max()) + 1,
        gold=gold,
    )
