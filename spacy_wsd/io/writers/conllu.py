"""CoNLL-U, with senses in MISC."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from ...annotations.fields import FIELDS
from ..conll import from_doc, words_of
from ..items import Tagged

_FIELDS = {field.conllu: field.name for field in FIELDS if field.conllu}


def lines(chunks: Iterable[Tagged]) -> Iterator[str]:
    for tagged in chunks:
        (item, number, offset, _), doc = tagged.chunk, tagged.doc()
        if item.sentence is not None and len(doc) == len(words_of(item.sentence)):
            yield _with_senses(item.sentence, list(doc))
            continue
        if not offset and item.text.strip():
            fields = tagged.other_fields()
            yield f"# newdoc id = {' '.join(str(fields.pop('id', number)).split())}\n"
            yield f"# fields = {json.dumps(fields, default=str)}\n" if fields else ""
        for sentence, tokens in from_doc(doc, offset):
            sentence.metadata["sent_id"] = f"d{number}.{offset + tokens[0].idx}"
            yield _with_senses(sentence, tokens)


def _with_senses(sentence: Any, tokens: list[Any]) -> str:
    """A phrase's first word has its sense. The others name that word in `SenseOf`."""
    firsts: dict[Any, int] = {}
    for word, token in zip(words_of(sentence), tokens, strict=True):
        misc = {k: v for k, v in (word["misc"] or {}).items() if k not in (*_FIELDS, "SenseOf")}
        if (sense := token._.sense) and firsts.setdefault(sense.ranges, word["id"]) != word["id"]:
            misc["SenseOf"] = str(firsts[sense.ranges])
        elif sense:
            for column, name in _FIELDS.items():
                if (value := getattr(sense, name)) is not None:
                    misc[column] = str(value).replace("|", "%7C").replace("=", "%3D")
        word["misc"] = misc or None
    return sentence.serialize()
