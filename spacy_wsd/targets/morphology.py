"""What the finder needs to know of a language."""

from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from functools import partial
from importlib.resources import files
from typing import NamedTuple

from spacy.lang.en.stop_words import STOP_WORDS
from spacy.util import get_lang_class

from ..errors import WsdError
from . import english
from .english import Inflection
from .spelling import accented_atoms, atoms

Base = tuple[str, int | None, Inflection]  # with the part of speech that it demands, if any


class Morphology(NamedTuple):
    atoms: Callable[[str], list[str]]
    bases: Callable[[str], Iterable[Base]]
    stop_words: Set[str]
    contractions: Mapping[str, Sequence[tuple[str, int]]] = {}
    placeholders: Mapping[str, Sequence[str]] = {}
    particles: frozenset[str] = frozenset()
    function_words: frozenset[str] = frozenset()
    capitalises_nouns: bool = False


ENGLISH = Morphology(
    atoms,
    english.regular_bases,
    STOP_WORDS,
    english.CONTRACTIONS,
    english.PLACEHOLDERS,
    english.PARTICLES,
)


def morphology_of(language: str) -> Morphology:
    """English has rules of our own. Other languages get their lemmas from simplemma."""
    language = language.split("-")[0]
    if language == "en":
        return ENGLISH
    import simplemma

    lemmatize = partial(simplemma.lemmatize, lang=language)
    try:
        lemmatize("a")
    except ValueError as error:
        raise WsdError(f"simplemma has no lemmas for the language '{language}'.") from error
    stop_words = get_lang_class(language).Defaults.stop_words
    lines = files(__package__).joinpath("function_words.txt").read_text("utf-8").splitlines()
    closed = frozenset(
        w for code, *words in map(str.split, lines) if code == language for w in words
    )
    return Morphology(
        accented_atoms,
        partial(_lemmas, lemmatize),
        stop_words,
        function_words=closed,
        capitalises_nouns=language == "de",
    )


def _lemmas(lemmatize: Callable[[str], str], atom: str) -> list[Base]:
    """Atoms have lost their case, by which German tells a noun's lemma from a verb's."""
    found = {lemmatize(atom).lower(), lemmatize(atom.capitalize()).lower()} - {atom}
    return [(lemma, None, Inflection.IRREGULAR) for lemma in sorted(found)]
