"""`spacy-wsd compact`."""

from pathlib import Path
from typing import Annotated

import typer

from ..errors import WsdError
from ..files import staged
from .common import load_pipeline, say


def compact(
    model: Annotated[str, typer.Argument(help="A trained pipeline's name or folder.")],
    output: Annotated[Path, typer.Argument(help="A new folder.")],
) -> None:
    """Copy a pipeline with its tagger's weights at 8 bits, for shipping."""
    if output.exists():
        raise WsdError(f"{output} exists already. Name a new folder, or remove that one.")
    nlp, tagger = load_pipeline(model)
    tagger.compact()
    with staged(output) as partial:
        nlp.to_disk(partial)
    say(f"Wrote {output}.")
