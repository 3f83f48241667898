"""Our attributes of spaCy's Docs, Spans and Tokens."""

from functools import partial
from typing import Any

from spacy.tokens import Doc, Span, Token

from .editing import (
    get_sense_data,
    get_span_sense,
    set_sense_data,
    set_senses,
    set_span_sense,
    set_token_sense,
)
from .fields import Shown, fields_in
from .store import doc_senses, span_senses, token_sense
from .wanted import get_targets, set_targets


def register_extensions(*, force: bool) -> None:
    """Without `force`, a name that another package has taken is left to it."""
    extensions: list[tuple[Any, str, dict[str, Any]]] = [
        (Doc, "senses", {"getter": doc_senses, "setter": set_senses}),
        (Doc, "sense_data", {"getter": get_sense_data, "setter": set_sense_data}),
        (Doc, "sense_targets", {"getter": get_targets, "setter": set_targets}),
        (Span, "senses", {"getter": span_senses, "setter": set_senses}),
        (Span, "sense", {"getter": get_span_sense, "setter": set_span_sense}),
        (Token, "sense", {"getter": token_sense, "setter": set_token_sense}),
        *(
            (Token, f"sense_{field.name}", {"getter": partial(_matchable, field.name, field.type)})
            for field in fields_in(Shown.MATCHER)
        ),
    ]
    for owner, name, settings in extensions:
        if force or not owner.has_extension(name):
            owner.set_extension(name, force=True, **settings)


def _matchable(name: str, kind: Any, token: Token) -> Any:
    """`Matcher` takes strings and lists, and never `None`."""
    sense = token_sense(token)
    return (sense and getattr(sense, name)) or kind()
