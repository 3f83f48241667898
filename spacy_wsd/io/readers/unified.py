"""The unified XML format, whose instances alone are tagged."""

from collections.abc import Iterator

from ...corpora.docs import with_given_targets
from ...corpora.unified import read_unified
from ...files.docbin import pack_doc
from ..items import Item
from .source import Source


def read(source: Source) -> Iterator[Item]:
    for record in read_unified(source.path):
        doc = pack_doc(with_given_targets(source.nlp, record))
        yield Item(source.name, record.text, {"id": record.id, "text": record.text}, doc, record)
