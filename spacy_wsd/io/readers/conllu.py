"""CoNLL-U: a document per sentence, with its own tokens."""

from collections.abc import Iterator

from spacy.vocab import Vocab

from ...files.docbin import pack_doc
from ...files.text import Problem, not_decoded
from ..conll import read_sentences, to_doc
from ..items import Item
from .source import SURROGATE, Source


def read(source: Source) -> Iterator[Item | Problem]:
    for found in read_sentences(source.lines(), source.name):
        if isinstance(found, Problem):
            yield found
            continue
        place, sentence = f"{source.name}, line {found[0]}", found[1]
        if SURROGATE.search("".join(sentence.lines)):
            yield Problem(place, not_decoded(source.encoding))
            continue
        doc = to_doc(Vocab(), sentence)
        fields = {"id": sentence.metadata.get("sent_id") or place, "text": doc.text}
        yield Item(place, doc.text, fields, pack_doc(doc), sentence=sentence)
