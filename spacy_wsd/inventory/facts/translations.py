"""A synset's words in other languages, from the user's wordnets."""

from collections.abc import Callable
from functools import partial

from ...errors import WsdError
from ..lexicon import install_command, installed_languages, lemmas_of
from .tables import ili_of


def translate(language: str, offset: str, ili: Callable[[], str | None]) -> list[str]:
    """`offset` is the synset's in WordNet 3.0, or empty if it is another lexicon's."""
    lexicons = installed_languages().get(language.split("-")[0].lower())
    if not lexicons:
        wanted = {"es": "omw-es:1.4", "de": "odenet:1.4"}.get(language, f"omw-{language}:2.0")
        raise WsdError(
            f"No wordnet for '{language}' is installed. Run `{install_command(wanted)}`."
        )
    link = partial(ili_of, offset) if offset else ili  # which needs no English lexicon
    return list(
        dict.fromkeys(word for lexicon in lexicons for word in lemmas_of(lexicon, offset, link))
    )
