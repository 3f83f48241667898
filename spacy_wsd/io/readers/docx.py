"""Word: the body with its tables and text boxes, then footnotes and endnotes."""

import re
from collections.abc import Iterator
from typing import Any

import docx
from docx.oxml import parse_xml

from ...files.text import Problem
from ..items import Item
from .source import Source

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_MARKS = {"p": "\n\n", "tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Text that was moved away, settings, and a second copy of each drawing for older programs.
_LEFT_OUT = ("}moveFrom", "}del", "}pPr", "}Fallback")


def read(source: Source) -> Iterator[Item | Problem]:
    document = docx.Document(source.archive().fp)
    links = (link for link in document.part.rels.values() if not link.is_external)
    notes = (
        link.target_part.blob
        for link in links
        if link.reltype.endswith(("/footnotes", "/endnotes"))
    )
    text = "".join(
        piece for root in (document.element, *map(parse_xml, notes)) for piece in _texts(root)
    )
    yield source.section(re.sub(r"\n{3,}", "\n\n", text).strip())


def _texts(element: Any) -> Iterator[str]:
    for child in element.iterchildren("*"):
        name = child.tag.removeprefix(_W)
        if name == "t":
            yield child.text or ""
        elif not child.tag.endswith(_LEFT_OUT):
            yield _MARKS.get(name, "")
            yield from _texts(child)
            yield "\n\n" if name == "p" else ""
