"""Tuning a tagger's gloss encoder before its training, against contexts that are encoded once.

In a batch of running text, most glosses meet a single word, as a wrong answer. Here a batch is
a few lemmas with many of their uses, so that each gloss that is read learns from all of them.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from math import ceil, sqrt
from random import Random

from spacy.training import Example

from ...architectures.tagger.parts import tagger_parts
from ...architectures.tagger.synsets import GlossedSynsets
from ...errors import WsdError
from ...inventory import Inventory
from ...pipeline.component import SenseTagger
from ..stages import held_still
from .head import Use, encode_uses, shuffled, train_on_vectors

_USES_PER_VISIT = 48


def configure_gloss_tuning(
    passes: int = 3, head_rate: float = 0.002, gloss_rate: float = 0.00015, seed: int = 0
) -> Callable[[SenseTagger, Iterable[Example]], None]:
    """For a component's `prepare`. A pass visits every ambiguous lemma that has gold."""
    return partial(_tune_glosses, passes, head_rate, gloss_rate, seed)


def _tune_glosses(
    passes: int,
    head_rate: float,
    gloss_rate: float,
    seed: int,
    tagger: SenseTagger,
    examples: Iterable[Example],
) -> None:
    """The tagger's layers learn before, with and after the gloss encoder, which then rests."""
    parts = tagger_parts(tagger.model, "GlossTuning.v1")
    synsets, per_step = parts.network.synsets, parts.blueprint.tuned_glosses
    if not (per_step and isinstance(synsets, GlossedSynsets)):
        raise WsdError("GlossTuning.v1 needs a spacy-wsd.Tagger.v1 with tuned_glosses.")
    vectors, uses = encode_uses(tagger.finder, parts, examples)
    random, lemmas = Random(seed), _by_lemma(tagger.inventory, uses)
    train = partial(train_on_vectors, parts, tagger.inventory, vectors)
    # A synset's own weights would learn its gold by heart, and leave the gloss nothing to do.
    with held_still(synsets.own):
        train("Warming up", shuffled(uses, random), head_rate)
        visits = [batch for _ in range(passes) for batch in _visit(lemmas, per_step, random)]
        with synsets.tuning():
            rate = head_rate / 8
            train("Tuning glosses", visits, rate, {"synsets.tuned.": gloss_rate / rate})
        train("Settling", shuffled(uses, random), head_rate / 2)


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
