"""Our attributes of spaCy's Docs, Spans and Tokens."""

from functools import partial
from typing import Any

from spacy.tokens import Doc, Span, Token

from .fields import Shown, fields_in
from .store import EXTENSION, doc_senses, span_senses, token_sense
from .wanted import get_targets, set_targets


def register_extensions(*, force: bool) -> None:
    """Without `force`, a name that another package has taken is left to it."""
    extensions: list[tuple[Any, str, dict[str, Any]]] = [
        (Doc, "senses", {"getter": doc_senses}),
        (Doc, "sense_targets", {"getter": get_targets, "setter": set_targets}),
        (Span, "senses", {"getter": span_senses}),
        (Token, "sense", {"getter": token_sense}),
        (Token, EXTENSION, {"default": None}),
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
