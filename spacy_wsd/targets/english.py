"""English inflection, and the closed word classes that shape a phrase."""

import re
from collections.abc import Iterator
from enum import IntEnum

NOUN, VERB, ADJ, ADV = range(4)


class Inflection(IntEnum):
    NONE = 0
    S = 1
    ED = 2
    ING = 3
    DEGREE = 4
    IRREGULAR = 5
    UNKNOWN = 6  # the caller named a lemma that no rule connects with the word


CONTRACTIONS = {
    "'s": [("be", VERB), ("have", VERB)],
    "'re": [("be", VERB)],
    "'m": [("be", VERB)],
    "'ve": [("have", VERB)],
    "'d": [("have", VERB)],
    "n't": [("not", ADV)],
}

POSSESSIVES = frozenset("my your his her its our their".split())
REFLEXIVES = frozenset(
    "myself yourself himself herself itself ourselves yourselves themselves".split()
)
# WordNet writes "make up one's mind" and "pull oneself together".
PLACEHOLDERS = {
    **dict.fromkeys(POSSESSIVES, ("one 's", "someone 's")),
    **dict.fromkeys(REFLEXIVES, ("oneself",)),
    "a": ("an",),  # which changes when an adjective follows
    "an": ("a",),
}

DETERMINERS = POSSESSIVES | frozenset("the a an this these those some".split())

# The words that an object can separate from their verb.
PARTICLES = frozenset(
    "about across along apart around aside away back down forward in off on out over round "
    "through together up".split()
)
# An object ends before any of these.
OBJECT_ENDS = PARTICLES - {"back", "round"} | frozenset(
    "and or but to at by for from into with as than if when while because which who "
    "i he she we they is are was were be been".split()
)

_VOWEL = re.compile("[aeiouy]")
_DOUBLES = re.compile("[^aeiouy]*[aeiou][^aeiouwxy]")  # "hop" gives "hopped", never "hoped"
_TAKES_ES = ("s", "x", "z", "ch", "sh", "o")
_VOWEL_SUFFIXES = (
    ("ed", VERB, Inflection.ED),
    ("ing", VERB, Inflection.ING),
    ("er", ADJ, Inflection.DEGREE),
    ("est", ADJ, Inflection.DEGREE),
    ("er", ADV, Inflection.DEGREE),
    ("est", ADV, Inflection.DEGREE),
)


def regular_bases(word: str) -> Iterator[tuple[str, int, Inflection]]:
    """Yield each (base, part of speech, inflection) that a spelling rule turns into `word`.

    Many bases are not words; the inventory sorts them out.
    """
    for stem in _stems_before_s(word):
        yield stem, NOUN, Inflection.S
        yield stem, VERB, Inflection.S
    if word.endswith("men"):
        yield word[:-3] + "man", NOUN, Inflection.S
    for suffix, pos, inflection in _VOWEL_SUFFIXES:
        if word.endswith(suffix):
            for stem in _stems_before_vowel(word.removesuffix(suffix), suffix):
                yield stem, pos, inflection


def _stems_before_s(word: str) -> Iterator[str]:
    if len(word) < 3 or not word.endswith("s") or word.endswith("ss"):
        return
    yield word[:-1]
    if word.endswith("ies"):
        yield word[:-3] + "y"
    elif word.endswith("es") and word[:-2].endswith(_TAKES_ES):
        yield word[:-2]


def _stems_before_vowel(stem: str, suffix: str) -> Iterator[str]:
    if len(stem) < 2 or not _VOWEL.search(stem):
        return
    yield stem + "e"
    if not _DOUBLES.fullmatch(stem) and not (stem.endswith("e") and suffix != "ing"):
        yield stem
    if stem[-1] == stem[-2] and not _VOWEL.match(stem[-1]) and not stem.endswith(("ss", "ff")):
        yield stem[:-1]
    if suffix == "ing" and stem.endswith("y"):
        yield stem[:-1] + "ie"
    elif suffix != "ing" and stem.endswith("i"):
        yield stem[:-1] + "y"


TITLES = frozenset("Mr Mrs Ms Miss Dr Prof Professor Sir Dame Lord Lady".split())
