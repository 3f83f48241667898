"""Training a tagger's own layers before its encoder learns, on contexts that are encoded once.

The encoder then gets no gradients from random layers, and keeps more of what it knew.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from random import Random

import torch
from spacy.training import Example, minibatch_by_words
from spacy.util import minibatch
from torch import Tensor

from ...architectures.tagger.builder import to_tensors
from ...architectures.tagger.parts import TaggerParts, tagger_parts
from ...encoders.piece_encoder import read_windows
from ...files.messages import progress
from ...inventory import Inventory
from ...nn.dropout import set_dropout
from ...nn.precision import mixed_precision
from ...pipeline.component import SenseTagger
from ...pipeline.gold import align_example
from ...targets.finder import TargetFinder
from ...targets.target import Gold, Target
from ..stages import held_still, run_stage

_WORDS_AT_ONCE = 2000
_TARGETS_PER_STEP = 1024
_DROPOUT = 0.1

Use = tuple[int, Target, Gold]  # a row of the vectors, its target as one token, and the gold


def configure_head_training(
    passes: int = 3, rate: float = 0.002, seed: int = 0
) -> Callable[[SenseTagger, Iterable[Example]], None]:
    """For a component's `prepare`. The synsets' vectors stay as they are."""
    return partial(_train_head, passes, rate, seed)


def _train_head(
    passes: int, rate: float, seed: int, tagger: SenseTagger, examples: Iterable[Example]
) -> None:
    parts = tagger_parts(tagger.model, "HeadTraining.v1")
    vectors, uses = encode_uses(tagger.finder, parts, examples)
    random = Random(seed)
    batches = [batch for _ in range(passes) for batch in shuffled(uses, random)]
    with held_still(parts.network.synsets):
        train_on_vectors(parts, tagger.inventory, vectors, "Training the head", batches, rate)


@torch.no_grad()
def encode_uses(
    finder: TargetFinder, tagger: TaggerParts, examples: Iterable[Example]
) -> tuple[Tensor, list[Use]]:
    """A vector for each target that has gold. The network standardises such vectors from now on.

    This also fills the cache of frozen layers.
    """
    encoder, parts, uses = tagger.encoder.module.train(), list[Tensor](), list[Use]()
    encoder.transformer.eval()  # training's faster path, but no dropout
    shown = progress(examples, "Encoding contexts", unit=" docs")
    for batch in minibatch_by_words(shown, _WORDS_AT_ONCE):
        docs = [example.predicted for example in batch]
        tokens = encoder(read_windows(encoder.splitter, docs, tagger.window), sum(map(len, docs)))
        for example, own in zip(batch, tokens.split(list(map(len, docs))), strict=True):
            for target, gold in zip(*align_example(finder, example), strict=True):
                if gold is not None:
                    uses.append((len(parts), target._replace(tokens=(0,)), gold))
                    parts.append(own[list(target.tokens)].mean(dim=0).bfloat16())
    encoder.eval()
    vectors = torch.stack(parts)
    tagger.network.standardise(vectors[:: len(vectors) // 50_000 + 1].float())
    return vectors, uses


def shuffled(uses: Sequence[Use], random: Random) -> list[list[Use]]:
    return list(minibatch(random.sample(uses, len(uses)), _TARGETS_PER_STEP))


def train_on_vectors(
    tagger: TaggerParts,
    inventory: Inventory,
    vectors: Tensor,
    title: str,
    batches: Sequence[list[Use]],
    rate: float,
    rates: Mapping[str, float] | None = None,
) -> None:
    network = tagger.network

    def loss(batch: list[Use]) -> dict[str, Tensor]:
        rows = [(i, target, gold) for i, (_, target, gold) in enumerate(batch)]
        contexts = vectors[[row for row, _, _ in batch]].float()
        features = [to_tensors(inventory, rows, network.device)]
        with mixed_precision(network.device, enabled=True):
            return network.loss(contexts, features, **tagger.blueprint.loss_weights)

    set_dropout(network.dropout, _DROPOUT)
    run_stage(title, network, batches, loss, rate=rate, rates=rates)
