"""SemCor's original SGML, whose attributes have no quotes, as the elements that its XML has."""

from collections.abc import Iterator
from html.parser import HTMLParser
from pathlib import Path
from xml.etree.ElementTree import Element, TreeBuilder

from ..errors import WsdError
from ..files.text import read_lines


class _Parser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.contexts: list[Element] = []
        self.open_tags: list[str] = []
        self._builder = TreeBuilder()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "context":
            self._builder = TreeBuilder()
        if tag != "contextfile":
            self.open_tags.append(tag)
            self._builder.start(tag, {name: value or "" for name, value in attrs})

    def handle_endtag(self, tag: str) -> None:
        if self.open_tags[-1:] == [tag]:
            element = self._builder.end(self.open_tags.pop())
            self.contexts += [element] if tag == "context" else []

    def handle_data(self, data: str) -> None:
        if self.open_tags:
            self._builder.data(data)


def read_contexts(path: Path) -> Iterator[Element]:
    parser = _Parser()
    for line in read_lines(path):
        parser.feed(line)
        yield from parser.contexts
        parser.contexts.clear()
    if parser.open_tags:
        raise WsdError(f"{path} is truncated: a <{parser.open_tags[-1]}> is never closed.")
