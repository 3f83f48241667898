"""How senses sit on a Doc, and what `doc._.senses` returns.

Each annotation is plain data in a private extension of its first token:
`(FORMAT, lexicon, ranges, senses, scores)`, with ranges relative to that token. It holds
all its facts, so a stored Doc opens without the pipeline that tagged it. spaCy keys token
extensions by character offset, which is why lookups here go by offset too: they still find
the annotations of tokens that have been merged since.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span, Token

from .errors import WsdError
from .inventory import SenseFacts
from .inventory.kinds import kinds_of, name_of
from .inventory.lexicon import Gloss, read_gloss
from .inventory.table import is_sense_key

FORMAT = 2
MAX_EXTENT = 200  # characters from an annotation's start to its end
_EXTENSION = "_wsd"


@dataclass(frozen=True, repr=False)
class Sense:
    """One sense of a word, with the probability that the model gives it."""

    key: str
    lemma: str
    pos: str
    synset: str
    name: str
    supersense: str
    synonyms: list[str]
    hypernyms: list[str]
    lexicon: str
    score: float
    wn_id: str
    _gloss: Gloss | None = field(compare=False)  # a glossary's senses carry theirs

    @property
    def definition(self) -> str:
        """Needs the lexicon, as do `examples` and `ili`: `spacy-wsd wordnet install`."""
        return self._read_gloss().definition

    @property
    def examples(self) -> list[str]:
        return list(self._read_gloss().examples)

    @property
    def ili(self) -> str | None:
        return self._read_gloss().ili

    @property
    def label(self) -> str:
        """What a key file holds: the sense key, or in a lexicon without them, the synset."""
        return self.key if is_sense_key(self.key) else self.synset

    @property
    def is_from_glossary(self) -> bool:
        return self._gloss is not None

    @property
    def kinds(self) -> list[str]:
        """The names of its synset and of all that it is a kind or an instance of."""
        return [self.name] if self.is_from_glossary else kinds_of(self.lexicon, self.name)

    def is_a(self, synset: str) -> bool:
        """Whether it is that synset or lies under it, as in `is_a("animal.n.01")`."""
        return (synset if self.is_from_glossary else name_of(self.lexicon, synset)) in self.kinds

    def _read_gloss(self) -> Gloss:
        return self._gloss or read_gloss(self.lexicon, self.wn_id)

    def to_dict(self) -> dict[str, Any]:
        return {
            "key": self.key,
            "score": self.score,
            "lemma": self.lemma,
            "pos": self.pos,
            "synset": self.synset,
            "name": self.name,
            "lexicon": self.lexicon,
            "supersense": self.supersense,
            "synonyms": list(self.synonyms),
            "hypernyms": list(self.hypernyms),
        }

    def __repr__(self) -> str:
        return f"Sense({self.key}, {self.name}, {self.score:.2f})"


@dataclass(frozen=True, repr=False)
class Annotation(Sense):
    """The sense chosen for a word or phrase of a Doc."""

    tokens: tuple[Token, ...]
    text: str
    ranges: tuple[tuple[int, int], ...]
    alternatives: list[Sense]

    def to_dict(self) -> dict[str, Any]:
        """Plain JSON data, as in the JSONL files."""
        return {
            "ranges": [list(pair) for pair in self.ranges],
            "text": self.text,
            **super().to_dict(),
            "alternatives": [sense.to_dict() for sense in self.alternatives],
        }

    def __hash__(self) -> int:
        return hash((self.ranges, self.key))

    def __repr__(self) -> str:
        return f"Annotation({self.text!r}, {self.key}, {self.name}, {self.score:.2f})"


class Stored(NamedTuple):
    """An annotation as plain data, for code that handles millions."""

    ranges: tuple[tuple[int, int], ...]
    lexicon: str
    senses: Sequence[Any]  # the fields of SenseFacts, for each
    scores: Sequence[float]

    @property
    def best(self) -> Sense:
        return make_sense(self.senses[0], self.lexicon, self.scores[0])

    def text_in(self, text: str) -> str:
        return " ".join([text[start:end] for start, end in self.ranges])


def make_sense(facts: Sequence[Any], lexicon: str, score: float) -> Sense:
    key, lemma, pos, synset, name, supersense, synonyms, hypernyms, wn_id, own = SenseFacts(*facts)
    gloss = own and Gloss(own[1], tuple(own[2]), None)
    ids = key, lemma, pos, synset, name, supersense
    lexicon = own[0] if own else lexicon
    return Sense(*ids, list(synonyms), list(hypernyms), lexicon, score, wn_id, gloss)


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


def stored_senses(doc: Doc) -> list[Stored]:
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
    return ("._.", _EXTENSION, offset, None)


def _is_ours(key: Any) -> bool:
    return isinstance(key, tuple) and key[:2] == ("._.", _EXTENSION)


def _scan(doc: Doc, offsets: Iterable[int]) -> Iterator[Stored]:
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
        yield Stored(tuple([(offset + a, offset + b) for a, b in ranges]), lexicon, senses, scores)


def _read(doc: Doc, stored: Stored) -> Annotation:
    ranges, lexicon, senses, scores = stored
    tokens: dict[int, Token] = {}
    parts = []
    for start, end in ranges:
        span = doc.char_span(start, end, alignment_mode="expand")
        assert span is not None
        tokens |= {token.i: token for token in span if not token.is_space}
        parts.append(span.text[start - span.start_char : end - span.start_char])
    best, *others = [
        make_sense(facts, lexicon, score) for facts, score in zip(senses, scores, strict=True)
    ]
    return Annotation(
        **vars(best),
        tokens=tuple(tokens.values()),
        text=" ".join(parts),
        ranges=ranges,
        alternatives=others,
    )


Token.set_extension(_EXTENSION, default=None, force=True)
Token.set_extension("sense", getter=token_sense, force=True)
Span.set_extension("senses", getter=span_senses, force=True)
Doc.set_extension("senses", getter=doc_senses, force=True)
