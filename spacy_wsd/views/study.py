"""Counts and concordances of tagged records."""

import heapq
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import PurePath
from random import Random
from typing import Any, NamedTuple

from ..annotations.fields import Scored
from ..errors import WsdError
from ..inventory.kinds import find_sense

_ROW = ("lemma", "pos", "key", "name", "supersense")


class TaggedRecord(NamedTuple):
    name: str
    text: str
    senses: list[dict[str, Any]]
    fields: dict[str, Any]

    def group(self, by: str) -> str | None:
        if by == "folder" and by not in self.fields:
            return PurePath(str(self.fields["file"])).parent.as_posix()
        return None if self.fields.get(by) is None else str(self.fields[by])


@dataclass
class Counts:
    """Of senses, by group. A sense's row starts with its lemma and part of speech."""

    senses: dict[tuple[str, ...], Counter[str]] = field(
        default_factory=lambda: defaultdict(Counter)
    )
    words: Counter[str] = field(default_factory=Counter)
    synonyms: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, records: Iterable[TaggedRecord], lemma: str | None, by: str | None) -> "Counts":
        counts, has_field = cls(), by is None
        for record in records:
            found = record.group(by) if by else ""
            has_field, group = has_field or found is not None, "(none)" if found is None else found
            counts.words[group] += sum(any(map(str.isalnum, word)) for word in record.text.split())
            for sense in record.senses:
                if lemma is None or _is_of(sense, lemma):
                    counts.senses[sense["lemma"].lower(), *(sense[name] for name in _ROW[1:])][
                        group
                    ] += 1
                    counts.synonyms.setdefault(
                        sense["key"], ", ".join(map(str, sense.get("synonyms", [])[:4]))
                    )
        if counts.words and not has_field:
            raise WsdError(
                f"No record has the field '{by}'. Count by file, folder or one that they have."
            )
        return counts

    def ranked(self) -> list[tuple[tuple[str, ...], float]]:
        """Each row with its share of its entry, the most frequent entry first."""
        totals: Counter[tuple[str, ...]] = Counter()
        for row, groups in self.senses.items():
            totals[row[:2]] += groups.total()
        rows = sorted(
            self.senses, key=lambda r: (-totals[r[:2]], r[:2], -self.senses[r].total(), r)
        )
        return [(row, self.senses[row].total() / totals[row[:2]]) for row in rows]

    def per_million(self, row: tuple[str, ...], group: str) -> float:
        return 1e6 * self.senses[row][group] / max(self.words[group], 1)

    def table(self, *, by_group: bool) -> list[list[str]]:
        groups = sorted(self.words) if by_group else []
        header = [*_ROW, "count", "share", "synonyms", "per_million"]
        table = [
            [*header, *(f"{g}{end}" for g in groups for end in ("", " per_million")), "definition"]
        ]
        for row, share in self.ranked():
            n = self.senses[row].total()
            cells = [
                *row,
                str(n),
                f"{share:.3f}",
                self.synonyms[row[2]],
                f"{1e6 * n / max(self.words.total(), 1):.1f}",
            ]
            for group in groups:
                cells += [str(self.senses[row][group]), f"{self.per_million(row, group):.1f}"]
            table.append([*cells, _definition(row[2])])
        return table


class Use(NamedTuple):
    source: str
    start: int
    score: float | None
    left: str
    word: str
    right: str
    sense: str


ORDERS: dict[str, Callable[[Use], Any]] = {
    "left": lambda use: re.findall(r"\w+", use.left.casefold())[::-1],
    "right": lambda use: re.findall(r"\w+", use.right.casefold()),
    "score": lambda use: use.score or 0,
}


def find_uses(
    records: Iterable[TaggedRecord], sense: str | None, lemma: str | None, width: int
) -> Iterator[Use]:
    """`sense` is a key, a name, a synset, a supersense, or failing those a lemma."""
    for source, text, senses, _ in records:
        for item in senses:
            ids = item["key"], item["name"], item["synset"], item["supersense"]
            if (not lemma or _is_of(item, lemma)) and (
                not sense or sense in ids or _is_of(item, sense)
            ):
                start, end = item["ranges"][0][0], item["ranges"][-1][1]
                parts = (
                    text[max(start - width, 0) : start],
                    text[start:end],
                    text[end : end + width],
                )
                left, word, right = (" ".join(part.split()) for part in parts)
                yield Use(source, start, item.get("score"), left, word, right, item["name"])


def sample_uses(uses: Iterable[Use], size: int, seed: int) -> list[Use]:
    """At random, in their own order and in constant memory."""
    random = Random(seed)
    drawn = heapq.nsmallest(size, enumerate(uses), key=lambda _: random.random())
    return [use for _, use in sorted(drawn, key=lambda pair: pair[0])]


def _is_of(sense: dict[str, Any], lemma: str) -> bool:
    return sense["lemma"].lower() == lemma.lower().replace("_", " ")


def _definition(key: str) -> str:
    with suppress(WsdError):
        if (sense := Scored(*find_sense(key), 0)).has_text():
            return sense.definition()
    return ""
