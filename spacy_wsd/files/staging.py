"""Writing files and folders so that they appear whole or not at all."""

import hashlib
import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path


def is_stream(path: Path) -> bool:
    return path.is_char_device() or path.is_fifo()


def move_into_place(partial: Path, path: Path) -> None:
    """A file is on the disk before it has its name, and keeps the permissions of the one before."""
    if partial.is_file():
        _flush(partial)
        if path.is_file():
            shutil.copymode(path, partial)
    partial.replace(path)


@contextmanager
def staged(path: Path) -> Iterator[Path]:
    """Yield a path to write to, and move it to `path` if the block succeeds.

    A file replaces an existing one. A folder needs `path` to be free. A device or a pipe is
    written directly.
    """
    if is_stream(path):
        yield path
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    folder = Path(tempfile.mkdtemp(prefix=".partial-", dir=path.parent))
    try:
        yield folder / path.name
        move_into_place(folder / path.name, path)
    finally:
        shutil.rmtree(folder)


@contextmanager
def staged_files(folder: Path) -> Iterator[Path]:
    """Yield an empty folder. Its files replace those of `folder` once all are on the disk."""
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=folder) as name:
        yield Path(name)
        written = list(Path(name).iterdir())
        for path in written:
            _flush(path)
        for path in written:
            move_into_place(path, folder / path.name)


def _flush(path: Path) -> None:
    with path.open("r+b") as file:
        os.fsync(file.fileno())


def digest_of(paths: Iterable[Path]) -> str:
    return hashlib.sha256(
        b"".join(hashlib.sha256(p.read_bytes()).digest() for p in paths)
    ).hexdigest()
