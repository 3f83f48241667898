"""The `spacy-wsd.Corpus.v1` reader, for the `[corpora]` of a training config."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from random import Random

from spacy.language import Language
from spacy.training import Example
from spacy.util import registry

from ..errors import WsdError
from .docs import read_docbin, to_reference
from .passages import augment, cut_passages


@registry.readers("spacy-wsd.Corpus.v1")
def create_reader(
    path: Path | None, passage_words: int = 0, augmented: bool = False, seed: int = 0
) -> Callable[[Language], Iterator[Example]]:
    """Read a `.spacy` file, or a folder of them. spaCy's own reader loses gold when it splits.

    passage_words: cut documents, between sentences, into passages of up to this many words,
        and skip passages with no gold. 0 keeps documents whole.
    augmented: separate some phrasal verbs, and change the letter case of a few passages.
    """
    if path is None:
        raise WsdError("No corpus was given. Pass --paths.train and --paths.dev.")
    return partial(_read, Path(path), passage_words, augmented, seed)


def corpus_files(path: Path) -> list[Path]:
    files = sorted(path.rglob("*.spacy")) if path.is_dir() else [path]
    if not files or not path.exists():
        raise WsdError(f"There is no .spacy file at {path}. Make one with `spacy-wsd convert`.")
    return files


def _read(
    path: Path, passage_words: int, augmented: bool, seed: int, nlp: Language
) -> Iterator[Example]:
    random = Random(seed)
    for file in corpus_files(path):
        for document in read_docbin(file):
            records = [document]
            if passage_words:
                passages = cut_passages(document, passage_words, random)
                records = [item for item in passages if item.instances or item.senseless]
            for record in records:
                record = augment(record, random) if augmented else record
                yield Example(nlp.make_doc(record.text), to_reference(nlp, record))
