"""Records as spaCy Docs, and as the `.spacy` files that `spacy train` reads.

Gold is the span group `GOLD`, whose name carries the format's version. An instance has one
span per contiguous part: `label` holds its keys, separated by spaces, and `kb_id` its id.
A stretch with no sense has a label such as `-function` and no `kb_id`. Known parts of speech
are the tokens' `pos`.
"""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, cast

from spacy.language import Language
from spacy.parts_of_speech import IDS, NAMES
from spacy.tokens import Doc, DocBin, Span
from spacy.vocab import Vocab

from ..annotations.wanted import Range, set_targets
from ..files.docbin import join_docbins, read_docs
from ..files.staging import staged
from ..text.sentences import sentence_starts
from ..text.tokens import tokenize
from .records import Instance, Kind, Record, Senseless

GOLD = "wsd_gold_v1"
_PART_CHARACTERS = 500_000


def tokenize_around(nlp: Language, text: str, ranges: Iterable[Range]) -> Doc:
    """Tokenize as usual, but also cut any token that a range starts or ends in."""
    doc = tokenize(nlp.make_doc, text)
    cuts = {offset for pair in ranges for offset in pair}
    words, spaces = [], []
    for token in doc:
        word, start = token.text, 0
        for end in [i for i in range(1, len(word)) if token.idx + i in cuts]:
            words.append(word[start:end])
            spaces.append(False)
            start = end
        words.append(word[start:])
        spaces.append(bool(token.whitespace_))
    return doc if len(words) == len(doc) else Doc(nlp.vocab, words=words, spaces=spaces)


def with_given_targets(nlp: Language, record: Record) -> Doc:
    """An untagged Doc that asks for the record's instances, by lemma and part of speech."""
    ranges = [pair for item in record.instances for pair in item.ranges]
    doc = tokenize_around(nlp, record.text, ranges)
    set_targets(
        doc, [{"ranges": i.ranges, "lemma": i.lemma, "pos": i.pos} for i in record.instances]
    )
    return doc


def to_reference(nlp: Language, record: Record) -> Doc:
    """A Doc that holds the record's gold and sentences."""
    parts = [
        (pair, " ".join(item.keys), item.id) for item in record.instances for pair in item.ranges
    ]
    parts += [((item.start, item.end), f"-{item.kind}", "") for item in record.senseless]
    doc = tokenize_around(nlp, record.text, [pair for pair, _, _ in parts])
    doc.spans[GOLD] = [
        cast(Span, doc.char_span(start, end, label=label, kb_id=name, alignment_mode="expand"))
        for (start, end), label, name in parts
    ]
    tags = {offset: tag for (start, end), tag in record.tags for offset in range(start, end)}
    for token in doc:
        token.pos = IDS[tags.get(token.idx, "")]
    starts = set(record.sentence_starts or [doc[i].idx for i in sentence_starts(doc)])
    flags: Any = doc.to_array(["IDX"])
    # spaCy reads 1 as a sentence start, and an unsigned -1 as none.
    flags[:] = [1 if int(offset) in starts else 2**64 - 1 for offset in flags]
    return doc.from_array(["SENT_START"], flags) if len(doc) else doc


def from_reference(doc: Doc) -> Record:
    parts: dict[tuple[str, str], list[Range]] = {}
    senseless = []
    for i, span in enumerate(doc.spans.get(GOLD, ())):
        label = span.label_
        if label.startswith("-") and not span.kb_id_:
            senseless.append(Senseless(span.start_char, span.end_char, cast(Kind, label[1:])))
        elif label:
            name = span.kb_id_ or f"span{i}"
            parts.setdefault((name, label), []).append((span.start_char, span.end_char))
    instances = [
        Instance.from_keys(name, tuple(sorted(ranges)), tuple(label.split()))
        for (name, label), ranges in parts.items()
    ]
    tokens = doc.to_array(["IDX", "LENGTH", "POS", "SENT_START"]).tolist()
    starts = [start for start, _, _, flag in tokens if flag == 1]
    tags = [((start, start + length), NAMES[pos]) for start, length, pos, _ in tokens if pos]
    return Record(doc.text, instances, senseless, starts, tags=tags)


def write_docbin(nlp: Language, records: Iterable[Record], path: Path) -> None:
    """In constant memory: spaCy forgets the words and ids of each part once it is packed."""
    records = iter(records)

    def pack_some() -> bytes:
        docs, size = DocBin(attrs=["ORTH", "POS", "SENT_START"]), 0
        with nlp.memory_zone():
            while size < _PART_CHARACTERS and (record := next(records, None)):
                docs.add(to_reference(nlp, record))
                size += len(record.text)
            return docs.to_bytes() if len(docs) else b""

    with staged(path) as partial, partial.open("wb") as file:
        join_docbins(iter(pack_some, b""), file)


def read_docbin(path: Path) -> Iterator[Record]:
    return map(from_reference, read_docs(path, Vocab()))
