"""A table for a terminal."""

from collections.abc import Iterable, Iterator

from ...views.tables import format_table
from ..items import Tagged


def lines(chunks: Iterable[Tagged]) -> Iterator[str]:
    for i, (chunk, senses, _) in enumerate(tagged for tagged in chunks if tagged.senses):
        rows = [("WORD", "SENSE", "KEY", "SCORE", "MEANING")]
        for item in senses:
            sense, word = item.best, " ".join(item.text_in(chunk.item.text).split())
            rows.append((word, sense.name, sense.key, f"{sense.score:.2f}", sense.meaning))
        yield "\n" * bool(i) + format_table(rows)
