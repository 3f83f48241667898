"""What a Ray worker does, without Ray."""

import json
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from spacy_wsd.io.readers import Reader
from spacy_wsd.io.writers.parquet import unify
from spacy_wsd.jobs.shards import Shard, ShardTagger
from spacy_wsd.jobs.worker import Worker

pytestmark = pytest.mark.usefixtures("in_a_new_folder")


class FragileWorker(Worker):
    def __call__(self, task):
        if "poison" in task:
            raise SystemExit
        return super().__call__(task)


def shard_of(number, *records):
    Path(f"{number}.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    return Shard(number, Path(f"{number}.jsonl"), None)


@pytest.fixture
def tag_shard(bundled):
    worker = FragileWorker(bundled, bundled.get_pipe("wsd_tagger"), keeps_docs=False)
    return ShardTagger(worker, Reader(), Path(), ".parquet")


def test_a_record_that_kills_its_worker_is_set_aside(tag_shard):
    shard = shard_of(0, *({"text": text} for text in ("a dog", "poison", "a cat")))
    for _ in range(4):
        with pytest.raises(SystemExit):
            tag_shard(shard)
    tag_shard(shard)
    assert pq.read_table("shards")["text"].to_pylist() == ["a dog", "a cat"]
    (problem,) = json.loads(shard.report_in(Path()).read_text())["problems"]
    assert problem.startswith("0.jsonl, line 2: kills its worker")


def test_shards_share_one_schema(tag_shard):
    tag_shard(shard_of(0, {"text": "a", "n": 1, "late": None, "mixed": "x", "deep": {"a": 1}}))
    tag_shard(
        shard_of(1, {"text": "b", "n": 1.5, "late": [2], "mixed": [1], "deep": {"b": 2}, "new": 3})
    )
    unify(paths := sorted(Path("shards").iterdir()))
    assert pq.read_schema(paths[0]) == pq.read_schema(paths[1])
    assert pq.read_table("shards").drop_columns(["text", "senses"]).to_pydict() == {
        "n": [1, 1.5],
        "late": [None, [2]],
        "mixed": ["x", "[1]"],
        "deep": [{"a": 1, "b": None}, {"a": None, "b": 2}],
        "new": [None, 3],
    }
