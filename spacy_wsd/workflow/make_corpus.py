"""Build the training and development corpora from the assets."""

from pathlib import Path

import spacy

from ..corpora.docs import write_docbin
from ..corpora.formats import read_corpus
from ..corpora.semcor import split_semcor
from ..corpora.wordnet_examples import read_wordnet_examples
from ..files.messages import progress
from ..inventory import Inventory
from ..targets.finder import TargetFinder

HOLD_OUT_EVERY = 16  # WordNet's examples; those show how a model does on rare senses


def main(assets: Path, corpus: Path) -> None:
    nlp = spacy.blank("en")
    semcor = progress(read_corpus(assets / "semcor.zip"), "Reading SemCor", unit=" docs")
    train, held_out = split_semcor(semcor)
    finder = TargetFinder(Inventory.from_disk(corpus / "inventory"))
    examples = list(read_wordnet_examples(nlp, finder))
    parts = {
        "train/semcor": train,
        "train/wordnet-examples": [r for i, r in enumerate(examples) if i % HOLD_OUT_EVERY],
        "wordnet-examples-held-out": examples[::HOLD_OUT_EVERY],
        "dev/semcor-held-out": held_out,
        "dev/semeval2007": read_corpus(assets / "semeval2007.data.xml"),
    }
    for name, records in parts.items():
        write_docbin(nlp, progress(records, name, unit=" docs"), corpus / f"{name}.spacy")
