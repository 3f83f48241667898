"""Plain text: one document."""

from collections.abc import Iterator

from ..items import Item
from .source import Source


def read(source: Source) -> Iterator[Item]:
    yield source.document(source.text())
