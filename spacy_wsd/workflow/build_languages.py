"""Run `spacy-wsd build` on a run's best model for each lexicon, into RUN-it and so on."""

from pathlib import Path
from typing import Annotated

import typer

from ..pipeline.lexicons import language_of
from ..pipeline.loading import build_pipeline


def main(
    run: Path,
    lexicons: list[str],
    vectors: Annotated[
        Path | None, typer.Option(help="Has each language's own word vectors, in it/ and so on.")
    ] = None,
) -> None:
    for lexicon in lexicons:
        language = language_of(lexicon)
        output = run.with_name(f"{run.name}-{language}")
        if not output.exists():
            own = str(vectors / language) if vectors else None
            build_pipeline(output, str(run / "model-best"), lexicon, vectors=own)
