"""JSONL: what `spacy-wsd tag --format jsonl` writes, read back as text or as gold."""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from ..errors import WsdError
from ..targets.given import check_ranges
from .records import Instance, Record, Senseless
from .text import MAX_RECORD, MAX_TAGGED, Problem, read_lines

MAX_NESTING = 50
_WORD = re.compile(r"\S+")


def parse_lines(
    lines: Iterable[str], name: str, limit: int = MAX_RECORD
) -> Iterator[tuple[int, dict[str, Any]] | Problem]:
    """Yield each line's number and object."""
    for number, line in enumerate(lines, 1):
        if line.strip():
            found = parse_object(line, limit)
            yield (
                Problem(f"{name}, line {number}", found)
                if isinstance(found, str)
                else (number, found)
            )


def parse_object(line: str, limit: int = MAX_RECORD) -> dict[str, Any] | str:
    """The line's object, or why it has none."""
    if len(line) > limit:
        return f"is over the limit of {limit:,} characters."
    too_deep = f"is nested more than {MAX_NESTING} levels deep."
    try:
        # Files that were joined with `cat` keep their byte-order marks.
        fields = json.loads(line.removeprefix("\ufeff"))
    except RecursionError:
        return too_deep
    except ValueError:
        fields = None
    if not isinstance(fields, dict):
        return "expected one whole JSON object on each line. Is the file truncated, or not JSONL?"
    level: list[Any] = [fields]
    for _ in range(MAX_NESTING):
        values = (v for item in level for v in (item.values() if isinstance(item, dict) else item))
        if not (level := [value for value in values if isinstance(value, dict | list)]):
            return fields
    return too_deep


def read_jsonl(path: Path) -> Iterator[Record]:
    for item in parse_lines(read_lines(path, limit=MAX_TAGGED), str(path), MAX_TAGGED):
        if isinstance(item, Problem):
            raise WsdError(str(item))
        number, fields = item
        try:
            if not isinstance(fields.get("text"), str):
                raise WsdError('expected an object with a "text" string.')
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
