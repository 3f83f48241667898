"""`spacy-wsd compact`."""

from pathlib import Path
from typing import Annotated

import typer

from ..corpora.formats import read_corpus
from ..files.messages import say
from ..files.staging import staged
from ..pipeline.loading import load_pipeline
from ..training import calibration
from .common import check_new_folder


def compact(
    model: Annotated[str, typer.Argument(help="A trained pipeline's name or folder.")],
    output: Annotated[Path, typer.Argument(help="A new folder.")],
    calibrate: Annotated[
        list[Path] | None, typer.Option(help="A held-out corpus to fit the scores to; repeatable.")
    ] = None,
) -> None:
    """Copy a pipeline with its tagger's weights at 8 bits: smaller, and faster on a CPU."""
    check_new_folder(output)
    corpora = [read_corpus(path) for path in calibrate or []]
    nlp, tagger = load_pipeline(model)
    tagger.compact()
    if corpora:
        say(f"The temperature is {calibration.calibrate(nlp, tagger, corpora)}.")
    with staged(output) as partial:
        nlp.to_disk(partial)
    say(f"Wrote {output}. On a CPU, its encoder runs on {tagger.runtime}.")
