"""Token attributes for spaCy's `Matcher`, which takes strings and lists, and never `None`."""

from functools import partial

from spacy.tokens import Token

from .annotations import token_sense


def _attribute(name: str, token: Token) -> str:
    sense = token_sense(token)
    return getattr(sense, name) if sense else ""


def _kinds(token: Token) -> list[str]:
    sense = token_sense(token)
    return sense.kinds if sense else []


for _name in ("key", "synset", "name", "supersense"):
    Token.set_extension(f"sense_{_name}", getter=partial(_attribute, _name), force=True)
Token.set_extension("sense_kinds", getter=_kinds, force=True)
