"""Writing files and folders so that they appear whole or not at all."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


def is_stream(path: Path) -> bool:
    return path.is_char_device() or path.is_fifo()


def move_into_place(partial: Path, path: Path) -> None:
    """A file is on the disk before it has its name, and keeps the permissions of the one before."""
    if partial.is_file():
        with partial.open("r+b") as file:
            os.fsync(file.fileno())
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
