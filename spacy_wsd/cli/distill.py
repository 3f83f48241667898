"""`spacy-wsd distill`."""

from pathlib import Path
from typing import Annotated

import typer

from ..files.messages import say
from ..pipeline.loading import load_pipeline
from ..training.recipes.distillation import student
from ..training.recipes.distillation.student import Recipe
from ..training.recipes.distillation.texts import text_files
from .common import GpuOption


def distill(
    teacher: Annotated[
        str, typer.Argument(help="A trained pipeline's name or folder, or `bundled`.")
    ],
    texts: Annotated[
        list[Path],
        typer.Argument(help=".spacy corpora, .txt files of one text a line, or folders."),
    ],
    dev: Annotated[Path, typer.Option(help="The .spacy corpus that picks the checkpoint.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The run's folder.")],
    encoder: Annotated[
        str, typer.Option(help="The student's: a hub name or folder.")
    ] = Recipe.encoder,
    start: Annotated[
        str | None, typer.Option(help="A trained pipeline over that encoder, to go on from.")
    ] = None,
    steps: Annotated[int, typer.Option(min=1)] = Recipe.steps,
    batch_words: Annotated[int, typer.Option(min=1)] = Recipe.batch_words,
    learn_rate: Annotated[float, typer.Option(min=0)] = Recipe.learn_rate,
    frozen_layers: Annotated[
        int, typer.Option(min=0, help="This many of the encoder's lower layers don't learn.")
    ] = 0,
    multilingual: Annotated[
        bool, typer.Option("--multilingual", help="The encoder reads other languages too.")
    ] = False,
    n_process: Annotated[int, typer.Option(min=1, help="For preparing the texts.")] = 2,
    gpu_id: GpuOption = -1,
) -> None:
    """Train a small tagger to answer as a large one does. A rerun goes on from its checkpoint."""
    files = text_files(texts)
    recipe = Recipe(
        encoder,
        Recipe.window,
        steps,
        batch_words,
        learn_rate,
        frozen_layers=frozen_layers,
        multilingual=multilingual,
    )
    is_bundled = teacher == "bundled" and not Path(teacher).exists()
    source = load_pipeline(None if is_bundled else teacher, gpu_id)[1]
    first = load_pipeline(start, gpu_id)[1] if start else None
    best = student.distill(source, files, dev, output, recipe, start=first, n_process=n_process)
    say(f"The best student is {best}.")
