"""Reading text files."""

import gzip
import io
import json
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, NamedTuple

from ..errors import WsdError

STANDARD_INPUT = Path("-")
MAX_RECORD = 20_000_000  # characters
MAX_TAGGED = 1_000_000_000  # for a line of JSONL with its senses


class Problem(NamedTuple):
    """A record that can't be read. Readers yield it, and go on."""

    place: str
    reason: str

    def __str__(self) -> str:
        return f"{self.place}: {self.reason}" if self.place else self.reason


def suffix_of(path: Path) -> str:
    """The ending that tells a file's format, in lower case and without `.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def name_of(path: Path) -> str:
    return "standard input" if path == STANDARD_INPUT else str(path)


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    """A file, its `.gz`, or standard input."""
    if path == STANDARD_INPUT:
        yield sys.stdin.buffer
        return
    try:
        with (gzip.open if path.suffix.lower() == ".gz" else open)(path, "rb") as file:
            yield file  # type: ignore[misc]
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise WsdError(f"{path} is truncated or is not gzipped. Get a complete copy.") from error


def read_lines(
    path: Path,
    encoding: str = "utf-8",
    errors: str = "strict",
    limit: int = MAX_RECORD,
    *,
    part: tuple[int, int] | None = None,
) -> Iterator[str]:
    """The lines, with their own ends and no byte-order mark.

    Of a line past `limit` comes only enough to show that, so it never fills the memory.
    A byte-order mark overrules `encoding`. `part` is a range of bytes.
    """
    with open_bytes(path) as file:
        buffer = io.BufferedReader(_Part(file, part))
        text = io.TextIOWrapper(
            buffer, marked_encoding(buffer.peek(4)) or encoding, errors, newline=""
        )
        try:
            while line := text.readline(limit + 1):
                yield line
                while len(line) > limit and not line.endswith(("\n", "\r")):
                    line = text.readline(limit + 1)
        except UnicodeError as error:
            raise WsdError(f"{name_of(path)} {not_decoded(encoding)}") from error


def marked_encoding(start: bytes) -> str | None:
    """The codec that a file's byte-order mark names, and that removes it."""
    found = json.detect_encoding(start[:4])
    return found if found in ("utf-8-sig", "utf-16", "utf-32") else None


class _Part(io.RawIOBase):
    def __init__(self, file: IO[bytes], part: tuple[int, int] | None) -> None:
        self._file, self._left = file, part[1] - file.seek(part[0]) if part else sys.maxsize

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._file.read(min(len(buffer), self._left))
        self._left -= len(data)
        buffer[: len(data)] = data
        return len(data)


def not_decoded(encoding: str) -> str:
    return f"is not {encoding.upper()} text. Save it as UTF-8, or give `tag` its --encoding."
