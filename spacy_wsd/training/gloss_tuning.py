"""Tuning a tagger's gloss encoder before its training, against contexts that are encoded once.

In a batch of running text, most glosses meet a single word, as a wrong answer. Here a batch is
a few lemmas with many of their uses, so that each gloss that is read learns from all of them.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from math import ceil, sqrt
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
_USES_PER_VISIT = 48
_DROPOUT = 0.1
_WARM_UP = 0.04  # of the steps

Use = tuple[int, Target, Gold]  # a row of the vectors, its target as one token, and the gold


@registry.misc("spacy-wsd.GlossTuning.v1")
def configure_gloss_tuning(
    passes: int = 3, head_rate: float = 0.002, gloss_rate: float = 0.00015, seed: int = 0
) -> Callable[[SenseTagger, Iterable[Example]], None]:
    """For a component's `prepare`. A pass visits every ambiguous lemma that has gold."""
    return GlossTuning(passes, head_rate, gloss_rate, seed).run


@dataclass(frozen=True)
class GlossTuning:
    passes: int
    head_rate: float
    gloss_rate: float
    seed: int

    def run(self, tagger: SenseTagger, examples: Iterable[Example]) -> None:
        network = network_of(tagger.model)
        is_tuned = isinstance(network, Tagger) and getattr(network.synsets, "tuned", None)
        if not is_tuned or encoder_shim(tagger.model) is None:
            raise WsdError(
                "GlossTuning.v1 needs a spacy-wsd.Tagger.v1 with tuned_glosses, over a "
                "spacy-wsd.PieceEncoder.v1."
            )
        self.fit(network, tagger.inventory, *_encode(tagger, examples))

    def fit(self, network: Any, inventory: Inventory, vectors: Tensor, uses: list[Use]) -> None:
        """The tagger's layers learn before, with and after the gloss encoder, which then rests."""
        random, synsets, tuned = Random(self.seed), network.synsets, network.synsets.tuned
        lemmas, per_step = _by_lemma(inventory, uses), tuned.per_step
        network.standardise(vectors[:: len(vectors) // 50_000 + 1].float())
        network.dropout.p = _DROPOUT
        # A synset's own weights would learn its gold by heart, and leave the gloss nothing to do.
        synsets.own.requires_grad_(False)
        train = partial(_train, network, inventory, vectors)

        tuned.per_step = 0
        train(_shuffled(uses, random), self.head_rate, "Warming up")
        rate = self.head_rate / 8
        tuned.per_step, tuned.rate_factor = inventory.n_synsets, self.gloss_rate / rate
        visits = (_visit(lemmas, per_step, random) for _ in range(self.passes))
        train(list(chain.from_iterable(visits)), rate, "Tuning glosses")
        synsets.settle()
        network.spec["glosses"]["tuned"]["per_step"] = 0
        train(_shuffled(uses, random), self.head_rate / 2, "Settling")
        synsets.own.requires_grad_(True)


@torch.no_grad()
def _encode(tagger: SenseTagger, examples: Iterable[Example]) -> tuple[Tensor, list[Use]]:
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


def _shuffled(uses: Sequence[Use], random: Random) -> list[list[Use]]:
    return list(minibatch(random.sample(uses, len(uses)), _TARGETS_PER_STEP))


def _by_lemma(inventory: Inventory, uses: Iterable[Use]) -> list[list[Use]]:
    """The uses of each ambiguous entry, with only that entry's senses as candidates."""
    found: dict[int, list[Use]] = defaultdict(list)
    for row, target, gold in uses:
        if gold is not None and gold.any():
            entries = inventory.sense_entries[target.candidates.senses]
            (places,) = (entries == (entry := entries[gold.argmax()])).nonzero()
            if len(places) > 1:
                start, end = places[0], places[-1] + 1
                found[entry].append((row, target.narrowed(start, end), gold[start:end]))
    return list(found.values())


def _visit(lemmas: Sequence[list[Use]], per_step: int, random: Random) -> Iterator[list[Use]]:
    """One pass. Frequent lemmas get more visits, but far fewer than their share."""
    visits = [uses for uses in lemmas for _ in range(ceil(sqrt(len(uses) / _USES_PER_VISIT)))]
    batch, n_glosses = list[Use](), 0
    for uses in random.sample(visits, len(visits)):
        batch += random.sample(uses, min(len(uses), _USES_PER_VISIT))
        n_glosses += len(uses[0][1].candidates.senses)
        if n_glosses >= per_step:
            yield batch
            batch, n_glosses = [], 0
    if batch:
        yield batch


def _train(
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
