"""The output formats. Each writes pieces as they come, so a long text never fills the memory."""

import json
from collections.abc import Callable, Iterable, Iterator
from enum import StrEnum
from functools import lru_cache
from itertools import groupby
from typing import IO, Any, NamedTuple

from spacy.tokens import Doc

from ..annotations import Stored, make_sense
from ..corpora import conll
from ..corpora.docbin import join_docbins, pack_doc
from ..corpora.keys import format_keys
from ..evaluation.answers import instance_keys
from ..evaluation.raw_text import Coverage
from ..inventory import SenseFacts
from ..views import page
from ..views.meanings import meaning_of
from ..views.tables import COLUMNS, format_table, format_tsv, sense_row
from .worker import Tagged

_SENSE_FIELDS = ("Sense", "Synset", "Supersense", "SenseScore", "SenseOf")


class Format(StrEnum):
    TABLE = "table"
    JSONL = "jsonl"
    KEY = "key"
    TSV = "tsv"
    CONLLU = "conllu"
    DOCBIN = "docbin"
    HTML = "html"
    PARQUET = "parquet"


class Writer(NamedTuple):
    write: Callable[[Iterable[Tagged], IO[bytes]], None]
    needs_docs: bool = False
    shows_meanings: bool = False


def _as_text(
    lines: Callable[[Iterable[Tagged]], Iterable[str]],
) -> Callable[[Iterable[Tagged], IO[bytes]], None]:
    def write(tagged: Iterable[Tagged], stream: IO[bytes]) -> None:
        stream.writelines(line.encode(errors="backslashreplace") for line in lines(tagged))

    return write


def _other_fields(tagged: Tagged) -> dict[str, Any]:
    return {k: v for k, v in tagged.piece.item.fields.items() if k not in ("text", "senses")}


def _jsonl(pieces: Iterable[Tagged]) -> Iterator[str]:
    comma = ""
    for piece, senses, _ in pieces:
        if not piece.start:
            fields = {k: v for k, v in piece.item.fields.items() if k != "senses"}
            yield json.dumps(fields, default=str)[:-1] + ', "senses": ['
            comma = ""
        if senses:
            yield comma + ", ".join(_annotation_json(piece.item.text, item) for item in senses)
            comma = ", "
        if piece.is_last:
            yield "]}\n"


def _annotation_json(text: str, item: Stored) -> str:
    """`Annotation.to_dict` as JSON, several times as fast."""
    best, *others = (
        repr(score).join(_around_score(facts, item.lexicon))
        for facts, score in zip(item.senses, item.scores, strict=True)
    )
    ranges = ", ".join(f"[{start}, {end}]" for start, end in item.ranges)
    place = f'"ranges": [{ranges}], "text": {json.dumps(item.text_in(text))}'
    alternatives = ", ".join(f"{{{other}}}" for other in others)
    return f'{{{place}, {best}, "alternatives": [{alternatives}]}}'


@lru_cache(maxsize=30_000)
def _around_score(facts: SenseFacts, lexicon: str) -> tuple[str, str]:
    fields = make_sense(facts, lexicon, 0.0).to_dict()
    key, _ = fields.pop("key"), fields.pop("score")
    return f'"key": {json.dumps(key)}, "score": ', ", " + json.dumps(fields)[1:-1]


def as_records(pieces: Iterable[Tagged]) -> Iterator[dict[str, Any]]:
    """What the JSONL lines hold, with the input's own types."""
    for _, group in groupby(pieces, key=lambda tagged: tagged.piece.number):
        parts = list(group)
        item = parts[0].piece.item
        senses = (_annotation_json(item.text, found) for part in parts for found in part.senses)
        yield item.fields | {"senses": list(map(json.loads, senses))}


def _keys(pieces: Iterable[Tagged]) -> Iterator[str]:
    for piece, senses, _ in pieces:
        labels = [(item.ranges, item.best.label) for item in senses]
        if piece.item.record is not None:
            yield from format_keys(instance_keys(piece.item.record, Coverage(labels)))
        else:
            yield from (f"d{piece.number}.{r[0][0]}-{r[-1][1]} {label}\n" for r, label in labels)


