"""TSV: a row per sense."""

from collections.abc import Iterable, Iterator

from ...files.tables import free_name
from ...views.tables import COLUMNS, format_tsv, sense_rows
from ..items import Tagged


def lines(chunks: Iterable[Tagged], dialect: str = "excel-tab") -> Iterator[str]:
    """The first record's other fields get columns. Any that only later ones have share the last."""
    names: list[str] | None = None
    for tagged in chunks:
        (item, number, start, end), fields = tagged.chunk, tagged.other_fields()
        if names is None:
            names, ours = list(fields), (*COLUMNS, "more")
            theirs = (free_name(name, [*ours, *names]) if name in ours else name for name in names)
            yield format_tsv([[*COLUMNS, *theirs, "more"]], dialect)
        rest = [*(fields.pop(name, None) for name in names), fields or None]
        rows = (row.values() for row in sense_rows(number, item.text, tagged.senses, start, end))
        yield format_tsv(([*row, *rest] for row in rows), dialect)
    if names is None:
        yield format_tsv([COLUMNS], dialect)
