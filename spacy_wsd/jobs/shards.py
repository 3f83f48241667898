"""Stretches of input files that workers read, tag and write on their own."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from spacy.language import Language

from ..files.staging import staged
from ..files.text import Problem
from ..io.readers import Item, Reader
from ..io.writers import WRITERS
from .job import tag_items
from .worker import Worker

RECORDS = "shards"  # in the folder of parts; it becomes the output
_N_SHARDS = 64  # unless that would make them smaller or larger than this:
_SHARD_BYTES = 32 << 10, 16 << 20
_PARQUET_SHARD_BYTES = 1 << 20  # a Parquet shard is written from memory


class Shard(NamedTuple):
    number: int
    path: Path
    part: tuple[int, int] | None  # None for a file that is read whole

    def records_in(self, folder: Path, suffix: str) -> Path:
        return folder / RECORDS / f"part-{self.number:06}{suffix}"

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
        problems: list[str] = []
        n_records = 0

        def good_items() -> Iterator[Item]:
            nonlocal n_records
            for item in self.reader.read(shard.path, self.worker.nlp, shard.part):
                if isinstance(item, Problem):
                    problems.append(str(item))
                else:
                    n_records += 1
                    yield item

        tagged = tag_items(self.worker, good_items())
        with (
            staged(shard.records_in(self.folder, self.suffix)) as partial,
            partial.open("wb") as file,
        ):
            WRITERS[self.suffix[1:]].write(tagged, file)
        report = json.dumps({"n_records": n_records, "problems": problems})
        with staged(shard.report_in(self.folder)) as partial:
            partial.write_text(report)
