"""From corrected sentences to an adapted pipeline, with a report on what that does."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from spacy.language import Language

from ..annotations.fields import Scored
from ..architectures.tagger.parts import tagger_parts
from ..corpora.records import Instance, Record
from ..errors import WsdError
from ..files.messages import progress
from ..pipeline.component import SenseTagger
from ..targets.target import character_ranges
from ..text.tokens import tokenize
from .recipes.corrections import Seen, learn_corrections, see

_HOLD_OUT_EVERY = 4  # of a sense's sentences, from its second


class Trial(NamedTuple):
    n_words: int
    before: int  # how many were right
    after: int


def adapt(nlp: Language, tagger: SenseTagger, records: Sequence[Record]) -> dict[str, Trial]:
    """Learn all the corrections. The figures are of a trial that had some held out."""
    inventory, network = tagger.inventory, tagger_parts(tagger.model, "Adapting").network
    keys = (key for record in records for item in record.instances for key in item.keys)
    if unknown := next((key for key in keys if key not in inventory.sense_ids), None):
        raise WsdError(
            f"No sense has the key {unknown!r}. `spacy-wsd lookup WORD` lists a word's keys, and "
            "--glossary or --modern adds others."
        )

    def seen(some: Sequence[Record]) -> list[list[Seen]]:
        return [
            list(see(tagger, tokenize(nlp.make_doc, r.text), r)) for r in progress(some, "Reading")
        ]

    uses = seen(records)
    corrected = {_label(use) for own in uses for use in own if not use.is_right}
    if not corrected:
        raise WsdError(
            "The model gives every one of these senses already, so there is nothing to learn."
        )
    related = {c for own in uses for use in own if _label(use) in corrected for c in use.candidates}
    counts: Counter[object] = Counter()
    held_out = set()
    for i, own in enumerate(uses):
        labels = {_label(use) for use in own if use.candidates[0] in related or use.gold in related}
        if any(counts[label] % _HOLD_OUT_EVERY == 1 for label in labels & corrected or labels):
            held_out.add(i)
        counts.update(labels)
    tests = [*(records[i] for i in sorted(held_out)), *_examples(nlp, tagger, related - corrected)]
    before = [use for own in seen(tests) for use in own]
    former = network.corrections, network.spec["n_corrections"]
    learn_corrections(
        tagger, (use for i, own in enumerate(uses) if i not in held_out for use in own)
    )
    pairs = list(zip(before, (use for own in seen(tests) for use in own), strict=True))
    network.corrections, network.spec["n_corrections"] = former
    learn_corrections(tagger, (use for own in uses for use in own))
    kinds = {
        "Held-out corrections": [(a, b) for a, b in pairs if _label(a) in corrected],
        "Other senses of the same words": [
            (a, b) for a, b in pairs if _label(a) not in corrected and a.gold in related
        ],
    }
    return {
        name: Trial(len(p), sum(a.is_right for a, _ in p), sum(b.is_right for _, b in p))
        for name, p in kinds.items()
    }


def _label(use: Seen) -> object:
    return use.candidates if use.gold is None else use.gold


def _examples(nlp: Language, tagger: SenseTagger, senses: set[int]) -> Iterator[Record]:
    """The lexicon's own examples of these senses, if it is installed."""
    inventory = tagger.inventory
    for sense in sorted(senses):
        scored = Scored(inventory.facts(sense), inventory.lexicon, 0)
        for text in scored.gloss().examples if scored.has_text() else ():
            doc = nlp.make_doc(text)
            if len(found := [t for t in tagger.finder(doc) if sense in t.candidates.senses]) == 1:
                ranges = tuple(character_ranges(doc, found[0].tokens))
                yield Record(text, [Instance.from_keys("", ranges, (inventory.keys[sense],))])
