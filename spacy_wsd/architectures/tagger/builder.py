"""The `spacy-wsd.Tagger.v1` architecture."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch

from ...bridge.census import Census
from ...bridge.model import Batch, Blueprint, Encoder, SenseModel, build_sense_model
from ...encoders.pretrained import copy_weights, describe, load_pretrained
from ...errors import WsdError
from ...inventory import POS_TAGS, Inventory
from ...targets.spelling import Case, Join
from ...targets.target import N_CUES, Gold, Target
from .glosses import read_glosses
from .network import Tagger
from .relink import relink_tagger
from .tensors import TargetTensors

_GLOSS_BASE_RATE = 0.005
_N_RANKS = 8  # later senses share the last rank
_TARGETS_AT_ONCE = 512  # bounds the memory of a long Doc


def build_tagger(
    tok2vec: Encoder,
    sense_width: int = 256,
    glosses: str | None = None,
    rate_factor: float = 1.0,
    tuned_glosses: int = 0,
    gloss_rate_factor: float = 0.03,
    contrast: float = 0.0,
    sense_rate_factor: float = 1.0,
    synsets: Callable[[Inventory], torch.Tensor] | None = None,
) -> SenseModel:
    """Classify each target from its tokens' vectors.

    glosses: a file from `spacy-wsd wordnet embed`, read when training starts. Without it,
        each synset learns a free vector, and unseen senses can only be guessed.
    rate_factor: multiplies the optimizer's learning rate for the layers after the encoder.
    tuned_glosses: their encoder is tuned before training, on this many at a step.
    gloss_rate_factor: how fast it learns, unless the config has its own `GlossTuning.v1`.
    contrast: the weight of a loss against all the synsets in a batch. Another language's words
        have other sets of candidates, which English ones alone never compare.
    sense_rate_factor: multiplies the learning rate further for each synset's own weights.
    synsets: gives trained vectors to start from, in place of `glosses`.
    """
    if glosses and synsets:
        raise WsdError("Give either `glosses` or `synsets`, not both.")
    if tuned_glosses and glosses is None:
        raise WsdError("tuned_glosses needs `glosses`, a file from `spacy-wsd wordnet embed`.")
    return build_sense_model(
        tok2vec,
        TaggerBlueprint(sense_width, glosses, tuned_glosses, gloss_rate_factor, contrast, synsets),
        identity=f"Tagger(sense_width={sense_width}, glosses={glosses is not None})",
        rates={"": rate_factor}
        | dict.fromkeys(["synsets.table.", "synsets.own."], sense_rate_factor),
    )


@dataclass
class TaggerBlueprint(Blueprint):
    sense_width: int
    glosses: str | None
    tuned_glosses: int = 0
    gloss_rate_factor: float = 0.0
    contrast: float = 0.0
    synsets: Callable[[Inventory], torch.Tensor] | None = None
    network_type = Tagger
    relink = staticmethod(relink_tagger)

    def __post_init__(self) -> None:
        self.loss_weights = {"contrast": self.contrast}
        if self.tuned_glosses:
            rate = _GLOSS_BASE_RATE * self.gloss_rate_factor
            self.default_prepare = {"@misc": "spacy-wsd.GlossTuning.v1", "gloss_rate": rate}

    def build(self, census: Census, token_width: int) -> Tagger:
        inventory = census.inventory
        glosses = read_glosses(Path(self.glosses), inventory) if self.glosses else None
        shape: dict[str, Any] | None = None
        if glosses is not None:
            shape = {
                "gloss_width": glosses.vectors.shape[1],
                "n_neighbours": glosses.neighbours.shape[1],
            }
            if self.tuned_glosses:
                if glosses.pieces is None:
                    raise WsdError(
                        f"{self.glosses} has only vectors. Run `spacy-wsd wordnet embed`."
                    )
                pretrained, _ = load_pretrained(glosses.encoder)
                shape["tuned"] = {
                    "config": describe(pretrained),
                    "n_pieces": glosses.pieces.shape[1],
                }
        tagger = Tagger(
            inventory=inventory.fingerprint,
            token_width=token_width,
            sense_width=self.sense_width,
            n_synsets=inventory.n_synsets,
            n_supersenses=len(inventory.supersenses),
            n_ranks=len(POS_TAGS) * _N_RANKS,
            n_cues=N_CUES,
            n_joins=len(Join),
            glosses=shape,
        )
        # Zipf's law: the nth sense is about 1/n as frequent as the first.
        prior = -torch.arange(1.0, _N_RANKS + 1).log().repeat(len(POS_TAGS))
        tagger.start(prior, glosses[:2] if glosses else None)
        if glosses is not None and self.tuned_glosses:
            tuned: Any = tagger.synsets.tuned
            tuned.pieces.copy_(glosses.pieces)
            copy_weights(pretrained, tuned.transformer)
        if self.synsets:
            if (vectors := self.synsets(inventory)).shape[1] != self.sense_width:
                raise WsdError(f"These `synsets` need a sense_width of {vectors.shape[1]}.")
            tagger.synsets.load_state_dict({"table.weight": vectors})
        return tagger

    def featurise(self, batch: Batch, network: Tagger) -> list[TargetTensors]:
        rows: list[tuple[int, Target, Gold]] = []
        offset = 0
        for i, (doc, targets) in enumerate(zip(batch.docs, batch.targets, strict=True)):
            if batch.gold is None:
                rows += [(offset, target, None) for target in targets]
            else:
                pairs = zip(targets, batch.gold[i], strict=True)
                rows += [(offset, target, gold) for target, gold in pairs if gold is not None]
            offset += len(doc)
        if batch.gold is not None:  # in one part, so that each synset is encoded once
            return [to_tensors(batch.inventory, rows, network.device)] if rows else []
        return target_tensors(batch.inventory, rows, network.device)


def target_tensors(
    inventory: Inventory, rows: Sequence[tuple[int, Target, Gold]], device: torch.device
) -> list[TargetTensors]:
    """Each row is the batch's number of a Doc's first token, a target of that Doc, and its gold."""
    return [
        to_tensors(inventory, rows[start : start + _TARGETS_AT_ONCE], device)
        for start in range(0, len(rows), _TARGETS_AT_ONCE)
    ]


def rank_rows(inventory: Inventory, senses: np.ndarray) -> np.ndarray:
    """Each sense's row in `Tagger.ranks`."""
    pos = inventory.entry_pos[inventory.sense_entries[senses]]
    return pos * _N_RANKS + np.minimum(inventory.sense_tiers[senses], _N_RANKS - 1)


