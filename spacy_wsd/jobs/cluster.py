"""Running a job with Ray Data. Every node must see the input and output under the same paths."""

import json
import logging
import os
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import spacy
import torch

from ..errors import WsdError
from ..files.messages import progress
from ..files.staging import staged
from ..io.readers import Reader
from .parts import describe_files, open_parts
from .shards import ATTEMPTS_SUFFIX, RECORDS, Shard, ShardTagger, make_shards
from .worker import Worker

_MODEL = "model"  # a copy for the workers, in the folder of parts


def run_on_ray(
    worker: Worker,
    reader: Reader,
    files: Sequence[Path],
    output: Path,
    *,
    suffix: str,
    address: str | None,
    n_workers: int | None,
    report: Callable[[int, list[str]], None],
    check: Callable[[], None],
) -> None:
    """`report` gets each shard's number of records and its problems; `check` can veto the end."""
    shards = make_shards(files, reader, worker.nlp, to_parquet=suffix == ".parquet")
    # Reading a cluster's input twice would take too long, so changes show in the files' times.
    job: dict[str, object] = {
        "model": worker.fingerprint(),
        "input": [describe_files(files), [path.stat().st_mtime_ns for path in files], repr(reader)],
        "output format": f"shards of {suffix}",
    }
    output = output.resolve()
    with open_parts(output, job) as parts:
        folder = parts.folder
        if left := [shard for shard in shards if not shard.report_in(folder).exists()]:
            if not (folder / _MODEL).exists():
                with staged(folder / _MODEL) as partial:
                    worker.nlp.to_disk(partial)
            for log in folder.glob(f"*{ATTEMPTS_SUFFIX}"):  # a killed job is no record's fault
                log.unlink()
            arguments = worker.tagger.name, worker.tagger.cfg, reader, folder, suffix
            with _connect(address) as ray:
                _tag_shards(ray, arguments, left, n_workers)
        for leftover in (folder / RECORDS).glob(".*"):  # of killed workers
            shutil.rmtree(leftover)
        for shard in shards:
            found = json.loads(shard.report_in(folder).read_text())
            report(found["n_records"], found["problems"])
            if not found["n_records"]:
                shard.records_in(folder, suffix).unlink(missing_ok=True)
        check()
        if suffix == ".parquet":
            from ..io.writers.parquet import unify

            unify(sorted((folder / RECORDS).iterdir()))
        (folder / RECORDS).rename(output)


@contextmanager
def _connect(address: str | None) -> Iterator[Any]:
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    if address is None:  # keep a local Ray to this machine, and to this user
        os.environ.setdefault("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
        os.environ.setdefault("RAY_AUTH_MODE", "token")
        os.environ.setdefault("RAY_AUTH_TOKEN", os.urandom(32).hex())
    try:
        import ray
        import ray.data
    except ImportError as error:
        raise WsdError('--ray needs Ray Data. Run `pip install "ray[data]"`.') from error
    local = {} if address else {"include_dashboard": False, "object_store_memory": 500 << 20}
    try:
        ray.init(address or "local", log_to_driver=False, logging_level=logging.ERROR, **local)
    except (ConnectionError, ValueError) as error:
        raise WsdError(f"Can't reach Ray at {address or 'this machine'}: {error}") from error
    ray.data.DataContext.get_current().enable_progress_bars = False
    logging.getLogger("ray.data").setLevel(logging.CRITICAL)
    try:
        yield ray
    except ray.exceptions.RayError as error:
        raise WsdError(f"A Ray worker failed: {str(error).strip().splitlines()[-1]}") from error
    finally:
        ray.shutdown()


def _tag_shards(
    ray: Any, arguments: tuple[Any, ...], shards: list[Shard], n_workers: int | None
) -> None:
    """The pool starts with a worker per core, and asks an autoscaling cluster for more."""
    n_cores = max(int(ray.cluster_resources().get("CPU", 1)), 1)
    most = min(n_workers or len(shards), len(shards))
    rows = [{"shard": json.dumps(shard, default=str)} for shard in shards]
    done = ray.data.from_items(rows, override_num_blocks=len(rows)).map(
        _Actor,
        fn_constructor_args=arguments,
        compute=ray.data.ActorPoolStrategy(
            min_size=1,
            initial_size=min(most, n_cores),
            max_size=most,
            max_tasks_in_flight_per_actor=2,
        ),
        num_cpus=1,
    )
    batches = done.iter_batches(batch_size=None)
    for _ in progress(batches, "Tagging", total=len(rows), unit=" shards"):
        pass


class _Actor:
    """Loads the model once. If it dies, Ray gives its shard to another, which writes it anew."""

    def __init__(
        self, name: str, settings: dict[str, Any], reader: Reader, folder: Path, suffix: str
    ) -> None:
        torch.set_num_threads(1)
        nlp = spacy.load(folder / _MODEL)
        tagger: Any = nlp.get_pipe(name)
        tagger.cfg.update(settings)
        self._tag = ShardTagger(Worker(nlp, tagger, keeps_docs=False), reader, folder, suffix)

    def __call__(self, row: dict[str, str]) -> dict[str, str]:
        number, path, part = json.loads(row["shard"])
        self._tag(Shard(number, Path(path), part))
        return row
