"""The `spacy-wsd.Corpus.v1` reader, for the `[corpora]` of a training config."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from random import Random

from spacy.language import Language
from spacy.training import Example

from ..errors import WsdError
from .docs import read_docbin, to_reference, with_given_targets
from .passages import augment, cut_passages
from .records import Record


def create_reader(
    path: Path | None,
    passage_words: int = 0,
    augmented: bool = False,
    seed: int = 0,
    given_targets: bool = False,
    annotated: bool = False,
) -> Callable[[Language], Iterator[Example]]:
    """Read a `.spacy` file, or a folder of them. spaCy's own reader loses gold when it splits.

    passage_words: cut documents, between sentences, into passages of up to this many words,
        and skip passages with no gold. 0 keeps documents whole.
    augmented: separate some phrasal verbs, and change the letter case of a few passages.
    given_targets: for a development set: ask for just its instances, by lemma and part of speech.
    annotated: run the config's frozen components as the corpus is read, not in every epoch.
    """
    if path is None:
        raise WsdError("No corpus was given. Pass --paths.train and --paths.dev.")
    records = partial(_read_records, Path(path), passage_words, augmented, seed)
    return partial(_read_examples, records, given_targets, annotated)


def corpus_files(path: Path) -> list[Path]:
    files = sorted(path.rglob("*.spacy")) if path.is_dir() else [path]
    if not files or not path.exists():
        raise WsdError(f"There is no .spacy file at {path}. Make one with `spacy-wsd convert`.")
    return files


def _read_records(path: Path, passage_words: int, augmented: bool, seed: int) -> Iterator[Record]:
    random = Random(seed)
    for file in corpus_files(path):
        for document in read_docbin(file):
            records = [document]
            if passage_words:
                passages = cut_passages(document, passage_words, random)
                records = [item for item in passages if item.instances or item.senseless]
            for record in records:
                yield augment(record, random) if augmented else record


def _read_examples(
    records: Callable[[], Iterator[Record]],
    given_targets: bool,
    annotated: bool,
    nlp: Language,
) -> Iterator[Example]:
    frozen = nlp.config["training"]["frozen_components"] if annotated else []
    for record in records():
        doc = with_given_targets(nlp, record) if given_targets else nlp.make_doc(record.text)
        # spaCy disables frozen components while it initializes, which needs none of their work.
        for name, component in nlp.pipeline:
            doc = component(doc) if name in frozen else doc
        doc.tensor = doc.tensor[:0].copy()  # a whole corpus of these would fill the memory
        yield Example(doc, to_reference(nlp, record))
