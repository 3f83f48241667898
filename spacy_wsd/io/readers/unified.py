"""The unified XML format, whose instances alone are tagged. TEI shares its file ending."""

from collections.abc import Iterator

from ...corpora.docs import with_given_targets
from ...corpora.unified import read_unified
from ...files.docbin import pack_doc
from ...files.text import STANDARD_INPUT, Problem
from ...files.xml import first_tags
from ..items import Item
from . import tei
from .source import Source


def read(source: Source) -> Iterator[Item | Problem]:
    if (
        source.path != STANDARD_INPUT
        and first_tags(source.path, 1)[0].rpartition("}")[2] in tei.ROOTS
    ):
        yield from tei.read(source)
        return
    for record in read_unified(source.path):
        doc = pack_doc(with_given_targets(source.nlp, record))
        yield Item(source.name, record.text, {"id": record.id, "text": record.text}, doc, record)
