"""A DocBin's Docs, with their own tokens."""

from collections.abc import Iterator

from spacy.vocab import Vocab

from ...files.docbin import pack_doc, read_docs
from ..items import Item
from .source import Source


def read(source: Source) -> Iterator[Item]:
    for i, doc in enumerate(read_docs(source.path, Vocab()), 1):
        yield Item(f"{source.name}, doc {i}", text := doc.text, {"text": text}, pack_doc(doc))
