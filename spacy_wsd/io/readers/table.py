"""CSV and TSV: a document per row."""

from collections.abc import Iterator

from ...files.tables import plain, read_table
from ...files.text import Problem, not_decoded
from ..items import Item
from .source import SURROGATE, Source


def read(source: Source) -> Iterator[Item | Problem]:
    for row in read_table(source.lines(), source.name, [plain(source.text_column)]):
        if not isinstance(row, Problem) and any(map(SURROGATE.search, [*row[1], *row[1].values()])):
            row = Problem(f"{source.name}, line {row[0]}", not_decoded(source.encoding))
        yield from source.rows([row], "line")
