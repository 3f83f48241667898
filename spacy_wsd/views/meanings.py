"""What a sense means, with or without the lexicon."""

from functools import lru_cache

from ..annotations.senses import Sense
from ..inventory.lexicon import install_command, is_installed

has_definitions = lru_cache(maxsize=16)(is_installed)


def meaning_of(sense: Sense) -> str:
    """Its definition, or else its synonyms and hypernym."""
    if (sense.is_from_glossary or has_definitions(sense.lexicon)) and (found := sense.definition):
        return found
    parts = [", ".join(sense.synonyms[:4]), *(f"under {name}" for name in sense.hypernyms[:1])]
    return "; ".join(filter(None, parts)) or sense.supersense


def definitions_hint(lexicon: str) -> str:
    """How to get definitions, or nothing if they are there."""
    has_definitions.cache_clear()  # the lexicon may have been installed since
    if lexicon.startswith("glossary:") or has_definitions(lexicon):
        return ""
    return f"For definitions, run `{install_command(lexicon)}` once."
