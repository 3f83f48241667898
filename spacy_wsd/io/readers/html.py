"""HTML: the text that a browser shows, with blank lines between its blocks."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser

from ...files.text import Problem
from ...text.cleaning import BLOCK_TAGS
from ..items import Item
from .source import Source

_UNSEEN = "head, script, style, template, noscript, svg, iframe, rt, rp, [hidden]"
_NOTE_MARK = re.compile(r"[\s\d\[\](),*\u2020\u2021\u2013-]*|\[[\w ]{1,20}\]")
_BLOCK, _BREAK = "\ue000", "\ue001"  # they survive the collapsing of white space


def read(source: Source) -> Iterator[Item | Problem]:
    """A page's own declaration tells its encoding, unless the user does."""
    data = source.data()
    is_declared = source.encoding == "utf-8" and b"charset" in data[:1024].lower()
    yield source.section(text_of(data if is_declared else source.decode(data)))


def text_of(markup: str | bytes) -> str:
    page = LexborHTMLParser(markup, encoding=True)
    for node in reversed(page.css(_UNSEEN)):
        node.decompose()
    for node in reversed(page.css("sup")):
        if _NOTE_MARK.fullmatch(mark := node.text()):
            node.replace_with(f"[{mark.strip('[] ')}]" if mark.strip() else mark)
    for node in page.css("br"):
        node.insert_after(_BREAK)
    for node in page.css(", ".join(BLOCK_TAGS - {"html", "body"})):
        node.insert_before(_BLOCK)
        node.insert_after(_BLOCK)
    text = " ".join((page.body.text() if page.body else "").split())
    blocks = (
        "\n".join(map(str.strip, block.split(_BREAK))).strip() for block in text.split(_BLOCK)
    )
    return "\n\n".join(filter(None, blocks))
