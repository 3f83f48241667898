"""Access to the user's `wn` database. Tagging never comes here."""

import threading
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from typing import TYPE_CHECKING

from ..errors import WsdError
from .gloss import Gloss

if TYPE_CHECKING:
    import wn

DEFAULT_LEXICON = "omw-en:2.0"

# wn has one SQLite connection for the whole process.
_lock = threading.Lock()


def is_installed(lexicon: str) -> bool:
    import wn

    # This counts only before wn's first query, which opens the connection.
    wn.config.allow_multithreading = True
    # It warns of lexicons that this one could borrow relations from, which we never do.
    with _lock, warnings.catch_warnings(action="ignore", category=wn.WnWarning):
        return wn.config.database_path.exists() and bool(wn.lexicons(lexicon=lexicon))


def install_command(lexicon: str) -> str:
    return "spacy-wsd wordnet install" + ("" if lexicon == DEFAULT_LEXICON else f" {lexicon}")


def open_wordnet(lexicon: str) -> "wn.Wordnet":
    """Open exactly one installed lexicon, with no relations borrowed from others."""
    import wn

    if not is_installed(lexicon):
        raise WsdError(
            f"The lexicon {lexicon} is not installed. Add it with `{install_command(lexicon)}`."
        )
    with _lock:
        wordnet = wn.Wordnet(lexicon, expand="")
        found = [item.specifier() for item in wordnet.lexicons()]
    if len(found) > 1:
        raise WsdError(f"'{lexicon}' matches several lexicons. Name one of: {', '.join(found)}.")
    return wordnet


@lru_cache(maxsize=16)
def _opened(lexicon: str, database: object) -> "wn.Wordnet":
    return open_wordnet(lexicon)


def _synset(lexicon: str, wn_id: str) -> "wn.Synset":
    import wn

    wordnet = _opened(lexicon, wn.config.database_path)
    with _lock:
        return wordnet.synset(wn_id)


@lru_cache(maxsize=150_000)
def read_definition(lexicon: str, wn_id: str) -> str:
    synset = _synset(lexicon, wn_id)
    with _lock:
        definition = synset.definition()
    # Most wordnets of other languages have only words.
    if not definition and synset.ili and has_definitions(DEFAULT_LEXICON):
        with _lock:
            english = synset.translate(lexicon=DEFAULT_LEXICON)
            definition = english[0].definition() if english else None
    return definition or ""


@lru_cache(maxsize=50_000)
def read_gloss(lexicon: str, wn_id: str) -> Gloss:
    synset, definition = _synset(lexicon, wn_id), read_definition(lexicon, wn_id)
    with _lock:
        return Gloss(lexicon, definition, tuple(synset.examples()), synset.ili)


has_definitions = lru_cache(maxsize=16)(is_installed)


def definitions_hint(lexicon: str) -> str:
    """How to get definitions, or nothing if they are there."""
    has_definitions.cache_clear()  # the lexicon may have been installed since
    if lexicon.startswith("glossary:") or has_definitions(lexicon):
        return ""
    return f"For definitions, run `{install_command(lexicon)}` once."


def installed_languages() -> dict[str, list[str]]:
    """The installed lexicons, by language."""
    import wn

    found: dict[str, list[str]] = {}
    if is_installed("*"):
        with _lock, warnings.catch_warnings(action="ignore", category=wn.WnWarning):
            for lexicon in wn.lexicons():
                found.setdefault(lexicon.language.split("-")[0], []).append(lexicon.specifier())
    return found


def lemmas_of(lexicon: str, offset: str, ili: Callable[[], str | None]) -> list[str]:
    """Of a synset of WordNet 3.0. Most lexicons have its offset in their ids, and need no ILI."""
    import wn

    wordnet, name = _opened(lexicon, wn.config.database_path), lexicon.partition(":")[0]
    by_offset = offset and name.startswith("omw-")
    link = None if by_offset else ili()
    with _lock:
        found = wordnet.synsets(ili=link) if link else []
        for ending in {offset, offset.replace("-a", "-s")} if by_offset else ():
            with suppress(wn.Error):
                found.append(wordnet.synset(f"{name}-{ending}"))
        return [str(lemma) for synset in found for lemma in synset.lemmas()]
