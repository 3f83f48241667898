"""Run `spacy-wsd build` on a run's best model for each lexicon, into RUN-it and so on."""

from pathlib import Path

from ..pipeline.lexicons import language_of
from ..pipeline.loading import build_pipeline


def main(run: Path, lexicons: list[str]) -> None:
    for lexicon in lexicons:
        output = run.with_name(f"{run.name}-{language_of(lexicon)}")
        if not output.exists():
            build_pipeline(output, str(run / "model-best"), lexicon)
