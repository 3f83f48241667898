"""Access to the user's `wn` database. Tagging never comes here."""

import threading
import warnings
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


@lru_cache(maxsize=50_000)
def read_gloss(lexicon: str, wn_id: str) -> Gloss:
    wordnet = open_wordnet(lexicon)
    with _lock:
        synset = wordnet.synset(wn_id)
        definition = synset.definition()
    # Most wordnets of other languages have only words.
    if not definition and synset.ili and is_installed(DEFAULT_LEXICON):
        with _lock:
            english = synset.translate(lexicon=DEFAULT_LEXICON)
            definition = english[0].definition() if english else None
    with _lock:
        return Gloss(lexicon, definition or "", tuple(synset.examples()), synset.ili)
