"""Reading what `tag --format jsonl` wrote."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..annotations.fields import Shown, fields_in
from ..annotations.wanted import check_ranges
from ..errors import WsdError
from ..files.jsonl import parse_lines
from ..files.text import MAX_TAGGED, STANDARD_INPUT, Problem, name_of, read_lines
from .folders import list_files

_FIELDS = [field.name for field in fields_in(Shown.DATA) if field.type is str]


def read_tagged(paths: list[Path] | None) -> Iterator[tuple[str, str, list[Any]] | Problem]:
    """Yield each record's name, text and senses."""
    for path in list_files(paths or [STANDARD_INPUT], any_name=False)[0]:
        name, lines = name_of(path), read_lines(path, limit=MAX_TAGGED)
        rows = parse_lines(lines, name, MAX_TAGGED)
        checked = (row if isinstance(row, Problem) else _check(name, *row) for row in rows)
        yield from checked


def _check(name: str, number: int, fields: dict[str, Any]) -> tuple[str, str, list[Any]] | Problem:
    place, text = f"{name}, line {number}", fields.get("text")
    try:
        senses = [sense for sense in fields["senses"] if sense["key"] is not None]
        if isinstance(text, str) and all(isinstance(s[k], str) for s in senses for k in _FIELDS):
            for sense in senses:
                check_ranges(sense["ranges"], text)
            return str(fields.get("id", place)), text, senses
    except (KeyError, TypeError, WsdError):
        pass
    return Problem(place, "is not a record that `spacy-wsd tag --format jsonl` wrote.")
