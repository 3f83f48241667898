"""The HTTP interface."""

import json
from collections.abc import Sequence
from functools import partial
from importlib.metadata import version
from importlib.resources import files
from typing import Annotated, Any

from fastapi import FastAPI, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.cors import CORSMiddleware
from fastapi.responses import HTMLResponse, JSONResponse
from pydantic import ValidationError
from spacy.language import Language
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect

from ..annotations.senses import Sense
from ..errors import WsdError
from ..inventory.lexicon import definitions_hint, installed_languages
from ..io.readers.source import valid_text
from ..pipeline.component import SenseTagger
from ..pipeline.lookup import lookup
from ..views.page import assets, security_policy
from .documents import read_document
from .guard import SHORT_BODY, Guard
from .lanes import Lane, Load
from .requests import TagRequest


def create_app(
    load: Load, *, hosts: Sequence[str] = (), origins: Sequence[str] = (), is_public: bool = False
) -> FastAPI:
    """`load` makes a pipeline. Long texts get their own, so that they hold up no short one."""
    short, long, modern = Lane(load), Lane(load), Lane(partial(_with_modern, load))
    long_modern = Lane(partial(_with_modern, load))
    inventory = short.warm_up().result().inventory
    long.warm_up().result()
    hint = definitions_hint(inventory.lexicon)
    app = FastAPI(title="spacy-wsd", version=version("spacy-wsd"), docs_url=None, redoc_url=None)
    app.add_middleware(Guard, hosts=hosts, origins=origins, is_public=is_public)
    app.add_middleware(CORSMiddleware, allow_origins=origins, allow_methods=["GET", "POST"])
    for kind in (WsdError, ValidationError, RequestValidationError, ClientDisconnect):
        app.add_exception_handler(kind, _explain)
    page, policy = _reading_page()

    @app.get("/", response_class=HTMLResponse, summary="The reading page")
    async def home() -> Response:
        modern.warm_up()  # while the reader finds a text
        return HTMLResponse(page, headers={"Content-Security-Policy": policy})

    @app.get("/health")
    async def health() -> dict[str, str]:
        return {"status": "ok"}

    @app.get("/about", summary="The language, and what is installed")
    def about() -> dict[str, Any]:
        others = sorted(installed_languages().keys() - {inventory.language})
        return {
            "language": inventory.language,
            "lexicon": inventory.lexicon,
            "hint": hint,
            "translations": others,
        }

    @app.post("/tag", summary="Senses for a text or several", openapi_extra=_body_of_tag())
    async def tag(http: Request) -> Response:
        body = await http.body()
        request, echoes = _parse(body)
        lane = ((short, modern), (long, long_modern))[len(body) > SHORT_BODY][request.modern]
        records = await lane.tag(request, echoes)
        reply = records[0] if request.texts is None else f'{{"records":[{",".join(records)}]}}'
        return Response(reply, media_type="application/json")

    @app.get("/lookup", summary="A word's senses, the commonest first")
    async def look_up(
        word: Annotated[str, Query(min_length=1, max_length=200)],
        pos: str | None = None,
        translate: Annotated[str | None, Query(description="A language, such as it.")] = None,
        with_modern: Annotated[bool, Query(alias="modern")] = False,
    ) -> dict[str, Any]:
        def find(_: Language, tagger: SenseTagger) -> list[dict[str, Any]]:
            return [
                _describe(sense, translate) for sense in lookup(word, pos, finder=tagger.finder)
            ]

        return {"senses": await (modern if with_modern else short).call(find)}

    @app.post("/read", summary="The text of a document, which is the body")
    async def read(http: Request, name: str, column: str = "text") -> Response:
        data = await http.body()
        reply = await run_in_threadpool(lambda: json.dumps(read_document(name, data, column)))
        return Response(reply, media_type="application/json")

    return app


def _with_modern(load: Load) -> tuple[Language, SenseTagger]:
    nlp, tagger = load()
    return nlp, tagger.add_modern() if nlp.lang == "en" and tagger.reads_definitions else tagger


def _parse(body: bytes) -> tuple[TagRequest, list[str]]:
    """Also the texts as they came: JavaScript can send half of an emoji."""
    try:
        fields = json.loads(body)
        valid = json.loads(valid_text(json.dumps(fields, ensure_ascii=False)))
    except (ValueError, RecursionError) as error:
        raise WsdError(f"The body is not JSON in UTF-8 ({type(error).__name__}).") from None
    request = TagRequest.model_validate(valid)
    return request, fields["texts"] if request.text is None else [fields["text"]]


def _describe(sense: Sense, language: str | None) -> dict[str, Any]:
    has_text = sense.scored.has_text()
    return sense.to_dict() | {
        "definition": sense.definition if has_text else None,
        "examples": sense.examples if has_text else [],
        "meaning": sense.meaning,
        **({"translations": sense.translations(language)} if language else {}),
    }


async def _explain(_: Request, error: Any) -> Response:
    problems = error.errors()[:3] if hasattr(error, "errors") else []
    causes = (f"{'.'.join(map(str, p['loc'])) or 'The body'}: {p['msg']}" for p in problems)
    return JSONResponse(
        {"detail": "; ".join(causes) or valid_text(str(error))}, 422 if problems else 400
    )


def _body_of_tag() -> dict[str, Any]:
    """With the target's schema in place, since nothing else lists it."""
    schema = TagRequest.model_json_schema()
    target = json.dumps(schema.pop("$defs")["NamedTarget"])
    schema = json.loads(json.dumps(schema).replace('{"$ref": "#/$defs/NamedTarget"}', target))
    return {"requestBody": {"required": True, "content": {"application/json": {"schema": schema}}}}


def _reading_page() -> tuple[str, str]:
    here = files(__package__)
    style, shared = assets()
    script = shared + here.joinpath("reader.js").read_text("utf-8")
    page = (
        here.joinpath("reader.html")
        .read_text("utf-8")
        .replace("/*style*/", style)
        .replace("/*script*/", script)
    )
    return page, f"{security_policy(script)}; connect-src 'self'; frame-ancestors 'none'"
