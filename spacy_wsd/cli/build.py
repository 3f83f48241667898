"""`spacy-wsd build`."""

from pathlib import Path
from typing import Annotated

import typer

from ..errors import WsdError
from ..files.messages import say
from ..pipeline.loading import build_pipeline
from .common import (
    GlossaryOnlyOption,
    GlossaryOption,
    LexiconOption,
    ModelOption,
    ModernOption,
    check_new_folder,
)


def build(
    output: Annotated[Path, typer.Option("--output", "-o", help="A new folder.")],
    model: ModelOption = None,
    lexicon: LexiconOption = None,
    glossary: GlossaryOption = None,
    glossary_only: GlossaryOnlyOption = False,
    modern: ModernOption = False,
) -> None:
    """Make a pipeline for another lexicon, another language or a glossary, with no training."""
    if lexicon is None and glossary is None and not modern:
        raise WsdError("Give --lexicon, --glossary or --modern.")
    check_new_folder(output)
    tagger = build_pipeline(output, model, lexicon, glossary, glossary_only, modern)
    say(f"Wrote {output}, with {len(tagger.inventory.keys):,} senses.")
