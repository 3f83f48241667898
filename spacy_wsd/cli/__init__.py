"""The `spacy-wsd` command. Results go to standard output, all else to standard error."""

import io
import os
import sys

import typer
from confection import ConfigValidationError

from ..errors import WsdError
from ..files.messages import say
from . import wordnet
from .adapt import adapt
from .build import build
from .compact import compact
from .config import config
from .convert import convert
from .definitions import learn_definitions
from .distill import distill
from .evaluate import evaluate
from .explain import explain
from .install import install
from .lookup import lookup
from .score import score
from .serve import serve
from .study import concordance, count
from .tag import tag
from .train import train

app = typer.Typer(
    help="WordNet senses for text.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    tag,
    serve,
    install,
    lookup,
    count,
    concordance,
    explain,
    evaluate,
    score,
    convert,
    adapt,
    config,
    build,
    distill,
    learn_definitions,
    compact,
):
    app.command()(command)
app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})(train)
app.add_typer(wordnet.app, name="wordnet")


def main(args: list[str] | None = None) -> None:
    args = sys.argv[1:] if args is None else args
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    if not sys.stderr.isatty():
        os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    try:
        status = app(args or ["--help"], prog_name="spacy-wsd", standalone_mode=False)
        sys.stdout.flush()
    except BrokenPipeError:
        status = 1  # the reader has all it wants
    except typer.TyperException as error:
        say(f"error: {error.format_message()} See `spacy-wsd --help`.")
        status = 2
    except (WsdError, OSError, ConfigValidationError) as error:
        say(f"error: {' '.join(str(error).split())}")
        status = 1
    try:
        sys.stdout.flush()
    except OSError:  # a closed pipe or a full disk, which Python would meet again at exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(status or 0)
