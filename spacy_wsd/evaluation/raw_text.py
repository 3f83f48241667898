"""Judging annotations that a model placed by itself, by the characters they cover."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from spacy.tokens import Doc
from spacy.training import Example

from ..annotations.store import doc_senses
from ..annotations.wanted import Range
from ..corpora.docs import from_reference
from ..corpora.records import Record


class Coverage:
    """Which annotations of a text lie on which characters."""

    def __init__(self, annotations: Iterable[tuple[Sequence[Range], str]]) -> None:
        """Take each annotation's ranges and key."""
        self._keys = {
            offset: key
            for ranges, key in annotations
            for start, end in ranges
            for offset in range(start, end)
        }

    @classmethod
    def of(cls, doc: Doc) -> "Coverage":
        """With the labels that key files use."""
        return cls((sense.ranges, sense.label) for sense in doc_senses(doc))

    def keys_at(self, ranges: Sequence[Range]) -> tuple[str, ...]:
        found = (self._keys.get(offset) for start, end in ranges for offset in range(start, end))
        return tuple(dict.fromkeys(key for key in found if key))


@dataclass
class SenselessTally:
    """How many of the stretches that should have no sense got one, by kind."""

    total: Counter[str] = field(default_factory=Counter)
    tagged: Counter[str] = field(default_factory=Counter)

    def add(self, record: Record, coverage: Coverage) -> None:
        for item in (item for item in record.senseless if item.kind != "phrase"):
            self.total[item.kind] += 1
            self.tagged[item.kind] += bool(coverage.keys_at([(item.start, item.end)]))


def score_examples(examples: Iterable[Example], **_: Any) -> dict[str, float | None]:
    """Score raw text. Precision also counts senses given to words known to have none."""
    n_gold = n_answered = n_right = 0
    tally = SenselessTally()
    for example in examples:
        record = from_reference(example.reference)
        coverage = Coverage((s.ranges, s.key) for s in doc_senses(example.predicted))
        tally.add(record, coverage)
        for item in record.instances:
            keys = coverage.keys_at(item.ranges)
            n_gold += 1
            n_answered += bool(keys)
            n_right += not set(keys).isdisjoint(item.keys)
    if not n_gold:
        return {"wsd_p": None, "wsd_r": None, "wsd_f": None}
    n_answered += tally.tagged.total()
    return {
        "wsd_p": n_right / max(n_answered, 1),
        "wsd_r": n_right / n_gold,
        "wsd_f": 2 * n_right / (n_answered + n_gold),
    }


def make_scorer() -> Any:
    return score_examples
