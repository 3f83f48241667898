"""CSV and TSV: a document per row."""

from collections.abc import Iterator

from ...files.tables import plain, read_table
from ...files.text import Problem
from ..items import Item
from .source import Source


def read(source: Source) -> Iterator[Item | Problem]:
    return source.rows(read_table(source.lines(), source.name, [plain(source.text_column)]), "line")
