"""The targets that a caller asks for, through `doc._.sense_targets`."""

from collections.abc import Iterable, Mapping
from itertools import pairwise
from operator import index
from typing import Any
from zlib import crc32

from spacy.tokens import Doc

from ..errors import WsdError
from ..inventory import POS_TAGS

Range = tuple[int, int]
_USER_DATA_KEY = "spacy_wsd.targets"

_POS = {tag: tag for tag in POS_TAGS} | {"PROPN": "NOUN", "AUX": "VERB"}

_FIELDS = {"start", "end", "ranges", "lemma", "pos"}


def check_ranges(ranges: Any, text: str) -> tuple[Range, ...]:
    """Validate a user's character ranges into `text`."""
    try:
        pairs = tuple((index(start), index(end)) for start, end in ranges)
    except (TypeError, ValueError):
        raise WsdError(f"Expected [start, end] pairs of integers, but got {ranges!r}.") from None
    if not pairs or not all(0 <= a < b <= len(text) and text[a:b].strip() for a, b in pairs):
        raise WsdError(f"The ranges {ranges} mark no word in a text of {len(text)} characters.")
    if any(first[1] > second[0] for first, second in pairwise(pairs)):
        raise WsdError(f"The ranges {ranges} must be in order and must not overlap.")
    return pairs


def get_targets(doc: Doc) -> list[dict[str, Any]] | None:
    if _USER_DATA_KEY not in doc.user_data:
        return None
    checksum, targets = doc.user_data[_USER_DATA_KEY]
    # `Span.as_doc` can copy them onto a part of the text, where their offsets mean nothing.
    if checksum != crc32(doc.text.encode()):
        raise WsdError("This Doc's sense_targets were set for another text. Set them again.")
    return list(targets)


def set_targets(doc: Doc, targets: Iterable[Mapping[str, Any]] | None) -> None:
    """Ask for just these targets, or with `None` for every word again."""
    if targets is None:
        doc.user_data.pop(_USER_DATA_KEY, None)
    else:
        text = doc.text
        doc.user_data[_USER_DATA_KEY] = (
            crc32(text.encode()),
            [_check(item, text) for item in targets],
        )


def _check(target: Mapping[str, Any], text: str) -> dict[str, Any]:
    if not isinstance(target, Mapping) or not target.keys() <= _FIELDS:
        raise WsdError(
            f"A target is a dict of start and end (or ranges), lemma and pos, but got {target!r}."
        )
    ranges = check_ranges(target.get("ranges", [(target.get("start"), target.get("end"))]), text)
    pos = target.get("pos")
    if pos is not None and pos not in _POS:
        raise WsdError(f"A target's pos is one of {', '.join(_POS)}, but got {pos!r}.")
    return {"ranges": ranges, "lemma": target.get("lemma"), "pos": pos and _POS[pos]}
