"""JSONL: what `spacy-wsd tag --format jsonl` writes, read back as text or as gold."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..annotations.wanted import check_ranges
from ..errors import WsdError
from ..files.jsonl import parse_lines
from ..files.text import MAX_TAGGED, Problem, read_lines
from .records import Instance, Record, Senseless

_WORD = re.compile(r"\S+")


def read_jsonl(path: Path) -> Iterator[Record]:
    for item in parse_lines(read_lines(path, limit=MAX_TAGGED), str(path), MAX_TAGGED):
        if isinstance(item, Problem):
            raise WsdError(str(item))
        number, fields = item
        try:
            if not isinstance(fields.get("text"), str):
                raise WsdError('expected an object with a "text" string.')
            yield jsonl_record(fields, f"{path.stem}.{number}")
        except WsdError as error:
            raise WsdError(f"{path}, line {number}: {error}") from error


def jsonl_record(fields: dict[str, Any], name: str) -> Record:
    text, senses = fields["text"], fields.get("senses", [])
    if not isinstance(senses, list) or not all(isinstance(sense, dict) for sense in senses):
        raise WsdError('"senses" must be a list of objects.')
    record = Record(text, id=name)
    rest = list(text)
    for i, sense in enumerate(senses):
        ranges = check_ranges(sense.get("ranges"), text)
        marked = " ".join(text[start:end] for start, end in ranges)
        if str(sense.get("text", marked)).split() != marked.split():
            raise WsdError(
                f"The ranges {sense['ranges']} mark {marked!r}, not {sense['text']!r}. "
                "Was the text edited after tagging?"
            )
        for start, end in ranges:
            if "".join(rest[start:end]) != text[start:end]:
                raise WsdError(f"{marked!r} overlaps another sense. A word has only one.")
            rest[start:end] = " " * (end - start)
        key = sense.get("key", "")
        if key is None:
            record.senseless.extend(Senseless(start, end, "other") for start, end in ranges)
        elif isinstance(key, str) and key.strip():
            record.instances.append(Instance.from_keys(f"{name}.t{i}", ranges, tuple(key.split())))
        else:
            raise WsdError(f'{marked!r} needs a "key": a sense key, or null for no sense.')
    if fields.get("complete") is True:
        record.senseless.extend(
            Senseless(*m.span(), "other") for m in _WORD.finditer("".join(rest))
        )
    return record
