"""Teaching a small encoder to give, from a definition alone, the tagger's vector for it."""

from random import Random

import torch
from tqdm import tqdm

from ...inventory import Inventory
from ...models.glosses import Definitions, gloss_text, gloss_texts, padded
from ...networks.definitions import MAX_PIECES, DefinitionEncoder
from ...networks.pieces import PieceTransformer
from ...networks.pretrained import copy_weights, load_pretrained

HOLD_OUT_EVERY = 12  # synsets; they measure what the encoder does with definitions new to it
_BATCH_SIZE = 1024
_LEARN_RATE = 5e-4


def train_definition_encoder(
    encoder: PieceTransformer,
    synset_vectors: torch.Tensor,
    inventory: Inventory,
    definitions: Definitions,
    *,
    pretrained: str,
    steps: int,
) -> tuple[DefinitionEncoder, float]:
    """Return the encoder, and its mean cosine with the vectors of the held-out synsets.

    Two glosses in three are as a glossary has them: one lemma, a definition and perhaps examples.
    """
    torch.manual_seed(0)
    random = Random(0)
    transformer, tokenizer = load_pretrained(pretrained)
    module = DefinitionEncoder(config=encoder.spec["config"], sense_width=synset_vectors.shape[1])
    copy_weights(transformer, module.transformer)
    module.to(encoder.device).train()
    embeddings = encoder.transformer.get_input_embeddings().requires_grad_(False)
    n_synsets = inventory.n_synsets
    texts = [
        gloss_text(
            [inventory.lemmas[random.choice(inventory.members_of(i) or [0])]],
            [],
            definitions.texts[i],
            definitions.examples[i][:n_examples],
        )
        for n_examples in (0, 2)
        for i in range(n_synsets)
    ] + gloss_texts(inventory, definitions)
    pieces = padded(tokenizer(texts, truncation=True, max_length=MAX_PIECES).input_ids, MAX_PIECES)
    pieces = pieces.to(encoder.device)
    numbers = torch.arange(len(texts), device=encoder.device)
    is_held_out = numbers % n_synsets % HOLD_OUT_EVERY == 0
    rows = numbers[~is_held_out]

    def cosines(batch: torch.Tensor) -> torch.Tensor:
        return (module(embeddings, pieces[batch]) * synset_vectors[batch % n_synsets]).sum(dim=1)

    optimizer = torch.optim.AdamW(module.parameters(), betas=(0.9, 0.98), fused=True)
    for step in tqdm(range(steps), desc="Learning definitions", mininterval=5):
        share = min(20 * (step + 1) / steps, 1 - step / steps)
        optimizer.param_groups[0]["lr"] = _LEARN_RATE * share
        batch = rows[torch.randint(len(rows), (min(_BATCH_SIZE, len(rows)),), device=rows.device)]
        (1 - cosines(batch)).mean().backward()
        torch.nn.utils.clip_grad_norm_(module.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
    module.eval()
    with torch.no_grad():
        return module, float(cosines(numbers[is_held_out & (numbers < n_synsets)]).mean())
