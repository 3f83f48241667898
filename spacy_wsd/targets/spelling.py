"""Reducing spellings to a form that lemmas and running text share."""

import re
import unicodedata
from enum import IntEnum

HYPHENS = frozenset("-\u2010\u2011\u2013")

_PLAIN = str.maketrans({"\u2019": "'", "\u02bc": "'", **dict.fromkeys(HYPHENS, "-")})
_ATOM = re.compile(r"'?[^\W_]+|[^\w\s-]")
_BARE_ATOM = re.compile(r"[^\W_]+|[^\w\s-]")


class Case(IntEnum):
    LOWER = 0
    TITLE = 1
    UPPER = 2


class Join(IntEnum):
    """How the parts of a word or phrase are joined."""

    SOLID = 0
    HYPHEN = 1
    SPACE = 2
    GAP = 3


def atoms(text: str) -> list[str]:
    """Split text into atoms, free of case, accents, spaces, hyphens and underscores.

    However a tokenizer cuts "Mother-in-law's", its tokens give the same atoms in turn.
    """
    if not text.isascii():
        decomposed = unicodedata.normalize("NFD", text.translate(_PLAIN))
        text = "".join(c for c in decomposed if unicodedata.category(c) not in ("Mn", "Cf"))
    text = text.casefold()
    return [text] if text.isalnum() else _ATOM.findall(text)


def accented_atoms(text: str) -> list[str]:
    """For languages in which accents tell words apart, and an apostrophe ends a word."""
    return _BARE_ATOM.findall(unicodedata.normalize("NFC", text.translate(_PLAIN)).lower())


def case_of(text: str) -> Case:
    if text == text.lower():
        return Case.LOWER
    return Case.UPPER if len(text) > 1 and text.isupper() else Case.TITLE


def join_of(text: str) -> Join:
    if not HYPHENS.isdisjoint(text):
        return Join.HYPHEN
    return Join.SPACE if len(text.split()) > 1 else Join.SOLID
