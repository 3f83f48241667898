"""Stretches of input files that workers read, tag and write on their own."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from spacy.language import Language

from ..files.staging import staged
from ..files.text import Problem
from ..io.items import Tagged
from ..io.readers import Item, Reader
from ..io.writers import WRITERS
from .job import tag_items
from .worker import Worker

RECORDS = "shards"  # in the folder of parts; it becomes the output
ATTEMPTS_SUFFIX = ".attempts"
_N_TRIES = 2  # of a whole shard, and then of each of its records
_READING = "reading"
_N_SHARDS = 64  # unless that would make them smaller or larger than this:
_SHARD_BYTES = 32 << 10, 16 << 20
_PARQUET_SHARD_BYTES = 1 << 20  # a Parquet shard is written from memory


class Shard(NamedTuple):
    number: int
    path: Path
    part: tuple[int, int] | None  # None for a file that is read whole

    def records_in(self, folder: Path, suffix: str) -> Path:
        return folder / RECORDS / f"part-{self.number:06}{suffix}"

    def attempts_in(self, folder: Path) -> Path:
        return folder / f"{self.number}{ATTEMPTS_SUFFIX}"

    def report_in(self, folder: Path) -> Path:
        return folder / f"{self.number}.part"


def make_shards(
    files: Sequence[Path], reader: Reader, nlp: Language, *, to_parquet: bool
) -> list[Shard]:
    """The cuts depend on the files alone, so a rerun can have other workers."""
    least, most = _SHARD_BYTES[0], _PARQUET_SHARD_BYTES if to_parquet else _SHARD_BYTES[1]
    size = min(max(sum(path.stat().st_size for path in files) // _N_SHARDS, least), most)
    shards: list[Shard] = []
    for path in files:
        parts: list[Any] = list(pairwise(reader.cuts(path, nlp, path.stat().st_size // size)))
        for part in parts or [None]:
            shards.append(Shard(len(shards), path.resolve(), part))
    return shards


@dataclass
class ShardTagger:
    worker: Worker
    reader: Reader
    folder: Path
    suffix: str

    def __call__(self, shard: Shard) -> None:
        """Write the shard's records, then its report, which marks it as finished."""
        log = shard.attempts_in(self.folder)
        # Each attempt has a line, whose last word is what it was doing when it died.
        deaths = (
            Counter(line.split()[-1] for line in log.read_text().splitlines())
            if log.exists()
            else Counter[str]()
        )
        problems: list[str] = []
        n_records = 0

        def good_items() -> Iterator[tuple[int, Item]]:
            nonlocal n_records
            if deaths[_READING] > _N_TRIES:
                problems.append(f"{shard.path}: reading it kills its worker, so it is set aside.")
                return
            for i, item in enumerate(self.reader.read(shard.path, self.worker.nlp, shard.part)):
                if deaths[str(i)] >= _N_TRIES:
                    place = item.place + (
                        f" from byte {shard.part[0]}"
                        if shard.part and not getattr(item, "schema", None)
                        else ""
                    )
                    item = Problem(
                        place, "kills its worker, perhaps for lack of memory. It is set aside."
                    )
                if isinstance(item, Problem):
                    problems.append(str(item))
                else:
                    n_records += 1
                    yield i, item

        def one_by_one() -> Iterator[Tagged]:
            notes.write(f" {_READING}".encode())
            for i, item in good_items():
                notes.write(f" {i}".encode())
                for tagged in tag_items(self.worker, [item]):
                    yield tagged._replace(chunk=tagged.chunk._replace(number=i))
                notes.write(f" {_READING}".encode())

        with (
            log.open("ab", buffering=0) as notes,
            staged(shard.records_in(self.folder, self.suffix)) as partial,
            partial.open("wb") as file,
        ):
            notes.write(b"\nstart" if deaths else b"start")
            together = tag_items(self.worker, (item for _, item in good_items()))
            WRITERS[self.suffix[1:]].write(
                one_by_one() if deaths.total() >= _N_TRIES else together, file
            )
        report = json.dumps({"n_records": n_records, "problems": problems})
        with staged(shard.report_in(self.folder)) as partial:
            partial.write_text(report)
