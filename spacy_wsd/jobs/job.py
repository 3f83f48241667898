"""Running a job on one machine: batches are tagged in any process, and come back in order."""

import gc
import gzip
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, cast

import torch

from ..errors import WsdError
from ..files.staging import is_stream, move_into_place
from ..io.items import Chunk, Tagged
from ..io.readers import Item
from .chunks import make_batches
from .parts import Parts, open_parts
from .worker import Task, Worker

_AHEAD = 3  # batches per process


@contextmanager
def open_output(
    output: Path | None, describe: Callable[[], dict[str, object]]
) -> Iterator[tuple[IO[bytes], Parts | None]]:
    """A file gets its name once the block has succeeded. `describe` tells the job from others."""
    if output is None:
        yield sys.stdout.buffer, None
    elif is_stream(output):
        with output.open("wb") as device:
            yield device, None
    else:
        output = output.resolve()
        with open_parts(output, describe()) as parts:
            partial = parts.folder / "output"
            try:
                with ExitStack() as stack:
                    stream: IO[bytes] = stack.enter_context(partial.open("wb"))
                    if output.suffix.lower() == ".gz":
                        packed = gzip.GzipFile("", "wb", 3, stream, mtime=0)
                        stream = cast(IO[bytes], stack.enter_context(packed))
                    yield stream, parts
                move_into_place(partial, output)
            finally:
                partial.unlink(missing_ok=True)


def tag_items(
    worker: Worker, items: Iterable[Item], *, n_process: int = 1, parts: Parts | None = None
) -> Iterator[Tagged]:
    waiting: deque[tuple[int, list[Chunk], Task, bytes | Future[bytes], bool]] = deque()

    def finish() -> Iterator[Tagged]:
        number, batch, task, result, is_new = waiting.popleft()
        result = result.result() if isinstance(result, Future) else result
        if parts and is_new:
            parts.save(number, task, result)
        return worker.read(batch, result)

    with _executor(worker, n_process) as submit:
        for number, batch in enumerate(make_batches(items)):
            task = worker.task(batch)
            saved = parts.load(number, task) if parts else None
            waiting.append((number, batch, task, saved or submit(task), not saved))
            if n_process == 1 or len(waiting) >= _AHEAD * n_process:
                yield from finish()
        while waiting:
            yield from finish()


@contextmanager
def _executor(worker: Worker, n_process: int) -> Iterator[Callable[[Task], bytes | Future[bytes]]]:
    worker.tagger.warm_up()
    gc.freeze()  # spares scanning the model's objects, and copying them after a fork
    pool = None
    if n_process > 1:
        pool = ProcessPoolExecutor(n_process, initializer=_start_process, initargs=(worker,))
    try:
        yield (lambda task: pool.submit(_run_task, task)) if pool else worker
    except BrokenExecutor as error:
        raise WsdError(
            "A worker process died, perhaps for lack of memory. With --output, the same command "
            "goes on from here."
        ) from error
    finally:
        if pool:
            pool.shutdown(cancel_futures=True)
        gc.unfreeze()


_worker: Worker


def _start_process(worker: Worker) -> None:
    global _worker
    _worker = worker
    torch.set_num_threads(1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_follow_parent, daemon=True).start()


def _follow_parent() -> None:
    """A worker whose parent was killed would otherwise wait for tasks forever."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run_task(task: Task) -> bytes:
    return _worker(task)