def _table(pieces: Iterable[Tagged]) -> Iterator[str]:
    for i, (piece, senses, _) in enumerate(tagged for tagged in pieces if tagged.senses):
        rows = [("WORD", "SENSE", "KEY", "SCORE", "MEANING")]
        for item in senses:
            sense, word = item.best, " ".join(item.text_in(piece.item.text).split())
            rows.append((word, sense.name, sense.key, f"{sense.score:.2f}", meaning_of(sense)))
        yield "\n" * bool(i) + format_table(rows)


def _tsv(pieces: Iterable[Tagged]) -> Iterator[str]:
    """The first record's other fields get columns. Any that only later ones have share the last."""
    names: list[str] | None = None
    for tagged in pieces:
        (item, number, _, _), fields = tagged.piece, _other_fields(tagged)
        if names is None:
            names = list(fields)
            taken = (*COLUMNS, "more")
            yield format_tsv(
                [[*COLUMNS, *(f"input_{n}" if n in taken else n for n in names), "more"]]
            )
        rest = [*(fields.pop(name, None) for name in names), fields or None]
        rows = (sense_row(number, item.text, found).values() for found in tagged.senses)
        yield format_tsv([*row, *rest] for row in rows)
    if names is None:
        yield format_tsv([COLUMNS])


def _conllu(pieces: Iterable[Tagged]) -> Iterator[str]:
    for tagged in pieces:
        (item, number, offset, _), doc = tagged.piece, tagged.doc()
        if item.sentence is not None and len(doc) == len(conll.words_of(item.sentence)):
            yield _with_senses(item.sentence, list(doc))
            continue
        if not offset and item.text.strip():
            fields = _other_fields(tagged)
            yield f"# newdoc id = {' '.join(str(fields.pop('id', number)).split())}\n"
            yield f"# fields = {json.dumps(fields, default=str)}\n" if fields else ""
        for sentence, tokens in conll.from_doc(doc, offset):
            sentence.metadata["sent_id"] = f"d{number}.{offset + tokens[0].idx}"
            yield _with_senses(sentence, tokens)


def _with_senses(sentence: Any, tokens: list[Any]) -> str:
    """A phrase's first word has its sense. The others name that word in `SenseOf`."""
    firsts: dict[Any, int] = {}
    for word, token in zip(conll.words_of(sentence), tokens, strict=True):
        misc = {k: v for k, v in (word["misc"] or {}).items() if k not in _SENSE_FIELDS}
        if (sense := token._.sense) and firsts.setdefault(sense.ranges, word["id"]) != word["id"]:
            misc["SenseOf"] = str(firsts[sense.ranges])
        elif sense:
            values = (sense.key, sense.synset, sense.supersense, str(sense.score))
            safe = (value.replace("|", "%7C").replace("=", "%3D") for value in values)
            misc |= dict(zip(_SENSE_FIELDS, safe, strict=False))
        word["misc"] = misc or None
    return sentence.serialize()


def _write_docbin(pieces: Iterable[Tagged], stream: IO[bytes]) -> None:
    def pack(tagged: Tagged) -> bytes:
        doc: Doc = tagged.doc()
        fields = json.dumps(_other_fields(tagged), default=str)
        source = {"doc": tagged.piece.number, "offset": tagged.piece.start, "fields": fields}
        doc.user_data["spacy_wsd.source"] = source
        return pack_doc(doc)

    join_docbins(map(pack, pieces), stream)


def _html(pieces: Iterable[Tagged]) -> Iterator[str]:
    def sections() -> Iterator[tuple[str | None, Doc]]:
        for tagged in pieces:
            item, title = tagged.piece.item, None
            if not tagged.piece.start:
                fields = _other_fields(tagged)
                named = [str(v) if k == "id" else f"{k}: {v}" for k, v in fields.items()]
                title = " \u00b7 ".join(named) or item.place
            yield title, tagged.doc()

    return page.whole_page(sections())


write_jsonl = _as_text(_jsonl)
WRITERS = {
    Format.TABLE: Writer(_as_text(_table), shows_meanings=True),
    Format.JSONL: Writer(write_jsonl),
    Format.KEY: Writer(_as_text(_keys)),
    Format.TSV: Writer(_as_text(_tsv), shows_meanings=True),
    Format.CONLLU: Writer(_as_text(_conllu), needs_docs=True),
    Format.DOCBIN: Writer(_write_docbin, needs_docs=True),
    Format.HTML: Writer(_as_text(_html), needs_docs=True, shows_meanings=True),
}
