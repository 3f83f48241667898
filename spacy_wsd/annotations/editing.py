"""Setting, correcting and removing senses from Python."""

import base64
from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import Any

from spacy.tokens import Doc, Span, Token

from ..errors import WsdError
from ..inventory.kinds import find_sense
from . import store
from .plain import USER, PlainAnnotation, TaggedText
from .senses import Annotation, Sense
from .wanted import Range, check_ranges


def set_token_sense(token: Token, sense: Sense | str | None) -> None:
    """A phrase that the token is in loses its sense, or takes one of its own lemma's."""
    new = _users(((token.idx, token.idx + len(token)),), sense, token.doc)
    old = store.read(token.doc) and store.token_sense(token)
    if old and (sense is None or new.best.lemma.lower() == old.lemma.lower()):
        new = new._replace(ranges=old.ranges)
    _put(token.doc, new)


def get_span_sense(span: Span) -> Annotation | None:
    """The annotation that runs from the span's first token to its last."""
    found = store.span_senses(span)
    return next(
        (s for s in found if (s.tokens[0].i, s.tokens[-1].i + 1) == (span.start, span.end)), None
    )


def set_span_sense(span: Span, sense: Sense | str | None) -> None:
    _put(span.doc, _users(((span.start_char, span.end_char),), sense, span.doc))


def set_senses(owner: Doc | Span, senses: Iterable[Annotation | Mapping[str, Any]]) -> None:
    """Keep just these. Those that are new count as the user's."""
    span = owner[:]
    doc, text, new = span.doc, span.doc.text, []
    old = {item.ranges: item for item in store.read(doc) or ()}
    for sense in senses:
        fields = sense.to_dict() if isinstance(sense, Annotation) else sense
        if not isinstance(fields, Mapping) or "key" not in fields:
            raise WsdError(
                f'Expected an annotation, or a dict of "ranges" and "key", but got {sense!r}.'
            )
        ranges = check_ranges(fields.get("ranges"), text)
        item = _users(ranges, sense if isinstance(sense, Sense) else fields["key"])
        if fields.get("text", item.text_in(text)) != item.text_in(text):
            raise WsdError(f"{fields['text']!r} is not at {ranges} in this Doc.")
        new.append(old[ranges] if ranges in old and old[ranges].senses[:1] == item.senses else item)
    places = sorted(pair for item in new for pair in item.ranges)
    if any(first[1] > second[0] for first, second in pairwise(places)):
        raise WsdError("Two of these senses overlap, and a word has only one.")
    outside = [a for r, a in old.items() if r[0][0] < span.start_char or r[-1][1] > span.end_char]
    store.write(doc, store.apart_from(outside, new) + new, text)


def get_sense_data(doc: Doc) -> dict[str, Any]:
    """The senses as JSON data, for `doc.to_json(underscore=["sense_data"])`."""
    data = TaggedText(doc.text, store.read(doc) or store.stored_senses(doc)).to_bytes()
    return {"format": store.FORMAT, "data": base64.b64encode(data).decode()}


def set_sense_data(doc: Doc, stored: Mapping[str, Any]) -> None:
    store.check_format(stored["format"])
    text, annotations = TaggedText.from_bytes(base64.b64decode(stored["data"]))
    if text != doc.text:
        raise WsdError("This sense_data belongs to another text.")
    store.write(doc, annotations, text)


def _users(
    ranges: tuple[Range, ...], sense: Sense | str | None, doc: Doc | None = None
) -> PlainAnnotation:
    if doc is not None:
        check_ranges(ranges, doc.text)
    if sense is None:
        return PlainAnnotation(ranges, "", [], [], USER)
    facts, lexicon = sense.scored[:2] if isinstance(sense, Sense) else find_sense(sense)
    return PlainAnnotation(ranges, lexicon, [facts], [1.0], USER)


def _put(doc: Doc, item: PlainAnnotation) -> None:
    store.write(doc, [*store.apart_from(store.read(doc) or [], [item]), item])
