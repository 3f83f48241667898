"""JSONL: a document per line."""

import codecs
import mmap
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from ...files.jsonl import parse_object
from ...files.text import Problem
from ..items import Item
from .source import Source


def read(source: Source) -> Iterator[Item | Problem]:
    # Counting a large file's earlier lines is worth it only for a message.
    n_before = cache(lambda: _count_lines(source.path, source.part[0]) if source.part else 0)
    for number, line in enumerate(source.lines(), 1):
        if line.strip():
            found, place = parse_object(line), f"{source.name}, line {number}"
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
        starts = (data.find(b"\n", len(data) * i // n_parts) + 1 for i in range(1, n_parts))
        return sorted({0, *starts, len(data)})


def _count_lines(path: Path, end: int) -> int:
    with path.open("rb") as file:
        blocks = iter(lambda: file.read(min(1 << 24, end - file.tell())), b"")
        return sum(block.count(b"\n") for block in blocks)
