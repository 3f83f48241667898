"""Counts and concordances of tagged records."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple


class TaggedRecord(NamedTuple):
    name: str
    text: str
    senses: list[dict[str, Any]]
    fields: dict[str, Any]


Records = Iterable[TaggedRecord]


def count_senses(records: Records, lemma: str | None) -> list[list[str]]:
    counts: Counter[tuple[str, ...]] = Counter()
    glosses: dict[str, str] = {}
    for _, _, senses, _ in records:
        for sense in senses:
            word = sense["lemma"].lower()
            if lemma is None or word == lemma.lower().replace("_", " "):
                counts[word, sense["pos"], sense["key"], sense["name"], sense["supersense"]] += 1
                glosses.setdefault(sense["key"], ", ".join(map(str, sense.get("synonyms", [])[:4])))
    totals: Counter[tuple[str, ...]] = Counter()
    for row, n in counts.items():
        totals[row[:2]] += n
    table = [["lemma", "pos", "key", "name", "supersense", "count", "share", "synonyms"]]
    for row in sorted(counts, key=lambda row: (-totals[row[:2]], row[:2], -counts[row], row)):
        share = f"{counts[row] / totals[row[:2]]:.3f}"
        table.append([*row, str(counts[row]), share, glosses[row[2]]])
    return table


def find_uses(records: Records, sense: str, width: int) -> Iterator[list[str]]:
    for source, text, senses, _ in records:
        for item in senses:
            if sense in (item["key"], item["name"], item["synset"], item["supersense"]):
                start, end = item["ranges"][0][0], item["ranges"][-1][1]
                parts = (
                    text[max(start - width, 0) : start],
                    text[start:end],
                    text[end : end + width],
                )
                context = (" ".join(part.split()) for part in parts)
                yield [source, str(start), str(item.get("score", "")), *context]
