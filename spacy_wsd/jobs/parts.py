"""The folder of an unfinished job, from which a rerun goes on."""

import hashlib
import json
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import srsly
from filelock import FileLock, Timeout

from ..errors import WsdError
from ..files.staging import staged
from ..io.folders import MANIFEST, PARTS_SUFFIX

FORMAT = 1
_LOCK_SECONDS = 5  # the workers of a killed job take a moment to follow it


class Parts:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def load(self, number: int, task: object) -> bytes | None:
        """The result of a finished batch, which must have had the same input."""
        path = self.folder / f"{number}.part"
        if not path.exists():
            return None
        digest, data = _digest(task), path.read_bytes()
        if not data.startswith(digest):
            raise self.refusal("input")
        return data[len(digest) :]

    def save(self, number: int, task: object, result: bytes) -> None:
        with staged(self.folder / f"{number}.part") as partial:
            partial.write_bytes(_digest(task) + result)

    def refusal(self, what: str) -> WsdError:
        return WsdError(
            f"{self.folder} holds the finished parts of a job with another {what}. Run that job "
            "again to finish it, or delete the folder to start afresh."
        )


@contextmanager
def open_parts(output: Path, job: dict[str, object]) -> Iterator[Parts]:
    """The folder is removed when the block succeeds, or if it fails with nothing finished."""
    parts = Parts(output.with_name(output.name + PARTS_SUFFIX))
    folder, manifest = parts.folder, parts.folder / MANIFEST
    if not manifest.exists() and any(not p.name.startswith(".") for p in folder.glob("*")):
        raise WsdError(f"{folder} is in the way of this job's parts. Move it, or rename --output.")
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / ".lock", timeout=_LOCK_SECONDS)
    try:
        lock.acquire()
    except Timeout as error:
        raise WsdError(f"Another job is writing {output}. Wait for it, or stop it.") from error
    is_done = False
    try:
        job = json.loads(json.dumps(job | {"format version": FORMAT}))
        if _has_work(folder):
            earlier = json.loads(manifest.read_text())
            if changed := [name for name in job if earlier.get(name) != job[name]]:
                raise parts.refusal(" and ".join(changed))
        with staged(manifest) as partial:
            partial.write_text(json.dumps(job))
        yield parts
        is_done = True
    finally:
        lock.release()
        if is_done or not _has_work(folder):
            shutil.rmtree(folder)


def describe_files(files: Sequence[Path]) -> list[tuple[str, int]]:
    return [(str(path.resolve()), path.stat().st_size) for path in files if path.is_file()]


def _has_work(folder: Path) -> bool:
    return any(folder.glob("*.part"))


def _digest(task: object) -> bytes:
    return hashlib.sha256(srsly.msgpack_dumps(task)).digest()
