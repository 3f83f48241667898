"""Cutting documents into passages for training, and varying them."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from random import Random

from ..annotations.wanted import Range
from ..targets.english import DETERMINERS, PARTICLES
from .records import Instance, Record

_LONE_SENTENCE_RATE = 0.35
_RECASE_RATE = 0.06
_SEPARATE_RATE = 0.5
_NEXT_WORD = re.compile(r" (\w+)")


def cut_passages(record: Record, n_words: int, random: Random) -> Iterator[Record]:
    """Yield runs of whole sentences of up to `n_words`, and some sentences on their own."""
    text = record.text
    inside = {
        i for item in record.instances for i in range(item.ranges[0][0] + 1, item.ranges[-1][1])
    }
    inside |= {i for item in record.senseless for i in range(item.start + 1, item.end)}
    starts: list[int] = []
    room = 0
    for start, end in pairwise(sorted({0, len(text), *record.sentence_starts} - inside)):
        length = len(text[start:end].split())
        if length > room or not starts:
            starts.append(start)
            room = 0 if random.random() < _LONE_SENTENCE_RATE else n_words
        room -= length
    passages = [Record(text[start:end]) for start, end in pairwise([*starts, len(text)])]
    for item in record.instances:
        passages[bisect_right(starts, item.ranges[0][0]) - 1].instances.append(item)
    for stretch in record.senseless:
        passages[bisect_right(starts, stretch.start) - 1].senseless.append(stretch)
    for place, tag in record.tags:
        passages[bisect_right(starts, place[0]) - 1].tags.append((place, tag))
    for start, passage in zip(starts, passages, strict=True):
        yield _shifted(passage, -start)


def _shifted(record: Record, shift: int) -> Record:
    return record.rearranged(record.text.rstrip(), lambda a, b: [(a + shift, b + shift)])


def augment(record: Record, random: Random) -> Record:
    """Add what SemCor lacks: phrasal verbs with a gap, and text whose capitals mean nothing."""
    for i in range(len(record.instances)):
        if random.random() < _SEPARATE_RATE:
            record = separate_particle(record, record.instances[i])
    if random.random() < _RECASE_RATE and record.text.isascii():
        recase = random.choice([str.upper, str.lower, str.lower, _capitalise_words])
        record = replace(record, text=recase(record.text))
    return record


def _capitalise_words(text: str) -> str:
    return re.sub(r"(?<!\S)[a-z](?=[a-z]{3})", lambda match: match[0].upper(), text)


def separate_particle(record: Record, verb: Instance) -> Record:
    """Turn "called off the wedding" into "called the wedding off", if `verb` is like that."""
    text = record.text
    start, end = verb.ranges[0]
    words = text[start:end].split(" ")
    # "on", "over" and their like are often prepositions, which can't move.
    movable = PARTICLES - set("about across along around in on over round through".split())
    if verb.pos != "VERB" or len(verb.ranges) > 1 or len(words) != 2 or words[1] not in movable:
        return record
    object_end = _object_end(record, end)
    if object_end is None:
        return record
    shift = len(words[1]) + 1
    split = end - shift

    def move(a: int, b: int) -> list[Range]:
        if (a, b) == (start, end):
            return [(start, split), (object_end - shift + 1, object_end)]
        return [(a - shift, b - shift) if end <= a < object_end else (a, b)]

    moved = text[:split] + text[end:object_end] + text[split:end] + text[object_end:]
    return record.rearranged(moved, move)


def _object_end(record: Record, position: int) -> int | None:
    """Where a determiner, any adjectives and some nouns end, if they follow `position`."""
    determiner = _NEXT_WORD.match(record.text, position)
    if not determiner or determiner[1] not in DETERMINERS:
        return None
    position, end = determiner.end(), None
    following = {item.ranges[0][0]: item for item in record.instances if len(item.ranges) == 1}
    while (item := following.get(position + 1)) and record.text[position] == " ":
        if item.pos != "NOUN" and (item.pos != "ADJ" or end):
            break
        position = item.ranges[0][1]
        end = position if item.pos == "NOUN" else None
    return None if record.text.startswith((" of ", "'", "-"), position) else end
