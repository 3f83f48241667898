"""Key files: one `ID KEY [KEY ...]` line per instance, for gold and for answers."""

from collections.abc import Iterator
from pathlib import Path

from ..errors import WsdError
from ..files.text import read_lines

Keys = dict[str, tuple[str, ...]]


def read_keys(path: Path) -> Keys:
    """As in the official scorer, the lines of a repeated id add up."""
    keys: Keys = {}
    for instance, found in read_key_lines(path):
        keys[instance] = tuple(dict.fromkeys([*keys.get(instance, ()), *found]))
    return keys


def read_key_lines(path: Path) -> Iterator[tuple[str, list[str]]]:
    for number, line in enumerate(read_lines(path), 1):
        match line.split():
            case []:
                continue
            case [_]:
                raise WsdError(
                    f"{path}, line {number}: expected an id and a key with a space between "
                    f"them, but got {line.strip()[:60]!r}. Is the file truncated?"
                )
            case [instance, *found]:
                yield instance, found


def format_keys(keys: Keys) -> Iterator[str]:
    return (f"{instance} {' '.join(found)}\n" for instance, found in keys.items())
