"""The one table of output formats.

A format's module has `lines(chunks)` or, if it is binary, `write(chunks, stream)`. Each writes
chunks as they come, so a long text never fills the memory.
"""

import re
import zlib
from collections.abc import Iterable
from enum import StrEnum
from importlib import import_module
from pathlib import Path
from typing import IO, NamedTuple

from ...errors import WsdError
from ...files.text import MAX_RECORD, open_bytes, suffix_of
from ..items import Tagged
from ..readers import FORMAT_OF_SUFFIX

_SAMPLE = 1 << 16  # bytes


class Writer(NamedTuple):
    name: str
    suffixes: tuple[str, ...]
    signature: bytes  # a pattern that the start of its files has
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
        Writer("table", (), rb"\AWORD +SENSE +KEY +SCORE ", shows_meanings=True),
        Writer(
            "jsonl",
            (".jsonl", ".ndjson", ".json"),
            rb'\A\{.*"senses": \[(\]\}$|\{"ranges":.{,2000}"alternatives":)',
        ),
        Writer("key", (".key",), rb"\A(\S+\.\S+ \S+%\d:\S+\n)+\S*( \S*)?\Z"),
        Writer("tsv", (".tsv", ".tab"), rb"\Adoc\tstart\tend\ttext\tlemma\t", shows_meanings=True),
        Writer("csv", (".csv",), rb"\Adoc,start,end,text,lemma,", shows_meanings=True),
        Writer("conllu", (".conllu",), rb"^\d+\t.*\|SenseScore=", needs_docs=True),
        Writer("docbin", (".spacy",), rb"\xb0spacy_wsd\.source", needs_docs=True),
        Writer(
            "html",
            (".html", ".htm"),
            rb"\A<!DOCTYPE html>(?s:.{,600})<title>Word senses<",
            needs_docs=True,
            shows_meanings=True,
        ),
        Writer("parquet", (".parquet",), rb"alternatives.{,200}\x05score"),
    )
}
Format = StrEnum("Format", list(WRITERS))  # type: ignore[misc]

_SIGNATURES = [re.compile(writer.signature, re.MULTILINE) for writer in WRITERS.values()]


def format_of_output(path: Path | None) -> str:
    """What its name tells."""
    suffix = suffix_of(path) if path else ""
    if path and path.name.lower().removesuffix(".gz").endswith(".key.txt"):
        return "key"
    name = next((w.name for w in WRITERS.values() if suffix in w.suffixes), "table")
    if name == "table" and FORMAT_OF_SUFFIX.get(suffix, "text") not in ("text", "markdown"):
        known = ", ".join(w.suffixes[0] for w in WRITERS.values() if w.suffixes)
        raise WsdError(
            f"`tag` writes no {suffix} files. End --output in one of {known}, or give --format."
        )
    return name


def is_our_output(path: Path) -> bool:
    try:
        with open_bytes(path) as file:
            if suffix_of(path) == ".parquet":  # its columns are listed at its end
                file.seek(max(path.stat().st_size - _SAMPLE, 0))
            start = file.read(_SAMPLE)
            if start.startswith(b"{"):  # senses follow the text
                start += file.readline(MAX_RECORD)
            elif suffix_of(path) == ".spacy":
                start = zlib.decompress(start + file.read())
    except (OSError, WsdError, zlib.error):
        return False  # its reader will say what is wrong
    return any(signature.search(start) for signature in _SIGNATURES)
