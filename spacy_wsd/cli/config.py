"""`spacy-wsd config`."""

from typing import Annotated

import typer

from ..training.shipped import shipped_config


def config(name: Annotated[str, typer.Argument(help="Such as finetune or blstm.")]) -> None:
    """Print a training config."""
    print(shipped_config(name), end="")
