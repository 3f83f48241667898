"""Markdown: the text of its rendered page. Front matter passes through as a field."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from mdit_py_plugins.front_matter import front_matter_plugin

from ...files.text import Problem
from ..items import Item
from .html import text_of
from .source import Source

_PARSER = MarkdownIt().enable(["table", "strikethrough"]).use(front_matter_plugin)
# A footnote's text would pass for a link's address, and vanish.
_FOOTNOTE = re.compile(r"^( {0,3})(?=\[\^[^]\s]+\]:)", re.MULTILINE)


def read(source: Source) -> Iterator[Item | Problem]:
    tokens = _PARSER.parse(_FOOTNOTE.sub(r"\1\\", source.text()))
    about = {token.type: token.content for token in tokens[:1] if token.type == "front_matter"}
    yield source.section(text_of(_PARSER.renderer.render(tokens, _PARSER.options, {})), about)
