"""Key files: an id and a sense on each line."""

from collections.abc import Iterable, Iterator

from ...corpora.keys import format_keys
from ...evaluation.answers import instance_keys
from ...evaluation.raw_text import Coverage
from ..items import Tagged


def lines(chunks: Iterable[Tagged]) -> Iterator[str]:
    for chunk, senses, _ in chunks:
        labels = [(item.ranges, item.best.label) for item in senses]
        if chunk.item.record is not None:
            yield from format_keys(instance_keys(chunk.item.record, Coverage(labels)))
        else:
            yield from (f"d{chunk.number}.{r[0][0]}-{r[-1][1]} {label}\n" for r, label in labels)
