"""Run `spacy-wsd build` on a run's best model for each lexicon, into RUN-it and so on."""

from pathlib import Path

import typer

from spacy_wsd.cli.build import build
from spacy_wsd.pipeline.lexicons import language_of


def main(run: Path, lexicons: list[str]) -> None:
    for lexicon in lexicons:
        output = run.with_name(f"{run.name}-{language_of(lexicon)}")
        if not output.exists():
            build(output, str(run / "model-best"), lexicon)


if __name__ == "__main__":
    typer.run(main)
