"""Which files to read."""

from collections.abc import Sequence
from pathlib import Path

from ..errors import WsdError
from ..files.text import STANDARD_INPUT, suffix_of
from .readers import FORMAT_OF_SUFFIX

PARTS_SUFFIX = ".parts"


def list_files(paths: Sequence[Path], *, any_name: bool) -> tuple[list[Path], list[Path]]:
    """The files to read, in order, and those in folders whose names tell no format."""
    files, passed_over = [], []
    for path in paths:
        if path != STANDARD_INPUT and not path.exists():
            raise WsdError(f"{path} is not a file or a folder.")
        if not path.is_dir():
            files.append(path)
            continue
        found = [file for file in sorted(path.rglob("*")) if _is_visible(file.relative_to(path))]
        found = [file for file in found if not file.is_dir()]
        readable = [file for file in found if any_name or suffix_of(file) in FORMAT_OF_SUFFIX]
        if not readable:
            raise WsdError(f"{path} holds no file of a known format. Name one with --input-format.")
        files += readable
        passed_over += sorted(set(found) - set(readable))
    return files, passed_over


def _is_visible(path: Path) -> bool:
    """Not hidden, an office program's lock file, Spark's marker or an unfinished job."""
    hidden = (".", "~$", "_SUCCESS")
    return not any(part.startswith(hidden) or part.endswith(PARTS_SUFFIX) for part in path.parts)
