"""Features for choosing a target's lemma and part of speech, or no sense, in parsed text."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from spacy.parts_of_speech import IDS

from ...inventory import POS_TAGS, Inventory
from ...nn.hashed import Features
from ...targets.target import Target
from ...targets.tree import Parse
from .crf import Readings
from .hashing import mix, to_tensor

_PRIOR = 2.0  # for a reading that the tagger and the parser agree with; against any other
_CONTENT_TAGS = np.array([IDS[tag] for tag in POS_TAGS], dtype=np.uint64)


class ReadingTable(NamedTuple):
    """Some targets' candidates laid end to end, in runs that share an entry."""

    senses: NDArray[np.int64]  # [n_candidates]
    readings: NDArray[np.int64]  # [n_candidates]
    starts: NDArray[np.int64]  # [n_readings + 1] in the candidates
    target_starts: NDArray[np.int64]  # [n_targets + 1] in the readings
    tensors: Readings


def list_readings(
    inventory: Inventory, parsed: Sequence[tuple[Parse, Sequence[Target]]], device: torch.device
) -> ReadingTable:
    targets = [target for _, found in parsed for target in found]
    senses = np.concatenate([target.candidates.senses for target in targets])
    is_first = inventory.sense_ranks[senses] == 0
    (starts,) = is_first.nonzero()
    sizes = [len(target.candidates.senses) for target in targets]
    owners = np.repeat(np.arange(len(targets)), sizes)[starts]
    entries = inventory.sense_entries[senses[starts]]
    cues = np.concatenate([target.candidates.cues for target in targets])[starts]
    described = np.concatenate([_describe(*pair) for pair in parsed])[owners]
    pos, is_connected, contexts = inventory.entry_pos[entries], described[:, 1], described[:, 2:]
    labels = np.stack([mix(0, entries), mix(1, pos, cues[:, 1]), mix(2, *cues.T)], axis=1)
    keys = to_tensor((contexts[:, :, None] ^ labels[:, None, :]).reshape(len(starts), -1), device)
    agrees = (described[:, 0] == _CONTENT_TAGS[pos]) & (is_connected == 1)
    numbers = torch.arange(len(starts), device=device)
    tensors = Readings(
        Features(keys, torch.ones_like(keys, dtype=torch.bool), numbers),
        torch.as_tensor(np.where(agrees, _PRIOR, -_PRIOR), dtype=torch.float32, device=device),
        to_tensor(owners, device),
        to_tensor([target.optional for target in targets], device).bool(),
    )
    target_starts = np.searchsorted(owners, np.arange(len(targets) + 1))
    ends = np.append(starts, len(senses))
    return ReadingTable(senses, is_first.cumsum() - 1, ends, target_starts, tensors)


def _describe(parse: Parse, targets: Sequence[Target]) -> NDArray[np.uint64]:
    """For each target: its head's part of speech, whether it is one subtree, and its contexts."""
    units = [target.tokens for target in targets]
    rows = [
        (u[0], u[0], u[0], 1)
        if len(u) == 1
        else (u[0], u[-1], parse.head_of(u), parse.is_connected(u))
        for u in units
    ]
    first, last, head, is_connected = np.array(rows, dtype=np.int64).reshape(-1, 4).T
    columns = parse.doc.to_array(["LOWER", "LEMMA", "TAG", "POS", "DEP", "IS_LOWER", "SENT_START"])
    # The extra row is what lies before the first token and after the last.
    word, lemma, tag, pos, dep, is_lower, opens = np.pad(columns, ((0, 1), (0, 0))).T
    contexts = [
        (is_connected,),
        (tag[head],),
        (pos[head], dep[head]),
        (word[head], lemma[head]),
        (is_connected, tag[last], dep[last]),
        (is_lower[head], opens[head] == 1, tag[head]),
        (tag[first - 1], pos[head]),
        (tag[last + 1], pos[head]),
        (word[first - 1],),
        (word[last + 1],),
        (lemma[parse.heads[head]],),
    ]
    hashes = [mix(i, *parts) for i, parts in enumerate(contexts)]
    return np.stack([pos[head], is_connected.astype(np.uint64), *hashes], axis=1)
