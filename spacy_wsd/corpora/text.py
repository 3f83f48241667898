"""Reading text files."""

from collections.abc import Iterator
from pathlib import Path

from ..errors import WsdError


def read_lines(path: Path) -> Iterator[str]:
    """The lines of a UTF-8 file, with their own line ends and without a byte-order mark."""
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            yield from file
    except UnicodeDecodeError as error:
        raise WsdError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error
