"""`python -m spacy_wsd.workflow STEP ...` runs the `main` of that module of this package."""

import sys
from importlib import import_module

import typer

from ..errors import WsdError

try:
    typer.run(import_module(f".{sys.argv.pop(1)}", __package__).main)
except WsdError as error:
    sys.exit(f"error: {error}")
