"""`spacy-wsd learn-definitions`."""

from pathlib import Path
from typing import Annotated

import typer

from ..files.messages import say
from ..files.staging import staged
from ..pipeline.loading import load_pipeline
from ..training.recipes.definitions import BATCH_SIZE, STEPS, add_definition_encoder
from .common import GpuOption, check_new_folder


def learn_definitions(
    model: Annotated[str, typer.Argument(help="A trained pipeline's name or folder.")],
    output: Annotated[Path, typer.Argument(help="A new folder.")],
    teacher: Annotated[
        str | None, typer.Option(help="Start from the gloss encoder of the model's teacher.")
    ] = None,
    steps: Annotated[int, typer.Option(min=1)] = STEPS,
    batch_size: Annotated[int, typer.Option(min=1)] = BATCH_SIZE,
    gpu_id: GpuOption = -1,
) -> None:
    """Copy a pipeline, adding the encoder that glossaries and other wordnets need."""
    check_new_folder(output)
    nlp, tagger = load_pipeline(model, gpu_id)
    name = nlp.get_pipe_config(tagger.name)["model"].get("tok2vec", {}).get("name", "")
    source = load_pipeline(teacher, gpu_id)[1] if teacher else None
    cosine = add_definition_encoder(
        tagger, name, output.parent, teacher=source, steps=steps, batch_size=batch_size
    )
    with staged(output) as partial:
        nlp.to_disk(partial)
    say(f"Wrote {output}. Held-out definitions reach a cosine of {cosine:.3f}.")
