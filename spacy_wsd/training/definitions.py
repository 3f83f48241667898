"""Teaching a small encoder to give, from a definition alone, a tagger's vector for it."""

from random import Random
from typing import Any

import numpy as np
import torch
from tqdm import tqdm

from ..errors import WsdError
from ..inventory import Inventory
from ..models.bridge import network_of
from ..models.encoders import encoder_shim
from ..models.glosses import gloss_text, gloss_texts, padded, read_definitions
from ..networks.definitions import MAX_PIECES, DefinitionEncoder
from ..networks.onnx_graph import is_supported
from ..networks.pretrained import copy_weights, describe, load_pretrained
from ..networks.tagger import Tagger
from ..networks.weights import Packed
from ..pipeline.component import SenseTagger

HOLD_OUT_EVERY = 12  # synsets; they measure what the encoder does with definitions new to it
STEPS, BATCH_SIZE = 800, 96
_AMBIGUOUS_WEIGHT = 4.0  # the tagger's training shaped those synsets' vectors most
_LEARN_RATE = 5e-4  # for batches of 1,024; it goes with the root of their size
_HEAD_RATE = 1e-3


def add_definition_encoder(
    tagger: SenseTagger,
    pretrained: str,
    *,
    teacher: SenseTagger | None = None,
    steps: int = STEPS,
    batch_size: int = BATCH_SIZE,
) -> float:
    """Give the tagger an encoder, and return its mean cosine on the held-out synsets.

    It starts from `pretrained`, or from what the tagger's `teacher` has made of that encoder.
    """
    shim, network = encoder_shim(tagger.warm_up().model), network_of(tagger.model)
    if shim is None or not isinstance(network, Tagger):
        raise WsdError("Only a spacy-wsd.Tagger.v1 over a PieceEncoder.v1 can learn definitions.")
    torch.manual_seed(0)
    transformer, tokenizer = load_pretrained(pretrained)
    if teacher is not None:
        transformer = _gloss_encoder(teacher, transformer)
    embeddings = shim.module.transformer.get_input_embeddings().requires_grad_(False)
    config = describe(transformer) | {"hidden_dropout_prob": 0.0}
    fits = transformer.get_input_embeddings().weight.shape == embeddings.weight.shape
    if not fits or not is_supported(config):
        raise WsdError(f"{pretrained} must be the BERT-like encoder that the tagger started from.")
    vectors, device = network.compact().state_dict()["synsets.table.weight"], network.device
    module = DefinitionEncoder(config=config, sense_width=vectors.shape[1])
    copy_weights(transformer, module.transformer)
    module.to(device).train()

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

    groups = [{"params": part.parameters()} for part in (module.transformer, module.head)]
    optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)
    rates = _LEARN_RATE * (batch_size / 1024) ** 0.5, _HEAD_RATE
    for step, batch in enumerate(tqdm(batches, desc="Learning definitions", mininterval=5)):
        for group, rate in zip(optimizer.param_groups, rates, strict=True):
            group["lr"] = rate * min(20 * (step + 1) / steps, 1 - step / steps)
        (1 - cosines(batch)).mean().backward()
        torch.nn.utils.clip_grad_norm_(module.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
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
    random, definitions = Random(0), read_definitions(inventory)
    return [
        gloss_text(
            [inventory.lemmas[random.choice(inventory.members_of(i) or [0])]],
            [],
            definitions.texts[i],
            definitions.examples[i][:n_examples],
        )
        for n_examples in (0, 2)
        for i in range(inventory.n_synsets)
    ] + gloss_texts(inventory, definitions)
