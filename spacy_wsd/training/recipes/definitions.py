"""Teaching a small encoder to give, from a definition alone, a tagger's vector for it."""

import hashlib
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
import torch

from ...architectures.tagger.definitions import MAX_PIECES, DefinitionEncoder
from ...architectures.tagger.glosses import gloss_texts, lexicon_glosses
from ...architectures.tagger.parts import tagger_parts
from ...bridge.model import network_of
from ...encoders.families import family_of
from ...encoders.pretrained import copy_weights, describe, load_pretrained
from ...encoders.texts import padded
from ...errors import WsdError
from ...inventory import Inventory
from ...nn.weights import Packed
from ...pipeline.component import SenseTagger
from ..stages import resumable_stages, run_stage

HOLD_OUT_EVERY = 12  # synsets; they measure what the encoder does with definitions new to it
STEPS, BATCH_SIZE = 800, 96
_AMBIGUOUS_WEIGHT = 4.0  # the tagger's training shaped those synsets' vectors most
_LEARN_RATE = 5e-4  # for batches of 1,024; it goes with the root of their size
_HEAD_RATE = 1e-3


def add_definition_encoder(
    tagger: SenseTagger,
    pretrained: str,
    folder: Path,
    *,
    teacher: SenseTagger | None = None,
    steps: int = STEPS,
    batch_size: int = BATCH_SIZE,
) -> float:
    """Give the tagger an encoder, and return its mean cosine on the held-out synsets.

    It starts from `pretrained`, or from what the tagger's `teacher` has made of that encoder.
    Checkpoints wait in `folder`, for a rerun.
    """
    _, network, shim, _ = tagger_parts(tagger.warm_up().model, "Learning definitions")
    torch.manual_seed(0)
    transformer, tokenizer = load_pretrained(pretrained)
    if teacher is not None:
        transformer = _gloss_encoder(teacher, transformer)
    embeddings = shim.module.transformer.get_input_embeddings().requires_grad_(False)
    config = describe(transformer) | {"hidden_dropout_prob": 0.0}
    fits = transformer.get_input_embeddings().weight.shape == embeddings.weight.shape
    if not fits or not family_of(config).onnx:
        raise WsdError(f"{pretrained} must be the BERT-like encoder that the tagger started from.")
    vectors, device = network.compact().state_dict()["synsets.table.weight"], network.device
    module = DefinitionEncoder(config=config, sense_width=vectors.shape[1])
    copy_weights(transformer, module.transformer)
    module.to(device)

    inventory, texts = tagger.inventory, _texts(tagger.inventory)
    pieces = padded(tokenizer(texts, truncation=True, max_length=MAX_PIECES).input_ids, MAX_PIECES)
    pieces, weights = pieces.to(device), torch.ones(inventory.n_synsets)
    is_ambiguous = np.diff(inventory.entry_starts)[inventory.sense_entries] > 1
    weights[inventory.sense_synsets[is_ambiguous].tolist()] = _AMBIGUOUS_WEIGHT
    weights[::HOLD_OUT_EVERY] = 0
    weights = weights.repeat(len(texts) // len(weights))
    batches = torch.multinomial(weights, steps * batch_size, replacement=True).split(batch_size)

    def cosines(rows: torch.Tensor) -> torch.Tensor:
        rows = rows.to(device)
        return (module(embeddings, pieces[rows]) * vectors[rows % len(vectors)]).sum(dim=1)

    def loss(rows: torch.Tensor) -> dict[str, torch.Tensor]:
        return {"cosine": (1 - cosines(rows)).mean()}

    rates = {"transformer.": _LEARN_RATE * (batch_size / 1024) ** 0.5 / _HEAD_RATE}
    inputs = repr([steps, batch_size, teacher is None]).encode() + vectors.cpu().numpy().tobytes()
    with resumable_stages(folder, hashlib.sha256(inputs).hexdigest()[:16]):
        run_stage("Learning definitions", module, batches, loss, rate=_HEAD_RATE, rates=rates)
    tagger.set_definition_encoder(Packed.of(module.eval(), quantise=True))
    with torch.no_grad():
        return float(cosines(torch.arange(0, inventory.n_synsets, 5 * HOLD_OUT_EVERY)).mean())


def _gloss_encoder(teacher: SenseTagger, pretrained: Any) -> Any:
    tuned = getattr(getattr(network_of(teacher.warm_up().model), "synsets", None), "tuned", None)
    words = pretrained.get_input_embeddings().weight
    if tuned is None or not words.equal(tuned.transformer.get_input_embeddings().weight.cpu()):
        raise WsdError(
            "The teacher must have tuned_glosses, read by the encoder that its student started "
            "from, and must not be compacted."
        )
    return tuned.transformer


def _texts(inventory: Inventory) -> list[str]:
    """Each synset as a glossary has it, without and with examples, and as a wordnet does."""
    random, glosses = Random(0), lexicon_glosses(inventory)
    return [
        glosses[i].text(
            [inventory.lemmas[random.choice(inventory.members_of(i) or [0])]], (), n_examples
        )
        for n_examples in (0, 2)
        for i in range(inventory.n_synsets)
    ] + gloss_texts(inventory, glosses)
