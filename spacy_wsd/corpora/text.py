"""Reading text files."""

import gzip
import zlib
from collections.abc import Iterator
from pathlib import Path

from ..errors import WsdError


def read_lines(path: Path) -> Iterator[str]:
    """The lines of a UTF-8 file or its `.gz`, with their own ends and no byte-order mark."""
    opener = gzip.open if path.suffix == ".gz" else open
    try:
        with opener(path, "rt", encoding="utf-8-sig", newline="") as file:
            yield from file
    except UnicodeDecodeError as error:
        raise WsdError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise WsdError(f"{path} is truncated or is not gzipped. Get a complete copy.") from error
