"""TSV: a row per sense."""

from collections.abc import Iterable, Iterator

from ...views.tables import COLUMNS, format_tsv, sense_row
from ..items import Tagged


def lines(chunks: Iterable[Tagged]) -> Iterator[str]:
    """The first record's other fields get columns. Any that only later ones have share the last."""
    names: list[str] | None = None
    for tagged in chunks:
        (item, number, _, _), fields = tagged.chunk, tagged.other_fields()
        if names is None:
            names = list(fields)
            taken = (*COLUMNS, "more")
            yield format_tsv(
                [[*COLUMNS, *(f"input_{n}" if n in taken else n for n in names), "more"]]
            )
        rest = [*(fields.pop(name, None) for name in names), fields or None]
        rows = (sense_row(number, item.text, found).values() for found in tagged.senses)
        yield format_tsv([*row, *rest] for row in rows)
    if names is None:
        yield format_tsv([COLUMNS])
