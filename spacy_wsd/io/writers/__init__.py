"""The one table of output formats.

A format's module has `lines(chunks)` or, if it is binary, `write(chunks, stream)`. Each writes
chunks as they come, so a long text never fills the memory.
"""

from collections.abc import Iterable
from enum import StrEnum
from importlib import import_module
from typing import IO, NamedTuple

from ..items import Tagged


class Writer(NamedTuple):
    name: str
    needs_docs: bool = False
    shows_meanings: bool = False

    def write(self, chunks: Iterable[Tagged], stream: IO[bytes]) -> None:
        module = import_module(f".{self.name}", __name__)
        if hasattr(module, "write"):
            module.write(chunks, stream)
        else:
            stream.writelines(
                text.encode(errors="backslashreplace") for text in module.lines(chunks)
            )


WRITERS = {
    writer.name: writer
    for writer in (
        Writer("table", shows_meanings=True),
        Writer("jsonl"),
        Writer("key"),
        Writer("tsv", shows_meanings=True),
        Writer("conllu", needs_docs=True),
        Writer("docbin", needs_docs=True),
        Writer("html", needs_docs=True, shows_meanings=True),
        Writer("parquet"),
    )
}
Format = StrEnum("Format", list(WRITERS))  # type: ignore[misc]
