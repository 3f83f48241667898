"""Copy a training corpus, adding the verbs and adverbs of the Princeton WordNet Gloss Corpus."""

import shutil
import sys
import tarfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO, cast

import spacy

from ..corpora.docs import write_docbin
from ..corpora.glosstag import read_tagged_definitions
from ..corpora.records import Record
from ..files.text import open_bytes

ARCHIVE, FILES = "glosstag.tar.bz2", ("verb.xml", "adv.xml")


def read(assets: Path, name: str) -> Iterator[Record]:
    """From the file's own gzipped copy, or else from the whole corpus."""
    if (path := assets / f"{name}.gz").is_file():
        with open_bytes(path) as file:
            yield from read_tagged_definitions(file, str(path))
        return
    try:
        with tarfile.open(assets / ARCHIVE) as archive:
            member = next(item for item in archive if item.name.endswith(f"merged/{name}"))
            file = cast(IO[bytes], archive.extractfile(member))
            yield from read_tagged_definitions(file, member.name)
    except (OSError, EOFError, StopIteration, tarfile.TarError):
        sys.exit(
            f"error: {assets / ARCHIVE} is missing, is damaged or lacks merged/{name}. Delete any "
            f"bad copy and run `spacy project assets --extra`, or supply {path}."
        )


def main(assets: Path, train: Path, output: Path) -> None:
    records = [record for name in FILES for record in read(assets, name)]
    shutil.copytree(train, output, dirs_exist_ok=True)
    write_docbin(spacy.blank("en"), records, output / "wordnet-definitions.spacy")
