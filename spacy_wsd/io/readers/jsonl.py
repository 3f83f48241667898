"""JSONL, or one JSON array: a document per object."""

import codecs
import json
import mmap
import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain
from pathlib import Path

from ...errors import WsdError
from ...files.jsonl import parse_object
from ...files.text import Problem, marked_encoding, not_decoded
from ..items import Item
from .source import MAX_UNPACKED, SURROGATE, Source


def read(source: Source) -> Iterator[Item | Problem]:
    lines, start = source.lines(MAX_UNPACKED), list[str]()
    while sum(map(bool, map(str.strip, start))) < 2 and (line := next(lines, "")):
        start.append(line)
    if not source.part and _is_one_value("".join(start)):
        yield from _read_value(source, chain(start, lines))
        return
    # Counting a large file's earlier lines is worth it only for a message.
    n_before = cache(lambda: _count_lines(source.path, source.part[0]) if source.part else 0)
    for number, line in enumerate(chain(start, lines), 1):
        if line.strip():
            found = not_decoded(source.encoding) if SURROGATE.search(line) else parse_object(line)
            place = f"{source.name}, line {number}"
            item = Problem(place, found) if isinstance(found, str) else source.row(place, found)
            if isinstance(item, Problem):
                item = item._replace(place=f"{source.name}, line {n_before() + number}")
            yield item


def cuts(source: Source, n_parts: int) -> list[int]:
    """In bytes, at the starts of lines."""
    if source.path.suffix.lower() == ".gz" or codecs.lookup(source.encoding).name != "utf-8":
        return []
    with (
        source.path.open("rb") as file,
        mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data,
    ):
        if marked_encoding(data[:4]) in ("utf-16", "utf-32") or _is_one_value(
            data[:9999].decode("utf-8-sig", "ignore")
        ):
            return []
        starts = (data.find(b"\n", len(data) * i // n_parts) + 1 for i in range(1, n_parts))
        return sorted({0, *starts, len(data)})


def _is_one_value(start: str) -> bool:
    """An array, or an object that is spread over lines. In JSONL, the second line starts anew."""
    return bool(re.match(r'\s*(\[(?![^\n]*\]\s*\n\s*\{)|\{\s*\n\s*")', start))


def _read_value(source: Source, lines: Iterable[str]) -> Iterator[Item | Problem]:
    try:
        value = json.loads(source.text(lines, MAX_UNPACKED))
    except (json.JSONDecodeError, RecursionError) as error:
        raise WsdError(f"{source.name} is truncated or is not JSON ({error}).") from error
    for i, item in enumerate(value if isinstance(value, list) else [value], 1):
        fields = {source.text_column: item} if isinstance(item, str) else item
        found, place = (
            parse_object(json.dumps(fields, ensure_ascii=False)),
            f"{source.name}, item {i}",
        )
        if not isinstance(fields, dict):
            found = "expected an object or a string."
        yield Problem(place, found) if isinstance(found, str) else source.row(place, found)


def _count_lines(path: Path, end: int) -> int:
    with path.open("rb") as file:
        blocks = iter(lambda: file.read(min(1 << 24, end - file.tell())), b"")
        return sum(block.count(b"\n") for block in blocks)
