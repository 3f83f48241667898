"""Reading text files."""

import codecs
import gzip
import io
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
    `part` is a range of bytes.
    """
    codec = "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding
    with open_bytes(path) as file:
        text = io.TextIOWrapper(
            io.BufferedReader(_Part(file, *part)) if part else file, codec, errors, newline=""
        )
        try:
            while line := text.readline(limit + 1):
                yield line
                while len(line) > limit and not line.endswith(("\n", "\r")):
                    line = text.readline(limit + 1)
        except UnicodeError as error:
            raise WsdError(f"{name_of(path)} {not_decoded(encoding)}") from error
        finally:
            text.detach()


class _Part(io.RawIOBase):
    def __init__(self, file: IO[bytes], start: int, end: int) -> None:
        self._file, self._end = file, end
        file.seek(start)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._file.read(min(len(buffer), self._end - self._file.tell()))
        buffer[: len(data)] = data
        return len(data)


def not_decoded(encoding: str) -> str:
    return f"is not {encoding.upper()} text. Save it as UTF-8, or give `tag` its --encoding."
