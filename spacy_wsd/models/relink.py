"""Giving a trained network another inventory, with no training."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import one_hot, pad

from ..errors import WsdError
from ..inventory import POS_TAGS, Inventory
from ..inventory.linking import Description, Linked
from ..inventory.rows import UNKNOWN
from ..networks.blstm import BlstmTagger
from ..networks.outputs import UNSEEN_SENSE
from ..networks.seq2seq import Seq2Seq
from ..networks.tagger import Tagger
from ..networks.weights import Packed
from .bridge import SenseModel, network_of
from .shim import module_shims

Embed = Callable[[Sequence[Description]], Tensor]


def check_relinkable(model: SenseModel) -> None:
    if not isinstance(network_of(model), Tagger | BlstmTagger | Seq2Seq):
        raise WsdError("A tree CRF keeps the lexicon that it was trained with.")


@torch.no_grad()
def relink(model: SenseModel, known: Inventory, linked: Linked, embed: Embed) -> Inventory:
    """Change the model's network, and return the inventory that it then has."""
    (shim,) = module_shims(model.get_ref("network"))
    network = shim.module.compact()
    weights = {name: value.cpu() for name, value in network.state_dict().items()}
    if isinstance(network, Tagger):
        inventory, changes = _relink_tagger(weights, known, linked, embed)
    else:
        inventory = _relink_outputs(weights, known, linked)
        changes = {"outputs": network.spec["outputs"] | {"n_senses": len(inventory.keys)}}
    relinked = type(network)(**network.spec | changes | {"inventory": inventory.fingerprint})
    relinked.load_state_dict(weights, assign=True)
    shim.unpack(Packed.of(relinked, quantise=shim.is_compact))
    return inventory


def _relink_tagger(
    weights: dict[str, Tensor], known: Inventory, linked: Linked, embed: Embed
) -> tuple[Inventory, dict[str, Any]]:
    old = weights["synsets.table.weight"]
    new = weights["synsets.table.weight"] = old[linked.sources]
    if linked.described:
        new[list(linked.described)] = embed(list(linked.described.values()))
    inventory = linked.inventory
    supersenses = inventory.synset_supersenses
    if (supersenses == UNKNOWN).any():
        guesses = _guess_supersenses(known, old, inventory, new)
        supersenses = np.where(supersenses == UNKNOWN, guesses, supersenses).astype(np.int32)
    return replace(inventory, synset_supersenses=supersenses), {"n_synsets": len(new)}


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


def _relink_outputs(weights: dict[str, Tensor], known: Inventory, linked: Linked) -> Inventory:
    """A sense takes its synset's output. A word with no trained synset backs off to the tiers."""
    inventory = linked.inventory
    inventory = replace(inventory, synset_supersenses=inventory.synset_supersenses.clip(0))
    synset_rows = np.full(known.n_synsets, UNSEEN_SENSE, dtype=np.int32)
    synset_rows[known.sense_synsets] = weights["outputs.sense_rows"].numpy()
    rows = synset_rows[np.array(linked.sources)[inventory.sense_synsets]]
    is_seen = np.bincount(inventory.sense_entries, rows != UNSEEN_SENSE) > 0
    same = [known.sense_ids.get(key, UNKNOWN) for key in inventory.keys]
    weights |= {
        "outputs.sense_rows": torch.as_tensor(rows),
        "outputs.entry_counts": torch.as_tensor(2 * is_seen[inventory.sense_entries]).byte(),
        "outputs.back_off": torch.as_tensor(np.log(inventory.zipf_shares)).float(),
        "outputs.sense_biases.weight": pad(weights["outputs.sense_biases.weight"], (0, 0, 0, 1))[
            same
        ],
    }
    return inventory
