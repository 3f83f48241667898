"""`spacy-wsd train`."""

from pathlib import Path
from typing import Annotated

import typer
from spacy.cli._util import parse_config_overrides
from spacy.util import load_config

from ..pipeline.loading import use_gpu
from ..training import configs
from .common import GpuOption


def train(
    context: typer.Context,
    config: Annotated[Path, typer.Argument(help="A spaCy training config.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The run's folder.")],
    gpu_id: GpuOption = -1,
) -> None:
    """Like `spacy train`, overrides included, but a rerun goes on from the last checkpoint."""
    use_gpu(gpu_id)
    overrides = parse_config_overrides(context.args)
    configs.train(load_config(config, overrides=overrides), output, gpu_id=gpu_id)
