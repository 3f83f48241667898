"""RTF: one document."""

import re
from collections.abc import Iterator

from striprtf.striprtf import rtf_to_text

from ...files.text import Problem
from ..items import Item
from .source import Source


def read(source: Source) -> Iterator[Item | Problem]:
    markup = source.data().decode("latin-1").removeprefix("\xef\xbb\xbf").strip("\0 \r\n")
    if not (markup.startswith("{\\rtf") and markup.endswith("}")):
        raise ValueError("it is cut short, or is not RTF")
    page = re.search(r"\\ansicpg(\d+)", markup)
    # striprtf would run paragraphs together as lines, and table cells as words.
    markup = re.sub(r"(?<!\\)\\(par|cell)\b", r"\\par\\par", markup)
    text = rtf_to_text(markup, f"cp{page[1] if page else 1252}", "replace")
    yield source.section(text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").strip())
