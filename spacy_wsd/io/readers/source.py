"""A file to read, with what its readers share."""

import io
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from spacy.language import Language

from ...errors import WsdError
from ...files.tables import free_name, plain
from ...files.text import (
    MAX_RECORD,
    STANDARD_INPUT,
    Problem,
    marked_encoding,
    name_of,
    not_decoded,
    open_bytes,
    read_lines,
)
from ..items import Item

SURROGATE = re.compile("[\ud800-\udfff]")
MAX_BYTES, MAX_UNPACKED = 500 * 10**6, 100 * 10**6
_OLE = b"\xd0\xcf\x11\xe0"


@dataclass(frozen=True)
class Source:
    path: Path
    nlp: Language
    text_column: str
    encoding: str
    part: tuple[int, int] | None = None

    @property
    def name(self) -> str:
        return name_of(self.path)

    def lines(self, limit: int = MAX_RECORD) -> Iterator[str]:
        """Bytes that don't decode come as surrogates, and so spoil only their own record."""
        lines = read_lines(self.path, self.encoding, "surrogateescape", limit, part=self.part)
        if "\0" in (first := next(lines, "")):
            raise WsdError(
                f"{self.name} is neither text nor a document that `tag` reads. Save it as one, or "
                "if it is UTF-16 with no byte-order mark, give its --encoding."
            )
        return chain([first] if first else [], lines)

    def text(self, given: Iterable[str] | None = None, limit: int = MAX_RECORD) -> str:
        lines, size = [], 0
        for number, line in enumerate(given or self.lines(limit), 1):
            if (size := size + len(line)) > limit:
                raise WsdError(f"{self.name}: is over the limit of {limit:,} characters. Split it.")
            if SURROGATE.search(line):
                raise WsdError(f"{self.name}, line {number}: {not_decoded(self.encoding)}")
            lines.append(line)
        return "".join(lines)

    def document(self, text: str) -> Item:
        named = {} if self.path == STANDARD_INPUT else {"id": self.name}
        return Item(self.name, text, named | {"text": text})

    def data(self) -> bytes:
        with open_bytes(self.path) as file:
            data = file.read(
                MAX_UNPACKED + 1 if self.path.suffix.lower() == ".gz" else MAX_BYTES + 1
            )
            if file.read(1):
                raise WsdError(
                    f"{self.name} is over the limit of {(len(data) - 1) // 10**6} MB. Split it."
                )
        return data

    def decode(self, data: bytes) -> str:
        try:
            return data.decode(marked_encoding(data) or self.encoding)
        except UnicodeError as error:
            raise WsdError(f"{self.name} {not_decoded(self.encoding)}") from error

    def archive(self) -> ZipFile:
        """A zipped document, unless it unpacks past the limit. Pictures don't count."""
        data = self.data()
        if data.startswith(_OLE):
            raise WsdError(f"{self.name} is encrypted, or in an old format. Save a new, open copy.")
        archive = ZipFile(io.BytesIO(data))
        parts = archive.infolist()
        if any(part.flag_bits & 1 for part in parts):
            raise WsdError(f"{self.name} is encrypted. Save a copy with no password.")
        if any(part.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for part in parts):
            raise BadZipFile("it is packed as no such document is")
        if sum(p.file_size for p in parts if p.file_size > 2 * p.compress_size) > MAX_UNPACKED:
            raise WsdError(
                f"{self.name} unpacks past the limit of {MAX_UNPACKED // 10**6} MB. Split it."
            )
        for part in parts:  # reading a part at once would inflate past a size that is false
            with archive.open(part) as file:
                while file.read(1 << 20):
                    pass
        return archive

    def section(self, text: str, about: Mapping[str, Any] = {}, **place: Any) -> Item | Problem:
        """A document, or the part of one that `place` names, with more fields `about` it."""
        where = ", ".join(
            [self.name, *(f"{name} {value}" for name, value in list(place.items())[:1])]
        )
        if len(text) > MAX_RECORD:
            return Problem(where, f"is over the limit of {MAX_RECORD:,} characters. Split it.")
        return Item(
            where,
            valid_text(text),
            {"id": where, "file": self.name, **place, **about, "text": text},
        )

    def rows(
        self, rows: Iterable[tuple[int, dict[str, Any]] | Problem], unit: str
    ) -> Iterator[Item | Problem]:
        """`unit` goes before a row's number."""
        for row in rows:
            yield (
                row
                if isinstance(row, Problem)
                else self.row(f"{self.name}, {unit} {row[0]}", row[1])
            )

    def row(self, place: str, fields: dict[str, Any]) -> Item | Problem:
        wanted = self.text_column
        names = [wanted] if wanted in fields else [k for k in fields if plain(k) == plain(wanted)]
        if len(names) != 1 or not isinstance(text := fields[names[0]], str):
            return Problem(place, f'expected one "{wanted}" string. --text-column names another.')
        renamed = {names[0]: "text"}
        for name in ("text", "senses"):  # the output's own. Senses that we wrote are replaced.
            if name in fields and name != names[0] and not _are_our_senses(fields[name]):
                renamed[name] = free_name(name, fields)
        return Item(
            place, valid_text(text), {renamed.get(k, k): value for k, value in fields.items()}
        )


def valid_text(text: str) -> str:
    """JSON can hold half of an emoji, which spaCy can't."""
    return SURROGATE.sub("\ufffd", text)


def _are_our_senses(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(s, dict) and "ranges" in s for s in value)
