"""`spacy-wsd lookup`."""

from typing import Annotated

import typer

from ..errors import WsdError
from ..files.messages import say
from ..inventory.lexicon import definitions_hint
from ..pipeline import lookup as lookups
from ..pipeline.loading import load_pipeline
from ..views.tables import format_table
from .common import LanguageOption, ModelOption


def lookup(
    word: Annotated[str, typer.Argument(help="A word or a phrase, inflected or not.")],
    pos: Annotated[str | None, typer.Option(help="NOUN, VERB, ADJ or ADV.")] = None,
    model: ModelOption = None,
    language: LanguageOption = None,
) -> None:
    """List a word's senses, the commonest first."""
    finder = load_pipeline(model, language=language)[1].finder if model or language else None
    senses = lookups.lookup(word, pos, finder=finder)
    if not senses:
        raise WsdError(f"There is no sense of {word!r}.")
    rows = [(sense.key, sense.name, sense.meaning) for sense in senses]
    print(format_table([("KEY", "SENSE", "MEANING"), *rows]), end="")
    if hint := definitions_hint(senses[0].scored.lexicon):
        say(hint)
