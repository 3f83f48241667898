"""The files that `spacy-wsd tag` reads, as one stream of items."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.vocab import Vocab

from ..corpora import conll
from ..corpora.docbin import pack_doc, read_docs
from ..corpora.docs import with_given_targets
from ..corpora.jsonl import parse_lines
from ..corpora.records import Record
from ..corpora.tables import plain, read_table
from ..corpora.text import (
    MAX_RECORD,
    STANDARD_INPUT,
    Problem,
    name_of,
    not_decoded,
    read_lines,
    suffix_of,
)
from ..corpora.unified import read_unified
from ..errors import WsdError
from .parquet import read_rows

PARTS_SUFFIX = ".parts"
_SURROGATE = re.compile("[\ud800-\udfff]")


class InputFormat(StrEnum):
    TEXT = "text"
    JSONL = "jsonl"
    CSV = "csv"
    TSV = "tsv"
    CONLLU = "conllu"
    DOCBIN = "docbin"
    PARQUET = "parquet"
    UNIFIED = "unified"


_SUFFIXES = {
    suffix: kind
    for kind, suffixes in {
        InputFormat.TEXT: [".txt", ".text", ".md", ""],
        InputFormat.JSONL: [".jsonl", ".ndjson", ".json"],
        InputFormat.CSV: [".csv"],
        InputFormat.TSV: [".tsv", ".tab"],
        InputFormat.CONLLU: [".conllu"],
        InputFormat.DOCBIN: [".spacy"],
        InputFormat.PARQUET: [".parquet"],
        InputFormat.UNIFIED: [".xml"],
    }.items()
    for suffix in suffixes
}


class Item(NamedTuple):
    """One text to tag."""

    place: str  # its file, and line or row
    text: str
    fields: dict[str, Any]  # what passes through, with the text under "text"
    doc: bytes = b""  # a DocBin of one, if the input has its own tokens or targets
    record: Record | None = None  # if it names instances
    sentence: Any = None  # if it is CoNLL-U


Row = tuple[int, dict[str, Any]] | Problem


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
        readable = [file for file in found if any_name or suffix_of(file) in _SUFFIXES]
        if not readable:
            raise WsdError(f"{path} holds no file of a known format. Name one with --input-format.")
        files += readable
        passed_over += sorted(set(found) - set(readable))
    return files, passed_over


def _is_visible(path: Path) -> bool:
    """Not hidden, an office program's lock file, Spark's marker or an unfinished job."""
    hidden = (".", "~$", "_SUCCESS")
    return not any(part.startswith(hidden) or part.endswith(PARTS_SUFFIX) for part in path.parts)


@dataclass(frozen=True)
class Reader:
    format: InputFormat | None = None
    text_column: str = "text"
    encoding: str = "utf-8"

    def format_of(self, path: Path) -> InputFormat:
        return self.format or _SUFFIXES.get(suffix_of(path), InputFormat.TEXT)

    def read(self, path: Path, nlp: Language) -> Iterator[Item | Problem]:
        """A file that can't be read to its end is a problem too, after its good records."""
        try:
            yield from self._read(path, nlp)
        except (WsdError, OSError) as error:
            yield Problem("", str(error))

    def from_rows(self, rows: Iterable[Row], where: str) -> Iterator[Item | Problem]:
        """`where` goes before a row's number."""
        for row in rows:
            yield row if isinstance(row, Problem) else self._to_item(f"{where} {row[0]}", row[1])

    def _read(self, path: Path, nlp: Language) -> Iterator[Item | Problem]:
        name, kind = name_of(path), self.format_of(path)
        if kind == InputFormat.DOCBIN:
            for i, doc in enumerate(read_docs(path, Vocab()), 1):
                yield Item(f"{name}, doc {i}", text := doc.text, {"text": text}, pack_doc(doc))
        elif kind == InputFormat.UNIFIED:
            for record in read_unified(path):
                fields = {"id": record.id, "text": record.text}
                yield Item(
                    name, record.text, fields, pack_doc(with_given_targets(nlp, record)), record
                )
        elif kind == InputFormat.PARQUET:
            yield from self.from_rows(read_rows(path), f"{name}, row")
        elif kind == InputFormat.JSONL:
            yield from self.from_rows(parse_lines(self._lines(path), name), f"{name}, line")
        elif kind in (InputFormat.CSV, InputFormat.TSV):
            rows = read_table(self._lines(path), name, [plain(self.text_column)])
            yield from self.from_rows(rows, f"{name}, line")
        elif kind == InputFormat.CONLLU:
            for found in conll.read_sentences(self._lines(path), name):
                yield found if isinstance(found, Problem) else self._from_conllu(name, *found)
        else:
            yield self._read_text(path)

    def _lines(self, path: Path) -> Iterator[str]:
        """Bytes that don't decode come as surrogates, and so spoil only their own record."""
        lines = read_lines(path, self.encoding, "surrogateescape")
        if "\0" in (first := next(lines, "")):
            raise WsdError(f"{name_of(path)} {not_decoded(self.encoding)}")
        return chain([first] if first else [], lines)

    def _read_text(self, path: Path) -> Item | Problem:
        name, lines, size = name_of(path), [], 0
        for number, line in enumerate(self._lines(path), 1):
            if (size := size + len(line)) > MAX_RECORD:
                return Problem(name, f"is over the limit of {MAX_RECORD:,} characters. Split it.")
            if _SURROGATE.search(line):
                return Problem(f"{name}, line {number}", not_decoded(self.encoding))
            lines.append(line)
        fields = {} if path == STANDARD_INPUT else {"id": name}
        return Item(name, text := "".join(lines), fields | {"text": text})

    def _from_conllu(self, name: str, number: int, sentence: Any) -> Item | Problem:
        place = f"{name}, line {number}"
        if _SURROGATE.search(sentence.serialize()):
            return Problem(place, not_decoded(self.encoding))
        doc = conll.to_doc(Vocab(), sentence)
        fields = {"id": sentence.metadata.get("sent_id") or place, "text": doc.text}
        return Item(place, doc.text, fields, pack_doc(doc), sentence=sentence)

    def _to_item(self, place: str, fields: dict[str, Any]) -> Item | Problem:
        wanted = self.text_column
        names = [wanted] if wanted in fields else [k for k in fields if plain(k) == plain(wanted)]
        if len(names) != 1 or not isinstance(text := fields[names[0]], str):
            return Problem(place, f'expected one "{wanted}" string. --text-column names another.')
        if any(isinstance(value, str) and _SURROGATE.search(value) for value in fields.values()):
            return Problem(place, not_decoded(self.encoding))
        renamed = {"text": "input_text", names[0]: "text"}
        return Item(place, text, {renamed.get(key, key): value for key, value in fields.items()})
