"""Training a tagger's own layers before its encoder learns, on contexts that are encoded once.

The encoder then gets no gradients from random layers, and keeps more of what it knew.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from random import Random
from typing import Any

import torch
from spacy.training import Example, minibatch_by_words
from spacy.util import minibatch, registry
from thinc.api import Adam
from torch import Tensor
from tqdm import tqdm

from ..errors import WsdError
from ..inventory import Inventory
from ..models.bridge import network_of
from ..models.encoders import encoder_shim, read_windows
from ..models.optimizers import torch_optimizers
from ..models.tagger import to_tensors
from ..networks.precision import mixed_precision
from ..networks.tagger import Tagger
from ..pipeline.component import SenseTagger
from ..pipeline.gold import align_example
from ..targets.target import Gold, Target

_WORDS_AT_ONCE = 2000
_TARGETS_PER_STEP = 1024
_DROPOUT = 0.1
_WARM_UP = 0.04  # of the steps

Use = tuple[int, Target, Gold]  # a row of the vectors, its target as one token, and the gold


@registry.misc("spacy-wsd.HeadTraining.v1")
def configure_head_training(
    passes: int = 3, rate: float = 0.002, seed: int = 0
) -> Callable[[SenseTagger, Iterable[Example]], None]:
    """For a component's `prepare`. The synsets' vectors stay as they are."""
    return partial(_train_head, passes, rate, seed)


def _train_head(
    passes: int, rate: float, seed: int, tagger: SenseTagger, examples: Iterable[Example]
) -> None:
    network = network_of(tagger.model)
    if not isinstance(network, Tagger) or encoder_shim(tagger.model) is None:
        raise WsdError(
            "HeadTraining.v1 needs a spacy-wsd.Tagger.v1 over a spacy-wsd.PieceEncoder.v1."
        )
    vectors, uses = encode_uses(tagger, examples)
    start_head(network, vectors)
    random = Random(seed)
    batches = [batch for _ in range(passes) for batch in shuffled(uses, random)]
    held = [weight for weight in network.synsets.parameters() if weight.requires_grad]
    for weight in held:
        weight.requires_grad_(False)
    train_on_vectors(network, tagger.inventory, vectors, batches, rate, "Training the head")
    for weight in held:
        weight.requires_grad_(True)


def start_head(network: Tagger, vectors: Tensor) -> None:
    network.standardise(vectors[:: len(vectors) // 50_000 + 1].float())
    network.dropout.p = _DROPOUT


@torch.no_grad()
def encode_uses(tagger: SenseTagger, examples: Iterable[Example]) -> tuple[Tensor, list[Use]]:
    """A vector for each target that has gold. This also fills the cache of frozen layers."""
    shim: Any = encoder_shim(tagger.model)
    size = tagger.model.get_ref("tok2vec").attrs["window"].size
    encoder, parts, uses = shim.module.train(), list[Tensor](), list[Use]()
    encoder.transformer.eval()  # training's faster path, but no dropout
    shown = tqdm(examples, "Encoding contexts", unit=" docs", mininterval=5)
    for batch in minibatch_by_words(shown, _WORDS_AT_ONCE):
        docs = [example.predicted for example in batch]
        tokens = encoder(read_windows(encoder.splitter, docs, size), sum(map(len, docs)))
        for example, own in zip(batch, tokens.split(list(map(len, docs))), strict=True):
            for target, gold in zip(*align_example(tagger.finder, example), strict=True):
                if gold is not None:
                    uses.append((len(parts), target._replace(tokens=(0,)), gold))
                    parts.append(own[list(target.tokens)].mean(dim=0).bfloat16())
    encoder.eval()
    return torch.stack(parts), uses


def shuffled(uses: Sequence[Use], random: Random) -> list[list[Use]]:
    return list(minibatch(random.sample(uses, len(uses)), _TARGETS_PER_STEP))


def train_on_vectors(
    network: Tagger,
    inventory: Inventory,
    vectors: Tensor,
    batches: Sequence[list[Use]],
    rate: float,
    title: str,
) -> None:
    (optimizer,) = torch_optimizers(network.train(), Adam(beta2=0.98, L2=0.01), 1.0)
    for step, batch in enumerate(tqdm(batches, title, mininterval=5)):
        share = min((step + 1) / (_WARM_UP * len(batches) + 1), 1 - step / len(batches))
        for group in optimizer.param_groups:
            group["lr"] = rate * share * group["rate_factor"]
        rows = [(i, target, gold) for i, (_, target, gold) in enumerate(batch)]
        contexts = vectors[[row for row, _, _ in batch]].float()
        with mixed_precision(network.device, enabled=True):
            losses = network.loss(contexts, [to_tensors(inventory, rows, network.device)])
        torch.stack(list(losses.values())).sum().backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
    network.eval()
