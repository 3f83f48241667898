"""What readers give, and what writers take."""

from typing import Any, NamedTuple

from spacy.attrs import IS_SPACE
from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..annotations.plain import PlainAnnotation
from ..corpora.records import Record
from ..files.docbin import unpack_doc


class Item(NamedTuple):
    """One text to tag."""

    place: str  # its file, and line or row
    text: str
    fields: dict[str, Any]  # what passes through, with the text under "text"
    doc: bytes = b""  # a DocBin of one, if the input has its own tokens or targets
    record: Record | None = None  # if it names instances
    sentence: Any = None  # if it is CoNLL-U
    schema: Any = None  # if it is Parquet


class Chunk(NamedTuple):
    item: Item
    number: int  # of the item, from 0
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.item.text[self.start : self.end]

    @property
    def is_last(self) -> bool:
        return self.end == len(self.item.text)


class Tagged(NamedTuple):
    chunk: Chunk
    senses: list[PlainAnnotation]  # with ranges into the item's whole text
    packed: bytes  # a DocBin of one, for the formats that need tokens

    def doc(self) -> Doc:
        return unpack_doc(self.packed, Vocab(lex_attr_getters={IS_SPACE: str.isspace}))

    def other_fields(self) -> dict[str, Any]:
        return {k: v for k, v in self.chunk.item.fields.items() if k not in ("text", "senses")}
