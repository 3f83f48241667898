"""JSONL: a line per document."""

import json
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from ...annotations.fields import Scored, Shown, values_in
from ...annotations.plain import PlainAnnotation
from ...annotations.wanted import Range
from ...inventory import SenseFacts
from ..items import Tagged


def lines(chunks: Iterable[Tagged]) -> Iterator[str]:
    comma = ""
    for chunk, senses, _ in chunks:
        if not chunk.start:
            fields = {k: v for k, v in chunk.item.fields.items() if k != "senses"}
            yield json.dumps(fields, default=str)[:-1] + ', "senses": ['
            comma = ""
        if senses:
            yield comma + ",".join(annotation_json(chunk.item.text, item) for item in senses)
            comma = ","
        if chunk.is_last:
            yield "]}\n"


def annotation_json(
    text: str, item: PlainAnnotation, *, defined: bool = False, ranges: Sequence[Range] = ()
) -> str:
    """`Annotation.to_dict` as JSON, several times as fast, perhaps with other `ranges`."""
    best, *others = (
        f'{_unscored(facts, item.lexicon, i > 0, defined)},"score":{score!r}'
        for i, (facts, score) in enumerate(zip(item.senses, item.scores, strict=True))
    )
    pairs = ",".join(f"[{start},{end}]" for start, end in ranges or item.ranges)
    place = f'"ranges":[{pairs}],"text":{json.dumps(item.text_in(text))}'
    alternatives = ",".join(f"{{{other}}}" for other in others)
    return f'{{{place},{best},"alternatives":[{alternatives}]}}'


@lru_cache(maxsize=30_000)
def _unscored(facts: SenseFacts, lexicon: str, is_alternative: bool, defined: bool) -> str:
    values = values_in(
        Shown.ALTERNATIVES if is_alternative else Shown.JSON, Scored(facts, lexicon, 0)
    )
    del values["score"]
    if defined:
        sense = Scored(facts, lexicon, 0)
        values["definition"] = sense.definition() if sense.has_text() else None
    return json.dumps(values, separators=(",", ":"))[1:-1]
