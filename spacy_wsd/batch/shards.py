"""Stretches of input files that workers read, tag and write on their own."""

import codecs
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from ..corpora.jsonl import parse_object
from ..corpora.text import MAX_RECORD, Problem
from ..files import staged
from .inputs import InputFormat, Item, Reader
from .job import tag_items
from .parquet import open_parquet, read_rows, write_rows
from .worker import Worker
from .writers import as_records, write_jsonl

RECORDS = "shards"  # in the folder of parts; it becomes the output
_N_SHARDS = 64  # unless that would make them smaller or larger than this:
_SHARD_BYTES = 32 << 10, 16 << 20
_PARQUET_SHARD_BYTES = 1 << 20  # a Parquet shard is written from memory


class Shard(NamedTuple):
    number: int
    path: Path
    start: int = 0  # in bytes for JSONL, and in rows for Parquet
    end: int | None = None  # None for a file that is read whole

    def records_in(self, folder: Path, suffix: str) -> Path:
        return folder / RECORDS / f"part-{self.number:06}{suffix}"

    def report_in(self, folder: Path) -> Path:
        return folder / f"{self.number}.part"


def make_shards(files: Sequence[Path], reader: Reader, *, to_parquet: bool) -> list[Shard]:
    """The cuts depend on the files alone, so a rerun can have other workers."""
    least, most = _SHARD_BYTES[0], _PARQUET_SHARD_BYTES if to_parquet else _SHARD_BYTES[1]
    size = min(max(sum(path.stat().st_size for path in files) // _N_SHARDS, least), most)
    is_utf8 = codecs.lookup(reader.encoding).name == "utf-8"
    shards: list[Shard] = []
    for path in files:
        kind, length = reader.format_of(path), path.stat().st_size
        n_parts = max(length // size, 1)
        if kind == InputFormat.PARQUET:
            length = open_parquet(path).metadata.num_rows
        elif kind != InputFormat.JSONL or path.suffix.lower() == ".gz" or not is_utf8:
            n_parts = 1
        cuts = pairwise(length * i // n_parts for i in range(n_parts + 1))
        for start, end in cuts if n_parts > 1 else [(0, None)]:
            shards.append(Shard(len(shards), path.resolve(), start, end))
    return shards


@dataclass
class ShardTagger:
    worker: Worker
    reader: Reader
    folder: Path
    suffix: str

    def __call__(self, shard: Shard) -> None:
        """Write the shard's records, then its report, which marks it as finished."""
        problems: list[str] = []
        n_records = 0

        def good_items() -> Iterator[Item]:
            nonlocal n_records
            for item in self._read(shard):
                if isinstance(item, Problem):
                    problems.append(str(item))
                else:
                    n_records += 1
                    yield item

        tagged = tag_items(self.worker, good_items())
        with staged(shard.records_in(self.folder, self.suffix)) as partial:
            if self.suffix == ".jsonl":
                with partial.open("wb") as file:
                    write_jsonl(tagged, file)
            else:
                is_parquet = self.reader.format_of(shard.path) == InputFormat.PARQUET
                schema = open_parquet(shard.path).schema_arrow if is_parquet else None
                write_rows(partial, list(as_records(tagged)), schema)
        report = json.dumps({"n_records": n_records, "problems": problems})
        with staged(shard.report_in(self.folder)) as partial:
            partial.write_text(report)

    def _read(self, shard: Shard) -> Iterator[Item | Problem]:
        _, path, start, end = shard
        if end is None:
            yield from self.reader.read(path, self.worker.nlp)
        elif self.reader.format_of(path) == InputFormat.PARQUET:
            yield from self.reader.from_rows(read_rows(path, start, end), f"{path}, row")
        else:
            n_before = None  # counting a large file's earlier lines is worth it only for a message
            for i, (offset, line) in enumerate(_lines_between(path, start, end)):
                if not line.strip():
                    continue
                found = parse_object(line)
                row = Problem("", found) if isinstance(found, str) else (0, found)
                (item,) = self.reader.from_rows([row], "")
                if isinstance(item, Problem):
                    n_before = _count_lines(path, offset) - i if n_before is None else n_before
                    item = item._replace(place=f"{path}, line {n_before + i + 1}")
                yield item


def _lines_between(path: Path, start: int, end: int) -> Iterator[tuple[int, str]]:
    """The lines that begin in these bytes, each after its offset."""
    limit = 4 * MAX_RECORD + 4

    def read_line() -> bytes:
        line = rest = file.readline(limit)
        while len(rest) == limit and not rest.endswith(b"\n"):
            rest = file.readline(limit)
        return line

    with path.open("rb") as file:
        if start:
            file.seek(start - 1)
            read_line()
        while (offset := file.tell()) < end and (line := read_line()):
            yield offset, line.decode(errors="surrogateescape")


def _count_lines(path: Path, end: int) -> int:
    with path.open("rb") as file:
        blocks = iter(lambda: file.read(min(1 << 24, end - file.tell())), b"")
        return sum(block.count(b"\n") for block in blocks)
