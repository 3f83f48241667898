"""A file to read, with what its readers share."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

from spacy.language import Language

from ...errors import WsdError
from ...files.tables import plain
from ...files.text import MAX_RECORD, STANDARD_INPUT, Problem, name_of, not_decoded, read_lines
from ..items import Item

SURROGATE = re.compile("[\ud800-\udfff]")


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

    def lines(self) -> Iterator[str]:
        """Bytes that don't decode come as surrogates, and so spoil only their own record."""
        lines = read_lines(self.path, self.encoding, "surrogateescape", part=self.part)
        if "\0" in (first := next(lines, "")):
            raise WsdError(f"{self.name} {not_decoded(self.encoding)}")
        return chain([first] if first else [], lines)

    def text(self) -> str:
        lines, size = [], 0
        for number, line in enumerate(self.lines(), 1):
            if (size := size + len(line)) > MAX_RECORD:
                raise WsdError(
                    f"{self.name}: is over the limit of {MAX_RECORD:,} characters. Split it."
                )
            if SURROGATE.search(line):
                raise WsdError(f"{self.name}, line {number}: {not_decoded(self.encoding)}")
            lines.append(line)
        return "".join(lines)

    def document(self, text: str) -> Item:
        named = {} if self.path == STANDARD_INPUT else {"id": self.name}
        return Item(self.name, text, named | {"text": text})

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
        if any(isinstance(value, str) and SURROGATE.search(value) for value in fields.values()):
            return Problem(place, not_decoded(self.encoding))
        renamed = {"text": "input_text", names[0]: "text"}
        return Item(place, text, {renamed.get(key, key): value for key, value in fields.items()})
