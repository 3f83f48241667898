"""E-mail: a document per message's body. Headers and attachments' names pass through."""

import codecs
import email
import email.policy
import re
from collections.abc import Iterator
from typing import Any

from ...files.text import Problem
from ..items import Item
from .html import text_of
from .source import Source

_HEADERS = ("subject", "from", "to", "date")


def read(source: Source) -> Iterator[Item | Problem]:
    data = source.data().removeprefix(codecs.BOM_UTF8)
    if not data.startswith(b"From "):
        yield _read_message(source, data)
        return
    for i, part in enumerate(
        re.split(rb"(?:(?<=\n\n)|(?<=\n\r\n))(?=From \S+ +\w{3} \w{3} )", data), 1
    ):
        yield _read_message(source, part, message=i)


def _read_message(source: Source, data: bytes, **place: int) -> Item | Problem:
    message = email.message_from_bytes(data, policy=email.policy.default)
    where = source.section("", {}, **place).place
    if message.get_content_subtype() in ("encrypted", "pkcs7-mime", "x-pkcs7-mime"):
        return Problem(where, "is encrypted. Save a decrypted copy.")
    body: Any = message.get_body(("plain", "html"))
    if body is None:
        return Problem(where, "has no text, only attachments. Save those, and tag them.")
    try:
        text = body.get_payload(decode=True).decode(
            body.get_content_charset(source.encoding), "replace"
        )
    except LookupError as error:
        return Problem(where, f"has an {error}.")
    about: dict[str, Any] = {name: str(message[name]) for name in _HEADERS if name in message}
    if names := [part.get_filename() for part in message.walk() if part.get_filename()]:
        about["attachments"] = names
    return source.section(
        text_of(text) if body.get_content_subtype() == "html" else text, about, **place
    )
