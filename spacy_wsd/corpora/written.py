"""The written corpus, of examples under each sense. Its README has the format."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ..annotations.wanted import Range
from ..errors import WsdError
from ..files.text import read_lines
from .records import Instance, Kind, Record, Senseless

MODERN = "modern-"
_ENTRY = re.compile(r"@ (\S+) (NOUN|VERB|ADJ|ADV)(?: (\d+))?")
_SECTION = re.compile(r"@ (twice|names|foreign)(?: [a-z]{2})?")
_SENSE = re.compile(rf"(\S+%\S+|{MODERN}\S+) (\d+) ([a-z]+)(?: = (.+))?")
_MARK = re.compile(r"\[([^][|]+)(?:\|([^][| ]+))?\]")
_WORD = re.compile(r"\S+")


class Line(NamedTuple):
    """A sentence or a fragment."""

    number: int
    text: str
    marks: list[tuple[Range, str | None]]  # each bracket's place, and any key in it
    is_fragment: bool


@dataclass
class WrittenSense:
    key: str
    share: int  # of its entry's uses, out of 100
    group: str
    definition: str | None  # for a meaning that WordNet lacks
    lines: list[Line] = field(default_factory=list)


@dataclass
class Section:
    """An entry, or one of the kinds "twice", "names" and "foreign"."""

    path: Path
    number: int
    kind: str
    lemma: str = ""
    pos: str = ""
    share: int = 100  # of its lemma's uses
    senses: list[WrittenSense] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)  # in an entry, the literal uses


def written_files(path: Path) -> list[Path]:
    """The corpus's files, which start with a heading."""
    found = sorted(path.rglob("*.txt")) if path.is_dir() else [path]
    return [f for f in found if next(filter(str.strip, read_lines(f)), "").startswith("@ ")]


def read_sections(path: Path) -> Iterator[Section]:
    for file in written_files(path):
        sections: list[Section] = []
        lines: list[Line] = []
        for number, line in enumerate(map(str.strip, read_lines(file)), 1):
            if match := _ENTRY.fullmatch(line):
                sections.append(
                    Section(file, number, "entry", match[1], match[2], int(match[3] or 100))
                )
                lines = []
            elif match := _SECTION.fullmatch(line):
                sections.append(Section(file, number, match[1]))
                lines = sections[-1].lines
            elif line.startswith("@ "):
                raise WsdError(
                    f"{file}, line {number}: expected a heading such as `@ bank NOUN 93`."
                )
            elif match := _SENSE.fullmatch(line):
                sense = WrittenSense(match[1], int(match[2]), match[3], match[4], lines := [])
                sections[-1].senses.append(sense)
            elif line == "literal":
                lines = sections[-1].lines
            elif line:
                lines.append(parsed := _parse_line(number, line))
                is_astray = sections[-1].lemma and not sections[-1].senses
                if is_astray or not (parsed.marks or sections[-1].kind == "foreign"):
                    raise WsdError(
                        f"{file}, line {number}: expected a key with its share and group, or under "
                        "one an example with its target in square brackets."
                    )
        yield from sections


def read_written(path: Path) -> Iterator[Record]:
    """A record per line. A meaning that WordNet lacks is a word with no sense."""
    for section in read_sections(path):
        for sense in section.senses:
            for line in sense.lines:
                yield to_record(section, line, None if sense.definition else sense.key)
        for line in section.lines:
            yield to_record(section, line, None)


def to_record(section: Section, line: Line, key: str | None) -> Record:
    name = f"{section.path.parent.name}/{section.path.stem}:{line.number}"
    record, ranges = Record(line.text, id=name), tuple(place for place, _ in line.marks)
    if key:
        record.instances.append(Instance.from_keys(name, ranges, (key,)))
    elif section.kind == "twice":
        for i, (place, own) in enumerate(line.marks):
            record.instances.append(Instance.from_keys(f"{name}.{i}", (place,), (own or "?",)))
    elif section.kind == "foreign":
        record.senseless.extend(Senseless(*m.span(), "other") for m in _WORD.finditer(line.text))
    else:
        # The words of a phrase that is not meant may still have senses of their own.
        kind: Kind = (
            "name" if section.kind == "names" else "phrase" if "_" in section.lemma else "other"
        )
        record.senseless.extend(Senseless(*place, kind) for place in ranges)
    return record


def _parse_line(number: int, line: str) -> Line:
    body = line.removeprefix("> ")
    text, marks, position = "", [], 0
    for match in _MARK.finditer(body):
        text += body[position : match.start()]
        marks.append(((len(text), len(text) + len(match[1])), match[2]))
        text, position = text + match[1], match.end()
    return Line(number, text + body[position:], marks, body != line)
