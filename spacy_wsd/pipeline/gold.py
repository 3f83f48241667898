"""Aligning gold, by characters, with the targets that the finder proposes."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np
from spacy.tokens import Doc
from spacy.training import Example

from ..corpora.docs import from_reference
from ..corpora.records import Instance, Record
from ..errors import WsdError
from ..inventory.table import is_sense_key
from ..targets.finder import TargetFinder
from ..targets.given import name_target
from ..targets.spelling import Join
from ..targets.target import Gold, Target, TokenIndex

FOUND = "found in raw text"
NAMED = "trained with their given lemma, since raw text doesn't lead to it"
UNKNOWN = "not used: their key is not in the inventory"
OWN = "for a glossary: their ids are no sense keys, and train with the one that has them"
UNALIGNED = "not used: they share a token with another instance"


@dataclass
class GoldReport:
    """What became of each gold instance."""

    counts: Counter[str] = field(default_factory=Counter)
    samples: dict[str, str] = field(default_factory=dict)
    expects_glossary: bool = False

    def add(self, outcome: str, instance: Instance) -> None:
        self.counts[outcome] += 1
        self.samples.setdefault(outcome, f"{instance.keys[0]} at {instance.id}")

    @property
    def n_usable(self) -> int:
        return self.counts[FOUND] + self.counts[NAMED]

    def __str__(self) -> str:
        lines = [f"{self.counts.total():,} gold instances"]
        for outcome, count in self.counts.most_common():
            sample = "" if outcome == FOUND else f" (such as {self.samples[outcome]})"
            lines.append(f"  {count:,} {outcome}{sample}")
        return "\n".join(lines)


def align_example(
    finder: TargetFinder, example: Example, report: GoldReport | None = None
) -> tuple[list[Target], list[Gold]]:
    record = from_reference(example.reference)
    if record.instances and record.text.rstrip() != example.predicted.text.rstrip():
        raise WsdError(
            f"An example's two Docs have different texts, so its gold can't be aligned: "
            f"{record.text[:40]!r}. Read the corpus with spacy-wsd.Corpus.v1."
        )
    return align_gold(finder, example.predicted, record, report or GoldReport())


def align_gold(
    finder: TargetFinder, doc: Doc, record: Record, report: GoldReport
) -> tuple[list[Target], list[Gold]]:
    """Return the Doc's targets and what the record says of each."""
    inventory = finder.inventory
    index = TokenIndex(doc)
    targets = finder(doc)
    found = {target.tokens: target for target in targets}
    senseless, apart = (
        set(
            index.overlapping(
                (s.start, s.end) for s in record.senseless if (s.kind == "phrase") == is_phrase
            )
        )
        for is_phrase in (False, True)
    )
    owners: dict[int, tuple[int, ...]] = {}  # the tokens of the instance that a token is in
    accepted: dict[tuple[int, ...], Gold] = {}
    named: list[tuple[Target, Gold]] = []
    for item in record.instances:
        tokens = index.overlapping(item.ranges)
        if not tokens or any(i in owners for i in tokens):
            report.add(UNALIGNED, item)
            continue
        owners |= dict.fromkeys(tokens, tokens)
        known = [inventory.sense_ids[key] for key in item.keys if key in inventory.sense_ids]
        if not known:
            is_own = report.expects_glossary and not any(map(is_sense_key, item.keys))
            report.add(OWN if is_own else UNKNOWN, item)
        elif tokens in found and (mask := _accepts(found[tokens], known)).any():
            report.add(FOUND, item)
            accepted[tokens] = mask
        else:
            report.add(NAMED, item)
            target = _name(finder, doc, tokens, known[0])
            named.append((target, _accepts(target, known)))

    for target in targets:
        is_open = target.optional and target.tokens not in accepted
        is_apart = len(target.tokens) > 1 and apart == set(target.tokens)
        if is_open and (is_apart or _is_refuted(target, owners, senseless)):
            accepted[target.tokens] = _accepts(target, [])
    gold = [accepted.get(target.tokens) for target in targets]
    return targets + [target for target, _ in named], gold + [mask for _, mask in named]


def _accepts(target: Target, senses: list[int]) -> np.ndarray:
    mask = np.zeros(len(target.candidates.senses), dtype=bool)
    for sense in senses:
        mask |= target.candidates.senses == sense
    return mask


def _name(finder: TargetFinder, doc: Doc, tokens: tuple[int, ...], sense: int) -> Target:
    facts = finder.inventory.facts(sense)
    target = name_target(finder, doc, tokens, facts.lemma, facts.pos)
    assert target is not None
    return target


def _is_refuted(target: Target, owners: dict[int, tuple[int, ...]], senseless: set[int]) -> bool:
    """Whether gold shows that a target, which is not itself an instance, has no sense.

    A part of an instance is left open: it counts only once the whole has been rejected.
    """
    tokens = target.tokens
    if set(tokens) <= set(owners.get(tokens[0], ())):
        return False
    if target.join == Join.GAP and len(tokens) > 2:
        return False  # SemCor tags such an idiom word by word, whether it is meant or not
    if target.join == Join.GAP:
        # SemCor tags most separated phrasal verbs as a verb and an adverb, so only a
        # preposition, or a word of another phrase, is evidence against one.
        verb, particle = tokens
        return (
            verb in senseless
            or particle in senseless
            or any(len(owners.get(i, ())) > 1 for i in tokens)
        )
    return any(i in owners for i in tokens) or senseless.issuperset(tokens)
