"""`spacy-wsd build`."""

from pathlib import Path
from typing import Annotated, cast

import spacy
import typer
from spacy.language import Language

from ..errors import WsdError
from ..files import staged
from ..pipeline.component import SenseTagger
from ..pipeline.lexicons import language_of
from .common import (
    GlossaryOnlyOption,
    GlossaryOption,
    LexiconOption,
    ModelOption,
    change_senses,
    check_new_folder,
    load_pipeline,
    say,
)


def build(
    output: Annotated[Path, typer.Option("--output", "-o", help="A new folder.")],
    model: ModelOption = None,
    lexicon: LexiconOption = None,
    glossary: GlossaryOption = None,
    glossary_only: GlossaryOnlyOption = False,
) -> None:
    """Make a pipeline for another lexicon, another language or a glossary, with no training."""
    if lexicon is None and glossary is None:
        raise WsdError("Give --lexicon, --glossary or both.")
    check_new_folder(output)
    language = language_of(lexicon) if lexicon else None
    nlp, tagger = load_pipeline(model)
    if lexicon and language and language != nlp.lang:
        nlp, tagger = _in_language(nlp, tagger, language, lexicon)
    change_senses(tagger, lexicon, glossary, glossary_only)
    tagger.compact()
    if language not in (None, "en"):
        nlp.meta["requirements"] = ["simplemma"]
    with staged(output) as partial:
        nlp.to_disk(partial)
    say(f"Wrote {output}, with {len(tagger.inventory.keys):,} senses.")


def _in_language(
    source: Language, tagger: SenseTagger, language: str, lexicon: str
) -> tuple[Language, SenseTagger]:
    """The same components and vectors behind another language's tokenizer."""
    try:
        nlp = spacy.blank(language)
    except ImportError as error:
        raise WsdError(f"spaCy can't tokenize the language '{language}': {error}") from error
    for string in source.vocab.strings:
        nlp.vocab.strings.add(string)
    nlp.vocab.vectors = source.vocab.vectors
    for name, component in source.pipeline:
        config = dict(source.config.interpolate()["components"][name])
        config |= {"lexicon": lexicon} if component is tagger else {}
        copy = nlp.add_pipe(config.pop("factory"), name, config=config)
        if hasattr(component, "to_bytes"):
            copy.from_bytes(component.to_bytes(exclude=["vocab"]))  # type: ignore[attr-defined]
    return nlp, cast(SenseTagger, nlp.get_pipe(tagger.name))
