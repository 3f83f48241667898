"""WordNet's example sentences as training data. They show many senses that SemCor lacks."""

from collections.abc import Iterator

from spacy.language import Language

from ..inventory.lexicon import open_wordnet
from ..targets.finder import TargetFinder
from ..targets.target import character_ranges
from .records import Instance, Record


def read_wordnet_examples(nlp: Language, finder: TargetFinder) -> Iterator[Record]:
    """Yield each example in which one place, and no other, can be its synset."""
    inventory = finder.inventory
    wordnet = open_wordnet(inventory.lexicon)
    for synset, wn_id in enumerate(inventory.wn_ids):
        members = set(inventory.members_of(synset))
        for number, text in enumerate(wordnet.synset(wn_id).examples()):
            doc = nlp.make_doc(text)
            found = [t for t in finder(doc) if not members.isdisjoint(t.candidates.senses.tolist())]
            if not found:
                continue
            target = max(found, key=lambda target: len(target.tokens))
            if not all(set(other.tokens) <= set(target.tokens) for other in found):
                continue
            senses = target.candidates.senses.tolist()
            if len(senses) > 1 or len(target.tokens) > 1:
                keys = tuple(inventory.keys[sense] for sense in senses if sense in members)
                ranges = tuple(character_ranges(doc, target.tokens))
                yield Record(text, [Instance.from_keys(f"{wn_id}.{number}", ranges, keys)])
