"""The work that other systems do for a text, to time it. The BERT ones are untrained."""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import pairwise
from typing import Any

import spacy
import torch

from spacy_wsd.encoders.pretrained import load_pretrained
from spacy_wsd.inventory.bundled import bundled_inventory
from spacy_wsd.inventory.lexicon import read_gloss
from spacy_wsd.targets.finder import TargetFinder
from spacy_wsd.text.sentences import sentence_starts

Tag = Callable[[list[str]], Any]

blank = cache(lambda: spacy.blank("en"))


def sentences(texts: list[str]) -> Iterator[Any]:
    for doc in blank().pipe(texts):
        yield from (doc[a:b] for a, b in pairwise([*sentence_starts(doc), len(doc)]))


def is_content(token: Any) -> bool:
    return token.is_alpha and not token.is_stop


def lesk() -> Tag:
    """It needs `python -m nltk.downloader wordnet omw-1.4`."""
    from nltk.wsd import lesk

    def tag(texts: list[str]) -> None:
        for sentence in sentences(texts):
            words = [token.text for token in sentence]
            for token in filter(is_content, sentence):
                lesk(words, token.text)

    return tag


def bert() -> Callable[..., None]:
    model, tokenizer = load_pretrained("google-bert/bert-base-uncased")

    @torch.inference_mode()
    def encode(*columns: list[str]) -> None:
        rows = sorted(zip(*columns, strict=True), key=lambda row: len("".join(row)))
        for start in range(0, len(rows), 16):
            batch = map(list, zip(*rows[start : start + 16], strict=True))
            model(**tokenizer(*batch, padding=True, truncation=True, return_tensors="pt"))

    return encode


def bi_encoder() -> Tag:
    """BEM's least cost: one pass per sentence, with every gloss embedded beforehand."""
    encode = bert()
    return lambda texts: encode([sentence.text for sentence in sentences(texts)])


def cross_encoder() -> Tag:
    """GlossBERT's cost: one pass per sense of each ambiguous word, in one part of speech."""
    encode, inventory = bert(), bundled_inventory()
    index = TargetFinder(inventory).index

    def tag(texts: list[str]) -> None:
        pairs = []
        for sentence in sentences(texts):
            for token in filter(is_content, sentence):
                senses = next((inventory.senses_of(e) for e, _ in index.read(token.text)), range(0))
                for sense in senses if len(senses) > 1 else ():
                    gloss = read_gloss(inventory.lexicon, inventory.facts(sense).wn_id)
                    pairs.append((sentence.text, f"{token.text}: {gloss.definition}"))
        encode(*map(list, zip(*pairs, strict=True)))

    return tag


SYSTEMS = {"lesk": lesk, "bi-encoder": bi_encoder, "cross-encoder": cross_encoder}
