"""How senses sit on a Doc.

Each annotation is plain data in a private extension of its first token:
`(FORMAT, lexicon, ranges, senses, scores)`, with ranges relative to that token. It holds
all its facts, so a stored Doc opens without the pipeline that tagged it. spaCy keys token
extensions by character offset, which is why lookups here go by offset too: they still find
the annotations of tokens that have been merged since.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span, Token

from ..errors import WsdError
from ..inventory import SenseFacts
from .fields import Scored
from .senses import Annotation, Sense

FORMAT = 2
MAX_EXTENT = 200  # characters from an annotation's start to its end
EXTENSION = "_wsd"


class PlainAnnotation(NamedTuple):
    """An annotation as plain data, for code that handles millions."""

    ranges: tuple[tuple[int, int], ...]
    lexicon: str
    senses: Sequence[Any]  # the fields of SenseFacts, for each
    scores: Sequence[float]

    @property
    def best(self) -> Sense:
        return Sense(Scored(SenseFacts(*self.senses[0]), self.lexicon, self.scores[0]))

    def text_in(self, text: str) -> str:
        return " ".join([text[start:end] for start, end in self.ranges])


def add_annotation(
    doc: Doc,
    lexicon: str,
    ranges: Sequence[tuple[int, int]],
    senses: Sequence[SenseFacts],
    scores: Sequence[float],
) -> None:
    """Store the senses of a target, the chosen one first."""
    offset = ranges[0][0]
    relative = tuple((start - offset, end - offset) for start, end in ranges)
    doc.user_data[_key(offset)] = (FORMAT, lexicon, relative, tuple(senses), tuple(scores))


def clear_annotations(doc: Doc) -> None:
    for key in list(doc.user_data):
        if _is_ours(key):
            del doc.user_data[key]


def stored_senses(doc: Doc) -> list[PlainAnnotation]:
    """What `doc._.senses` is made from."""
    length = doc[-1].idx + len(doc[-1]) if len(doc) else 0
    offsets: Any = (key[2] for key in doc.user_data if _is_ours(key))
    found = _scan(doc, sorted(offset for offset in offsets if offset >= 0))
    return [item for item in found if item.ranges[-1][1] <= length]


def doc_senses(doc: Doc) -> list[Annotation]:
    return [_read(doc, item) for item in stored_senses(doc)]


def span_senses(span: Span) -> list[Annotation]:
    """The annotations that lie wholly in the span."""
    if not len(span):
        return []
    found = _scan(span.doc, range(span.start_char, span.end_char))
    return [_read(span.doc, item) for item in found if item.ranges[-1][1] <= span.end_char]


def token_sense(token: Token) -> Annotation | None:
    """The annotation that covers the token; of several in a merged token, the longest."""
    doc = token.doc
    first, last = token.idx, token.idx + len(token)
    doc_end = doc[-1].idx + len(doc[-1])
    best, best_overlap = None, 0
    for item in _scan(doc, range(max(first - MAX_EXTENT, 0), last)):
        ranges = item.ranges
        overlap = sum(max(min(end, last) - max(start, first), 0) for start, end in ranges)
        if overlap > best_overlap and ranges[-1][1] <= doc_end:
            best, best_overlap = item, overlap
    return None if best is None or token.is_space else _read(doc, best)


def _key(offset: int) -> Any:
    """Where spaCy keeps the extension of the token at this offset."""
    return ("._.", EXTENSION, offset, None)


def _is_ours(key: Any) -> bool:
    return isinstance(key, tuple) and key[:2] == ("._.", EXTENSION)


def _scan(doc: Doc, offsets: Iterable[int]) -> Iterator[PlainAnnotation]:
    user_data = doc.user_data
    for offset in offsets:
        stored = user_data.get(_key(offset))
        if stored is None:
            continue
        if stored[0] > FORMAT:
            raise WsdError(
                f"This Doc's senses have format {stored[0]}, not {FORMAT}. Upgrade spacy-wsd."
            )
        _, lexicon, ranges, senses, scores = stored
        yield PlainAnnotation(
            tuple([(offset + a, offset + b) for a, b in ranges]), lexicon, senses, scores
        )


def _read(doc: Doc, stored: PlainAnnotation) -> Annotation:
    ranges, lexicon, senses, scores = stored
    tokens: dict[int, Token] = {}
    parts = []
    for start, end in ranges:
        span = doc.char_span(start, end, alignment_mode="expand")
        assert span is not None
        tokens |= {token.i: token for token in span if not token.is_space}
        parts.append(span.text[start - span.start_char : end - span.start_char])
    best, *others = [
        Scored(SenseFacts(*facts), lexicon, score)
        for facts, score in zip(senses, scores, strict=True)
    ]
    return Annotation(best, tuple(tokens.values()), " ".join(parts), ranges, [*map(Sense, others)])
