"""TEI: a document per top division of the text. The header is left out."""

import re
from collections.abc import Iterator
from itertools import groupby
from xml.etree.ElementTree import Element, fromstring

from ...errors import WsdError
from ...files.text import Problem
from ..items import Item
from .source import Source

ROOTS = ("TEI", "TEI.2", "teiCorpus")
_BLOCKS = frozenset(
    "ab byline cell closer dateline div head item label lg "
    "opener p sp speaker stage text titlePart u".split()
)
_LEFT_OUT = ("teiHeader", "del", "fw", "rdg", "figDesc")
_SUPERSEDED = ("sic", "orig", "abbr")  # in a `choice`
_DIVISION = re.compile("div[01]?")


def read(source: Source) -> Iterator[Item | Problem]:
    root = fromstring(source.data())
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    found = root.iterfind(".//text/*")
    number = 0
    for part in (part for part in found if part.tag in ("front", "body", "back")):
        for is_division, group in groupby(part, lambda child: bool(_DIVISION.fullmatch(child.tag))):
            for elements in ([child] for child in group) if is_division else [list(group)]:
                if text := _text_of(elements):
                    yield source.section(text, chapter=(number := number + 1))
    if not number:
        raise WsdError(f"{source.name} has no text in a <front>, <body> or <back>.")


def _text_of(elements: list[Element]) -> str:
    """Notes follow the text, whose sentences they would break."""
    notes: list[str] = []
    text = "".join([*(piece for element in elements for piece in _pieces(element, notes)), *notes])
    text = re.sub(r" ?\x01 ?", "", " ".join(text.split()))
    blocks = ("\n".join(map(str.strip, block.split("\x02"))).strip() for block in text.split("\0"))
    return "\n\n".join(filter(None, blocks))


def _pieces(element: Element, notes: list[str]) -> Iterator[str]:
    """With \\0 between blocks, \\x01 at a break within a word, and \\x02 at a line's end."""
    if element.tag in ("lb", "pb", "cb"):
        yield "\x01" if element.get("break") == "no" else "\x02"
    elif element.tag not in _LEFT_OUT:
        edge = "\0" if element.tag in _BLOCKS else ""
        inner = [edge, element.text or ""]
        for child in element:
            if not (element.tag == "choice" and child.tag in _SUPERSEDED):
                inner += _pieces(child, notes)
            inner.append(child.tail or "")
        inner.append("\x02" if element.tag == "l" else " " if element.tag == "s" else edge)
        if element.tag == "note":
            notes += ["\0", *inner]
        else:
            yield "".join(inner)
