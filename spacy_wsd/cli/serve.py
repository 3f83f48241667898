"""`spacy-wsd serve`."""

import ipaddress
import re
from typing import Annotated

import typer
from spacy.language import Language

from ..errors import WsdError
from ..pipeline.component import SenseTagger
from ..pipeline.loading import change_senses, load_pipeline
from .common import GlossaryOption, LanguageOption, ModelOption, ModernOption


def serve(
    host: Annotated[str, typer.Option(help="0.0.0.0 lets other machines in.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535)] = 8000,
    allow_host: Annotated[
        list[str] | None, typer.Option(help="A name that it is reached by; repeatable.")
    ] = None,
    allow_origin: Annotated[
        list[str] | None, typer.Option(help="A site whose pages may call it; repeatable.")
    ] = None,
    model: ModelOption = None,
    language: LanguageOption = None,
    glossary: GlossaryOption = None,
    modern: ModernOption = False,
) -> None:
    """Serve senses over HTTP, with a page to read on."""
    from ..service import app, server

    origins = [origin.rstrip("/") for origin in allow_origin or ()]
    if not all(re.fullmatch(r"[a-z-]+://[^/*\s]+", origin) for origin in origins):
        raise WsdError("--allow-origin names one site, such as https://example.org.")

    def load() -> tuple[Language, SenseTagger]:
        nlp, tagger = load_pipeline(model, language=language)
        change_senses(tagger, None, glossary, False, modern)
        return nlp, tagger

    with server.listen(host, port) as socket:
        is_public = not ipaddress.ip_address(socket.getsockname()[0]).is_loopback
        hosts = [host, *(allow_host or ())]
        server.run(app.create_app(load, hosts=hosts, origins=origins, is_public=is_public), socket)
