"""JSONL: what `spacy-wsd tag --format jsonl` writes, read back as text or as gold."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..errors import WsdError
from ..targets.given import check_ranges
from .records import Instance, Record, Senseless
from .text import read_lines

_WORD = re.compile(r"\S+")


def read_objects(path: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    """Yield each line's number and object, which has a `text`."""
    for number, line in enumerate(read_lines(path), 1):
        if not line.strip():
            continue
        try:
            fields = json.loads(line)
        except (ValueError, RecursionError) as error:
            raise WsdError(
                f"{path}, line {number}: expected one whole JSON object on each line. "
                "Is the file truncated, or not JSONL?"
            ) from error
        if not isinstance(fields, dict) or not isinstance(fields.get("text"), str):
            raise WsdError(f'{path}, line {number}: expected an object with a "text" string.')
        yield number, fields


def read_jsonl(path: Path) -> Iterator[Record]:
    for number, fields in read_objects(path):
        try:
            yield _to_record(fields, f"{path.stem}.{number}")
        except WsdError as error:
            raise WsdError(f"{path}, line {number}: {error}") from error


def _to_record(fields: dict[str, Any], name: str) -> Record:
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
