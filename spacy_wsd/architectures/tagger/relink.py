"""Giving a trained tagger another inventory, with no training."""

from collections import defaultdict
from dataclasses import replace
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import normalize, one_hot, pad

from ...inventory import POS_TAGS, Inventory
from ...inventory.linking import Linked
from ...inventory.rows import UNKNOWN
from ...nn.ridge import regress
from .evidence import NO_ROW
from .terms import N_OTHERS

_SAME_MEANING = 0.45  # a cosine


def relink_tagger(
    weights: dict[str, Tensor], spec: dict[str, Any], known: Inventory, linked: Linked
) -> Inventory:
    old = weights["synsets.table.weight"]
    new = weights["synsets.table.weight"] = old[linked.sources]
    if linked.described:
        new[list(linked.described)] = linked.vectors
    inventory = linked.inventory
    if spec["n_corrections"]:
        keys = (
            known.keys[i] if i != UNKNOWN else "" for i in weights["corrections.senses"].tolist()
        )
        weights["corrections.senses"] = torch.tensor(
            [inventory.sense_ids.get(k, UNKNOWN) for k in keys]
        )
    if spec.get("evidence"):
        _relink_evidence(weights, spec, known, inventory)
    if inventory.glosses and "noun.person" in known.supersenses:
        _add_term_gate(weights, spec, known, old, linked)
    supersenses = inventory.synset_supersenses
    if (supersenses == UNKNOWN).any():
        guesses = _guess_supersenses(known, old, inventory, new)
        supersenses = np.where(supersenses == UNKNOWN, guesses, supersenses).astype(np.int32)
    spec["n_synsets"] = len(new)
    return replace(inventory, synset_supersenses=supersenses)


def _relink_evidence(
    weights: dict[str, Tensor], spec: dict[str, Any], known: Inventory, inventory: Inventory
) -> None:
    """Evidence follows keys. A word that gains a sense loses its rivals, as it may be one."""
    old = torch.tensor([known.sense_ids.get(key, UNKNOWN) for key in inventory.keys])
    rows, rivals = (
        pad(weights[f"evidence.{name}"], (0, 1), value=NO_ROW)[old] for name in ("rows", "rivals")
    )
    modern = spec["evidence"]["modern"]
    for i, key in enumerate(modern):
        if key in inventory.sense_ids and key not in known.sense_ids:
            sense = inventory.sense_ids[key]
            rows[sense] = spec["evidence"]["n_rows"] - len(modern) + i
            weights["synsets.table.weight"][inventory.sense_synsets[sense]] = weights[
                "evidence.modern_synsets"
            ][i]
    grown = {inventory.lemmas[sense].lower() for sense in (old == UNKNOWN).nonzero()[:, 0].tolist()}
    rivals[[lemma.lower() in grown for lemma in inventory.lemmas]] = NO_ROW
    weights |= {"evidence.rows": rows, "evidence.rivals": rivals}
    spec["evidence"] = spec["evidence"] | {"n_senses": len(old)}


def _add_term_gate(
    weights: dict[str, Tensor],
    spec: dict[str, Any],
    known: Inventory,
    old: Tensor,
    linked: Linked,
) -> None:
    """A lost sense that is like one of its word's terms is that term, and no other meaning."""
    inventory = linked.inventory
    first, terms = inventory.n_lexicon_synsets, normalize(weights["synsets.table.weight"], dim=1)
    own, lost = defaultdict(list), defaultdict(list)
    for synset in range(first, inventory.n_synsets):
        own[inventory.lemmas[inventory.members_of(synset)[0]].lower()].append(synset)
    for sense in np.argsort(known.sense_ranks, kind="stable").tolist():
        if (lemma := known.lemmas[sense].lower()) in own and known.keys[
            sense
        ] not in inventory.sense_ids:
            lost[lemma].append(known.sense_synsets[sense])
    rows = torch.zeros(inventory.n_synsets - first, N_OTHERS, dtype=torch.int32)
    others = [torch.zeros(old.shape[1])]
    for lemma, synsets in lost.items():
        vectors = normalize(old[synsets], dim=1)
        kept = vectors[(vectors @ terms[own[lemma]].T).amax(dim=1) < _SAME_MEANING][:N_OTHERS]
        rows[torch.tensor(own[lemma]) - first, : len(kept)] = torch.arange(len(kept)).int() + len(
            others
        )
        others += kept
    words = {
        known.lemmas[i].lower()
        for i in np.flatnonzero(known.sense_synsets < known.n_lexicon_synsets)
    }
    coined = torch.zeros(len(rows), dtype=torch.bool)
    for lemma, synsets in own.items():
        is_coined = lemma not in words and not all(map(linked.is_familiar, lemma.split()))
        coined[torch.tensor(synsets) - first] = is_coined
    weights |= {"terms.rows": rows, "terms.others": torch.stack(others), "terms.coined": coined}
    person = known.supersenses.index("noun.person")
    spec["terms"] = {
        "first": first,
        "n_terms": len(rows),
        "n_others": len(others),
        "person": person,
    }


def _guess_supersenses(
    known: Inventory, old: Tensor, inventory: Inventory, new: Tensor
) -> np.ndarray:
    """By ridge regression on the known synsets' vectors, among those of the part of speech."""
    labels = torch.as_tensor(known.synset_supersenses.astype(np.int64))
    scores = regress(old, one_hot(labels, len(known.supersenses)).float(), new).numpy()
    fits = np.array([[s.upper().startswith(tag) for s in known.supersenses] for tag in POS_TAGS])
    pos = np.zeros(inventory.n_synsets, dtype=int)
    pos[inventory.sense_synsets] = inventory.entry_pos[inventory.sense_entries]
    return (scores + 10 * fits[pos]).argmax(axis=1)
