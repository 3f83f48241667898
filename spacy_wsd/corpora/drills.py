"""The written corpus as material for training: grouped, joined, and typed as queries are."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random

from spacy.lang.en.stop_words import STOP_WORDS

from .records import Instance, Record
from .written import Section, to_record

Senses = list[list[Record]]  # the lines of each of a lemma's senses

_LINKS = (" and ", ", and ", ", but ", " while ", "; ", ", though ", ". ")
_USUAL_SHARE = 200  # of 10,000 uses of the lemma


def by_lemma(sections: Sequence[Section], least_share: int = 0) -> list[Senses]:
    lemmas = defaultdict(list)
    for section in sections:
        for sense in section.senses:
            if sense.lines and section.share * sense.share >= least_share:
                lemmas[section.lemma].append(
                    [to_record(section, x, sense.key) for x in sense.lines]
                )
    return list(lemmas.values())


def hard_lines(sections: Sequence[Section]) -> list[Record]:
    """Words used twice, names, other languages, and literal uses of phrases."""
    return [to_record(section, line, None) for section in sections for line in section.lines]


def lone_words(sections: Sequence[Section], n_words: int, random: Random) -> list[Record]:
    """Queries of one word, whose senses come as often as their shares say."""
    pairs = [(x, s) for x in sections for s in x.senses if len(x.lemma) > 2 and not s.definition]
    drawn = random.choices(pairs, [x.share * s.share for x, s in pairs], k=n_words)
    words = ((section.lemma.replace("_", " "), sense.key) for section, sense in drawn)
    return [Record(w, [Instance.from_keys("", ((0, len(w)),), (key,))]) for w, key in words]


def joined_lines(sections: Sequence[Section], n_lines: int, random: Random) -> Iterator[Record]:
    """Two sentences with one word in two of its usual senses, as one sentence."""
    lemmas = [senses for senses in by_lemma(sections, _USUAL_SHARE) if len(senses) > 1]
    for senses in random.choices(lemmas, list(map(len, lemmas)), k=n_lines) if lemmas else ():
        first, second = map(random.choice, random.sample(senses, 2))
        if first.text.endswith(".") and second.text.endswith("."):
            yield _join(first, random.choice(_LINKS), second)


def _join(first: Record, link: str, second: Record) -> Record:
    start, rest = first.text[:-1] + link, second.text
    if link != ". " and rest.split()[0].lower() in STOP_WORDS - {"i"}:
        rest = rest[0].lower() + rest[1:]
    moved = second.rearranged(start + rest, lambda a, b: [(a + len(start), b + len(start))])
    return replace(moved, instances=first.instances + moved.instances)


def keywords(record: Record, random: Random) -> str:
    """A few of the content words around a line's marked one."""
    start = record.instances[0].ranges[0][0]
    before, after = (
        [word for word in re.findall(r"[\w'-]+", part) if word.lower() not in STOP_WORDS]
        for part in (record.text[:start], record.text[start:])
    )
    return " ".join(before[::-1][: random.randint(0, 2)][::-1] + after[: random.randint(1, 3)])


def vary(record: Record, random: Random) -> Record:
    """As a headline or a query has it: in other capitals, or without its full stop."""
    text = record.text.removesuffix(".") if random.random() < 0.2 else record.text
    is_name = any(item.kind == "name" for item in record.senseless)
    if (
        text.isascii()
        and not is_name
        and random.random() < (0.12 if record.text.endswith(".") else 0.3)
    ):
        text = random.choice([str.upper, str.lower, _title_case, _title_case])(text)
    return replace(
        record, text=text, senseless=[s for s in record.senseless if s.start < len(text)]
    )


def _title_case(text: str) -> str:
    return re.sub(r"(?<!\S)[a-z]", lambda match: match[0].upper(), text)
