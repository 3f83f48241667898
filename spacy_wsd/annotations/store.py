"""How senses sit on a Doc.

They are one compressed value, with the text that they belong to. It is kept in the user data, which
`Span.as_doc` and `Doc.from_docs` carry along, and in an empty span group, which any `DocBin` does.
All places are character offsets, so merging tokens changes nothing.
"""

import hashlib
from bisect import bisect_left
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from spacy.tokens import Doc, Span, SpanGroup, Token

from ..errors import WsdError
from .fields import Scored
from .parts import own_annotations
from .plain import USER, PlainAnnotation, TaggedText, from_format_2
from .senses import Annotation, Sense

FORMAT = 3
MAX_EXTENT = 200  # characters from a target's start to its end
NAME = "_wsd"


class _Read(NamedTuple):
    key: Any
    n_keys: int  # in the user data
    tagged: TaggedText
    reach: int  # the longest annotation's extent


_read: WeakKeyDictionary[Doc, _Read] = WeakKeyDictionary()


def write(doc: Doc, annotations: Sequence[PlainAnnotation], text: str | None = None) -> _Read:
    tagged = TaggedText(doc.text if text is None else text, sorted(annotations, key=_start))
    data = tagged.to_bytes()
    for former in [key for key in list(doc.user_data) if _is_ours(key)]:
        doc.user_data.pop(former, None)
    # spaCy shifts keys of this shape. The digest keeps two sources at one offset apart.
    key: Any = ("._.", f"{NAME}:{hashlib.blake2b(data, digest_size=8).hexdigest()}", 0, None)
    doc.user_data[key] = FORMAT, data
    doc.spans[NAME] = SpanGroup(doc, name=NAME, attrs={"stored": (FORMAT, data)})
    return _remember(doc, key, tagged)


def read(doc: Doc) -> list[PlainAnnotation] | None:
    """None, if the Doc was never tagged or has lost its senses."""
    found = _current(doc)
    return found.tagged.annotations if found else None


def add_predictions(doc: Doc, predicted: Sequence[PlainAnnotation], owner: str) -> None:
    """They replace the owner's earlier ones. Where they overlap others, only the user's stay."""
    others = [item for item in read(doc) or () if item.owner not in (owner, None)]
    fixed = [item for item in others if item.owner == USER]
    predicted = apart_from(predicted, fixed)
    write(doc, [*apart_from(others, predicted), *predicted])


def apart_from(
    items: Sequence[PlainAnnotation], others: Sequence[PlainAnnotation]
) -> list[PlainAnnotation]:
    if not (items and others):
        return list(items)
    taken = {i for item in others for pair in item.ranges for i in range(*pair)}
    return [item for item in items if all(taken.isdisjoint(range(*pair)) for pair in item.ranges)]


def stored_senses(doc: Doc) -> list[PlainAnnotation]:
    """What `doc._.senses` is made from."""
    return [item for item in _required(doc).tagged.annotations if item.senses]


def doc_senses(doc: Doc) -> list[Annotation]:
    return [_annotation(doc, item) for item in stored_senses(doc)]


def span_senses(span: Span) -> list[Annotation]:
    """The annotations that lie wholly in the span."""
    found = _starting(span.doc, span.start_char, span.end_char if len(span) else 0)
    return [_annotation(span.doc, item) for item in found if item.ranges[-1][1] <= span.end_char]


def token_sense(token: Token) -> Annotation | None:
    """The annotation that covers the token; of several in a merged token, the longest."""
    first, last = token.idx, token.idx + len(token)
    best, best_overlap = None, 0
    for item in _starting(token.doc, first - _required(token.doc).reach, last):
        overlap = sum(max(min(end, last) - max(start, first), 0) for start, end in item.ranges)
        if overlap > best_overlap:
            best, best_overlap = item, overlap
    return None if best is None or token.is_space else _annotation(token.doc, best)


def check_format(version: int) -> None:
    if version > FORMAT:
        raise WsdError(f"This Doc's senses have format {version}, not {FORMAT}. Upgrade spacy-wsd.")


def _start(item: PlainAnnotation) -> int:
    return item.ranges[0][0]


def _starting(doc: Doc, start: int, end: int) -> list[PlainAnnotation]:
    items = _required(doc).tagged.annotations
    found = items[bisect_left(items, start, key=_start) : bisect_left(items, end, key=_start)]
    return [item for item in found if item.senses]


def _is_ours(key: Any) -> bool:
    return isinstance(key, tuple) and key[:1] == ("._.",) and key[1].partition(":")[0] == NAME


def _required(doc: Doc) -> _Read:
    if (found := _current(doc)) is None:
        raise WsdError(
            "This Doc has no word senses: it was never tagged, or a copy left them behind. Run a "
            "pipeline with wsd_tagger on it, or copy it with `as_doc(copy_user_data=True)` or "
            '`to_json(underscore=["sense_data"])`.'
        )
    return found


def _remember(doc: Doc, key: Any, tagged: TaggedText) -> _Read:
    reach = max((item.ranges[-1][1] - _start(item) for item in tagged.annotations), default=0)
    _read[doc] = found = _Read(key, len(doc.user_data), tagged, reach)
    return found


def _current(doc: Doc) -> _Read | None:
    """A part or a join of Docs sheds the senses of other text here, when it is first read."""
    known = _read.get(doc)
    if known and known.n_keys == len(doc.user_data) and known.key in doc.user_data:
        return known
    entries: list[tuple[Any, Any]] = [
        (k, v) for k, v in list(doc.user_data.items()) if _is_ours(k) and v
    ]
    if known and [key for key, _ in entries] == [known.key]:
        _read[doc] = known._replace(n_keys=len(doc.user_data))
        return known
    if not entries and NAME in doc.spans and "stored" in doc.spans[NAME].attrs:
        entries = [(("._.", NAME, 0, None), doc.spans[NAME].attrs["stored"])]
    if not entries:
        return None
    check_format(max(value[0] for _, value in entries))
    text, unpack = doc.text, cache(TaggedText.from_bytes)
    sources = [(key[2], unpack(value[1])) for key, value in entries if value[0] == FORMAT]
    old = [
        from_format_2(key[2], value) for key, value in entries if value[0] < FORMAT and key[2] >= 0
    ]
    tokens = [(token.idx, token.idx + len(token)) for token in doc if not token.text.isspace()]
    found = list(own_annotations(text, tokens, sources)) if sources else []
    return write(
        doc, found + apart_from([a for a in old if a.ranges[-1][1] <= len(text)], found), text
    )


def _annotation(doc: Doc, item: PlainAnnotation) -> Annotation:
    spans: list[Any] = [doc.char_span(*pair, alignment_mode="expand") for pair in item.ranges]
    tokens = {token.i: token for span in spans for token in span if not token.is_space}
    best, *others = (
        Scored(s, item.lexicon, p) for s, p in zip(item.senses, item.scores, strict=True)
    )
    text = item.text_in(_required(doc).tagged.text)
    return Annotation(best, tuple(tokens.values()), text, item.ranges, [*map(Sense, others)])
