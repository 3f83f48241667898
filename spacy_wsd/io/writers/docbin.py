"""A DocBin: a Doc per chunk."""

import json
from collections.abc import Iterable
from typing import IO

from spacy.tokens import Doc

from ...files.docbin import join_docbins, pack_doc
from ..items import Tagged


def write(chunks: Iterable[Tagged], stream: IO[bytes]) -> None:
    def pack(tagged: Tagged) -> bytes:
        doc: Doc = tagged.doc()
        fields = json.dumps(tagged.other_fields(), default=str)
        source = {"doc": tagged.chunk.number, "offset": tagged.chunk.start, "fields": fields}
        doc.user_data["spacy_wsd.source"] = source
        return pack_doc(doc)

    join_docbins(map(pack, chunks), stream)
