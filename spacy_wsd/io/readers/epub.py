"""EPUB: a document per file of its reading order."""

import posixpath
import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote
from xml.etree.ElementTree import fromstring

from ...errors import WsdError
from ...files.text import Problem
from ..items import Item
from .html import text_of
from .source import Source

_LOCKS = "META-INF/encryption.xml"
# An HTML parser would take all that follows `<title/>` or `<script/>` for its content.
_EMPTY_ELEMENT = re.compile(r"<(?!br\b)([a-zA-Z][\w:]*+)[^<>]*/>")


def read(source: Source) -> Iterator[Item | Problem]:
    archive = source.archive()

    def find(name: str, tag: str) -> list[Any]:
        return fromstring(archive.read(name)).findall(f".//{{*}}{tag}")

    locked = set()
    if _LOCKS in archive.namelist():
        locked = {unquote(item.get("URI")) for item in find(_LOCKS, "CipherReference")}
    package = find("META-INF/container.xml", "rootfile")[0].get("full-path")
    files = {item.get("id"): unquote(item.get("href")) for item in find(package, "item")}
    for i, item in enumerate(find(package, "itemref"), 1):
        name = posixpath.normpath(
            posixpath.join(posixpath.dirname(package), files[item.get("idref")])
        )
        if name in locked:
            raise WsdError(f"{source.name} is encrypted (DRM). Get an open copy.")
        if name not in archive.namelist():
            yield Problem(f"{source.name}, chapter {i}", f"is damaged: {name!a} is missing.")
        elif text := text_of(_EMPTY_ELEMENT.sub(r"<\1></\1>", source.decode(archive.read(name)))):
            yield source.section(text, chapter=i)
