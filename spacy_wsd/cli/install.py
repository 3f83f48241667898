"""`spacy-wsd install`."""

from pathlib import Path
from typing import Annotated

import typer

from ..errors import WsdError
from ..files.messages import say
from ..pipeline.languages import LEXICONS, language_folder
from ..pipeline.lexicons import language_of
from ..pipeline.multilingual import ENCODER, install_language
from . import wordnet


def install(
    language: Annotated[str, typer.Argument(help=f"One of {', '.join(LEXICONS)}.")],
    source: Annotated[
        Path | None, typer.Option("--from", help="Its wordnet, as a WN-LMF file or a .tar.xz.")
    ] = None,
    encoder: Annotated[str, typer.Option(help="A folder with a copy of the encoder.")] = ENCODER,
    force: Annotated[bool, typer.Option("--force", help="Compile it again.")] = False,
) -> None:
    """Download and compile what a language needs. After that, tagging works offline."""
    if language == "en":  # which lacks only its definitions
        return wordnet.install(None, source)
    if language_folder(language).is_dir() and not (source or force):
        return say(f"The language '{language}' is installed already.")
    retry = f"spacy-wsd install {language}"
    found = wordnet.add_lexicon(None if source else LEXICONS[language], source, retry)
    if not (own := [lexicon for lexicon in found if language_of(lexicon) == language]):
        raise WsdError(f"{source} holds no WN-LMF wordnet of the language '{language}'.")
    say(f"Compiling {own[0]} and the encoder, which the first time is a download of 470 MB.")
    folder = install_language(language, own[0], encoder)
    say(f"Wrote {folder}. Try `spacy-wsd tag --language {language} --text TEXT`.")
