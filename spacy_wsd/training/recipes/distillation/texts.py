"""The texts that a student reads."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

from ....corpora.docs import read_docbin
from ....corpora.passages import augment, cut_passages
from ....corpora.records import Record
from ....errors import WsdError
from ....files.text import read_lines
from ....text.sentences import sentence_offsets
from ..lessons import PASSAGE_WORDS, by_length

_SUFFIXES = (".spacy", ".txt")


def text_files(paths: Sequence[Path]) -> list[Path]:
    """The `.spacy` and `.txt` files that are these paths, or lie under them."""
    files = []
    for path in paths:
        found = sorted(path.rglob("*")) if path.is_dir() else [path]
        found = [file for file in found if file.suffix in _SUFFIXES and file.is_file()]
        if not found:
            raise WsdError(f"There is no .spacy or .txt file at {path}.")
        files += found
    return files


def read_batches(files: Sequence[Path], n_words: int, random: Random) -> list[list[Record]]:
    """A `.txt` file has one document per line."""
    batches = []
    for suffix in _SUFFIXES:  # a batch has gold, or has none
        own = (file for file in files if file.suffix == suffix)
        passages = [augment(p, random) for file in own for p in _read_passages(file, random)]
        batches += by_length(random.sample(passages, len(passages)), n_words)
    return batches


def _read_passages(file: Path, random: Random) -> Iterator[Record]:
    if file.suffix == ".spacy":
        for record in read_docbin(file):
            yield from cut_passages(replace(record, tags=[]), PASSAGE_WORDS, random)
        return
    for text in filter(None, map(str.strip, read_lines(file))):
        if len(text.split()) <= PASSAGE_WORDS:
            yield Record(text)
        else:
            record = Record(text, sentence_starts=sentence_offsets(text))
            yield from cut_passages(record, PASSAGE_WORDS, random)
