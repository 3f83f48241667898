"""Writing files and folders so that they appear whole or not at all."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def staged(path: Path) -> Iterator[Path]:
    """Yield a path to write to, and move it to `path` if the block succeeds.

    A file replaces an existing one. A folder needs `path` to be free. A device or a pipe is
    written directly.
    """
    if path.is_char_device() or path.is_fifo():
        yield path
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    folder = Path(tempfile.mkdtemp(prefix=".partial-", dir=path.parent))
    try:
        yield folder / path.name
        (folder / path.name).replace(path)
    finally:
        shutil.rmtree(folder)