def to_tensors(
    inventory: Inventory, rows: Sequence[tuple[int, Target, Gold]], device: torch.device
) -> TargetTensors:
    targets = [target for _, target, _ in rows]
    n_tokens = np.array([len(target.tokens) for target in targets])
    n_candidates = np.array([len(target.candidates.senses) for target in targets])
    owners = np.repeat(np.arange(len(targets)), n_candidates)
    senses = np.concatenate([target.candidates.senses for target in targets])
    synsets = inventory.sense_synsets[senses]
    entries = inventory.sense_entries[senses]
    cues = np.concatenate([target.candidates.cues for target in targets])
    text_case, lemma_case = np.divmod(cues[:, 0], len(Case))
    gold = [accepted for _, _, accepted in rows if accepted is not None]

    def ids(values: object) -> torch.Tensor:
        return torch.as_tensor(np.asarray(values, dtype=np.int64), device=device)

    return TargetTensors(
        tokens=ids([offset + i for offset, target, _ in rows for i in target.tokens]),
        token_starts=ids(n_tokens.cumsum() - n_tokens),
        joins=ids([target.join for target in targets]),
        optional=ids([target.optional for target in targets]).bool(),
        owners=ids(owners),
        positions=ids(np.arange(len(senses)) - (n_candidates.cumsum() - n_candidates)[owners]),
        senses=ids(senses),
        readings=ids((np.diff(entries, prepend=-1) | np.diff(owners, prepend=-1) != 0).cumsum()),
        terms=ids(
            (synsets >= inventory.n_lexicon_synsets)
            & np.array([t.is_content for t in targets])[owners]
        ).bool(),
        capitals=ids(text_case).bool(),
        cased=ids(text_case * (text_case == lemma_case)).bool(),
        synsets=ids(synsets),
        supersenses=ids(inventory.synset_supersenses[synsets]),
        ranks=ids(rank_rows(inventory, senses)),
        cues=ids(cues),
        accepted=ids(np.concatenate(gold) if gold else []).bool(),
    )
