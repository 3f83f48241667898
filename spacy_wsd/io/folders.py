"""Which files to read."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..errors import WsdError
from ..files.messages import say
from ..files.text import STANDARD_INPUT, suffix_of
from .readers import FORMAT_OF_SUFFIX
from .writers import is_our_output

PARTS_SUFFIX, MANIFEST = ".parts", "job.json"
_N_NAMED = 20


def list_files(paths: Sequence[Path], *, any_name: bool, skip_outputs: bool = False) -> list[Path]:
    """The files to read, in order. A message names all in a folder that are passed over."""
    files = []
    passed_over: dict[str, list[Path]] = defaultdict(list)
    for path in paths:
        if path != STANDARD_INPUT and not path.exists():
            raise WsdError(f"{path} is not a file or a folder.")
        if not path.is_dir():
            files.append(path)
            continue
        found: list[Path] = []
        for file, reason in _walk(path, {path.resolve()}):
            if not (reason or any_name or suffix_of(file) in FORMAT_OF_SUFFIX):
                reason = "of unknown format"
            (passed_over[reason] if reason else found).append(file)
        # A folder of nothing but results is given to be tagged again.
        if skip_outputs and len(outputs := set(filter(is_our_output, found))) < len(found):
            passed_over["that `tag` wrote"] += sorted(outputs)
            found = [file for file in found if file not in outputs]
        if not found:
            raise WsdError(f"{path} holds no file of a known format. Name one with --input-format.")
        files += found
    for reason, others in passed_over.items():
        if names := ", ".join(map(str, others[:_N_NAMED])) + " ..." * (len(others) > _N_NAMED):
            say(f"Passing over {len(others):,} {reason}: {names}")
    return files


def _walk(folder: Path, seen: set[Path]) -> Iterator[tuple[Path, str]]:
    """Each file, or each folder that is not entered, with any reason to pass over it."""
    for path in sorted(folder.iterdir()):
        if path.name.startswith((".", "~$", "_SUCCESS", "__MACOSX")):
            yield path, "hidden"
        elif path.is_dir():
            if path.suffix == PARTS_SUFFIX and (path / MANIFEST).exists():
                yield path, "of an unfinished job"
            elif not os.access(path, os.R_OK | os.X_OK):
                yield path, "that can't be opened"
            elif path.is_symlink() and any(map(path.resolve().is_relative_to, seen)):
                yield path, "linked to what is read anyway"
            else:
                seen.update([path.resolve()] * path.is_symlink())
                yield from _walk(path, seen)
        elif not path.is_file():
            yield path, "that can't be opened"
        else:
            yield path, "that `tag` is writing" * _is_standard_output(path)


def _is_standard_output(path: Path) -> bool:
    return os.path.samestat(path.stat(), os.fstat(1))
