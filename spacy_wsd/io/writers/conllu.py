"""CoNLL-U, with senses in MISC."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from spacy.tokens import Token

from ...annotations.fields import FIELDS
from ...annotations.store import token_sense
from ..conll import from_doc, words_of
from ..items import Tagged

_FIELDS = {field.conllu: field.name for field in FIELDS if field.conllu}


def lines(chunks: Iterable[Tagged]) -> Iterator[str]:
    for tagged in chunks:
        (item, number, offset, _), doc = tagged.chunk, tagged.doc()
        if item.sentence is not None and len(doc) == len(words_of(item.sentence)):
            yield _with_senses(item.sentence.lines, list(doc))
            continue
        if not offset and item.text.strip():
            fields = tagged.other_fields()
            yield f"# newdoc id = {' '.join(str(fields.pop('id', number)).split())}\n"
            yield f"# fields = {json.dumps(fields, default=str)}\n" if fields else ""
        for sentence, tokens in from_doc(doc, offset):
            sentence.metadata["sent_id"] = f"d{number}.{offset + tokens[0].idx}"
            yield _with_senses(sentence.serialize().rstrip("\n").split("\n"), tokens)


def _with_senses(rows: list[str], tokens: list[Token]) -> str:
    """Only MISC changes. A phrase's first word has its sense; the others name it in `SenseOf`."""
    rows, firsts = list(rows), dict[Any, str]()
    words = (i for i, row in enumerate(rows) if row.partition("\t")[0].isdigit())
    for i, token in zip(words, tokens, strict=True):
        number, *cells, old = rows[i].rstrip("\t ").split("\t")
        misc = [
            part
            for part in old.split("|")
            if part.partition("=")[0] not in (*_FIELDS, "SenseOf", "_")
        ]
        if (sense := token_sense(token)) and firsts.setdefault(sense.ranges, number) != number:
            misc.append(f"SenseOf={firsts[sense.ranges]}")
        elif sense:
            values = ((column, getattr(sense, name)) for column, name in _FIELDS.items())
            misc += [
                f"{k}={str(v).replace('|', '%7C').replace('=', '%3D')}"
                for k, v in values
                if v is not None
            ]
        rows[i] = "\t".join([number, *cells, "|".join(misc) or "_"])
    return "\n".join(rows) + "\n\n"
