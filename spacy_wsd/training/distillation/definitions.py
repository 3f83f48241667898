"""Teaching a small encoder to give, from a definition alone, the tagger's vector for it."""

from random import Random

import torch
from tqdm import tqdm

from ...inventory import Inventory
from ...models.glosses import MAX_PIECES, Definitions, gloss_text, gloss_texts, padded
from ...networks.definitions import DefinitionEncoder
from ...networks.pieces import PieceTransformer
from ...networks.pretrained import copy_weights, load_pretrained

HOLD_OUT_EVERY = 50  # synsets; they measure what the encoder does with definitions new to it


def train_definition_encoder(
    encoder: PieceTransformer,
    synset_vectors: torch.Tensor,
    inventory: Inventory,
    definitions: Definitions,
    *,
    pretrained: str,
    steps: int,
    batch_size: int,
) -> tuple[DefinitionEncoder, float]:
    """Return the encoder, and its mean cosine with the vectors of the held-out synsets.

    Half the glosses that it sees are as a glossary has them: one lemma and a definition.
    """
    torch.manual_seed(0)
    random = Random(0)
    transformer, tokenizer = load_pretrained(pretrained)
    module = DefinitionEncoder(config=encoder.spec["config"], sense_width=synset_vectors.shape[1])
    copy_weights(transformer, module.transformer)
    module.to(encoder.device).train()
    embeddings = encoder.transformer.get_input_embeddings().requires_grad_(False)
    texts = [
        gloss_text([inventory.lemmas[random.choice(inventory.members_of(i) or [0])]], [], text)
        for i, text in enumerate(definitions.texts)
    ] + gloss_texts(inventory, definitions)
    pieces = padded(tokenizer(texts, truncation=True, max_length=MAX_PIECES).input_ids, MAX_PIECES)
    pieces, n_synsets = pieces.to(encoder.device), inventory.n_synsets
    numbers = torch.arange(len(texts), device=encoder.device)
    is_held_out = numbers % n_synsets % HOLD_OUT_EVERY == 0
    rows = numbers[~is_held_out]

    def cosines(batch: torch.Tensor) -> torch.Tensor:
        return (module(embeddings, pieces[batch]) * synset_vectors[batch % n_synsets]).sum(dim=1)

    optimizer = torch.optim.AdamW(module.parameters(), betas=(0.9, 0.98), fused=True)
    for step in tqdm(range(steps), desc="Learning definitions", mininterval=5):
        optimizer.param_groups[0]["lr"] = 5e-4 * min(20 * (step + 1) / steps, 1 - step / steps)
        batch = rows[torch.randint(len(rows), (batch_size,), device=rows.device)]
        (1 - cosines(batch)).mean().backward()
        torch.nn.utils.clip_grad_norm_(module.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
    module.eval()
    with torch.no_grad():
        return module, float(cosines(numbers[is_held_out & (numbers < n_synsets)]).mean())
