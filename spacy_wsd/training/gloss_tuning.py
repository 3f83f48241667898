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

from spacy.training import Example
from spacy.util import registry
from torch import Tensor

from ..errors import WsdError
from ..inventory import Inventory
from ..models.bridge import network_of
from ..models.encoders import encoder_shim
from ..networks.tagger import Tagger
from ..pipeline.component import SenseTagger
from .head import Use, encode_uses, shuffled, start_head, train_on_vectors

_USES_PER_VISIT = 48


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
        self.fit(network, tagger.inventory, *encode_uses(tagger, examples))

    def fit(self, network: Any, inventory: Inventory, vectors: Tensor, uses: list[Use]) -> None:
        """The tagger's layers learn before, with and after the gloss encoder, which then rests."""
        random, synsets, tuned = Random(self.seed), network.synsets, network.synsets.tuned
        lemmas, per_step = _by_lemma(inventory, uses), tuned.per_step
        start_head(network, vectors)
        # A synset's own weights would learn its gold by heart, and leave the gloss nothing to do.
        synsets.own.requires_grad_(False)
        train = partial(train_on_vectors, network, inventory, vectors)

        tuned.per_step = 0
        train(shuffled(uses, random), self.head_rate, "Warming up")
        rate = self.head_rate / 8
        tuned.per_step, tuned.rate_factor = inventory.n_synsets, self.gloss_rate / rate
        visits = (_visit(lemmas, per_step, random) for _ in range(self.passes))
        train(list(chain.from_iterable(visits)), rate, "Tuning glosses")
        synsets.settle()
        network.spec["glosses"]["tuned"]["per_step"] = 0
        train(shuffled(uses, random), self.head_rate / 2, "Settling")
        synsets.own.requires_grad_(True)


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
