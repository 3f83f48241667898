"""Giving a trained tagger another inventory, with no training."""

from dataclasses import replace
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import one_hot, pad

from ...inventory import POS_TAGS, Inventory
from ...inventory.linking import Linked
from ...inventory.rows import UNKNOWN
from .evidence import NO_ROW


def relink_tagger(
    weights: dict[str, Tensor], spec: dict[str, Any], known: Inventory, linked: Linked
) -> Inventory:
    old = weights["synsets.table.weight"]
    new = weights["synsets.table.weight"] = old[linked.sources]
    if linked.described:
        new[list(linked.described)] = linked.vectors
    inventory = linked.inventory
    if spec.get("evidence"):
        _relink_evidence(weights, spec, known, inventory)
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


def _guess_supersenses(
    known: Inventory, old: Tensor, inventory: Inventory, new: Tensor
) -> np.ndarray:
    """By ridge regression on the known synsets' vectors, among those of the part of speech."""
    labels = torch.as_tensor(known.synset_supersenses.astype(np.int64))
    inputs = pad(old, (0, 1), value=1.0)
    targets = inputs.T @ one_hot(labels, len(known.supersenses)).float()
    solution = torch.linalg.solve(inputs.T @ inputs + torch.eye(inputs.shape[1]), targets)
    scores = (pad(new, (0, 1), value=1.0) @ solution).numpy()
    fits = np.array([[s.upper().startswith(tag) for s in known.supersenses] for tag in POS_TAGS])
    pos = np.zeros(inventory.n_synsets, dtype=int)
    pos[inventory.sense_synsets] = inventory.entry_pos[inventory.sense_entries]
    return (scores + 10 * fits[pos]).argmax(axis=1)
