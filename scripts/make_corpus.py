"""Build the training and development corpora from the assets."""

from pathlib import Path

import spacy
import typer
from tqdm import tqdm

from spacy_wsd.corpora.docs import write_docbin
from spacy_wsd.corpora.formats import read_corpus
from spacy_wsd.corpora.wordnet_examples import read_wordnet_examples
from spacy_wsd.inventory import Inventory
from spacy_wsd.targets.finder import TargetFinder

HOLD_OUT_EVERY = 16


def main(assets: Path, corpus: Path) -> None:
    nlp = spacy.blank("en")
    semcor = list(tqdm(read_corpus(assets / "semcor.zip"), desc="Reading SemCor", unit=" docs"))
    # brownv tags only verbs, so it makes a poor test. Ids sort by genre, which spreads the rest.
    fully_tagged = [record for record in semcor if not record.id.startswith("brownv")]
    held_out = fully_tagged[HOLD_OUT_EVERY // 2 :: HOLD_OUT_EVERY]
    held_out_ids = {record.id for record in held_out}
    finder = TargetFinder(Inventory.from_disk(corpus / "inventory"))
    parts = {
        "train/semcor": [record for record in semcor if record.id not in held_out_ids],
        "train/wordnet-examples": read_wordnet_examples(nlp, finder),
        "dev/semcor-held-out": held_out,
        "dev/semeval2007": read_corpus(assets / "semeval2007.data.xml"),
    }
    for name, records in parts.items():
        write_docbin(nlp, tqdm(records, desc=name, unit=" docs"), corpus / f"{name}.spacy")


if __name__ == "__main__":
    typer.run(main)
