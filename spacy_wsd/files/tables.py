"""CSV and TSV files, as spreadsheets save them."""

import csv
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from ..errors import WsdError
from .text import MAX_RECORD, Problem

_DELIMITERS = ",;\t|"
_NO_DELIMITER = "\x1f"
_HEADER_WITHIN = 20  # lines


def plain(name: str) -> str:
    return name.strip().casefold()


def read_table(
    lines: Iterable[str],
    name: str,
    required: Sequence[str],
    *,
    spell: Callable[[str], str] = plain,
) -> Iterator[tuple[int, dict[str, str]] | Problem]:
    """Yield each row's first line number, and its cells by column.

    The header is the first line with all the `required` names, as `spell` reduces them. It also
    shows which delimiter the file has.
    """
    csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD))
    lines = iter(lines)
    start = list(islice(lines, _HEADER_WITHIN))
    if not any(map(str.strip, start)):
        return
    n_above, delimiter, header = _find_header(start, name, required, spell)
    for number, cells in _records(chain(start[n_above:], lines), n_above + 1, delimiter):
        place = f"{name}, line {number}"
        if isinstance(cells, str):
            yield Problem(place, cells)
        elif any(map(str.strip, cells[len(header) :])):
            reason = f"has {len(cells)} cells, but the header has {len(header)}."
            yield Problem(place, f"{reason} Put quotes round a cell that has {delimiter!r} in it.")
        elif any(map(str.strip, cells)):
            cells += [""] * len(header)
            named = enumerate(zip(header, cells, strict=False), 1)
            yield number, {key or f"column {i}": cell for i, (key, cell) in named if key or cell}


def _find_header(
    lines: list[str], name: str, required: Sequence[str], spell: Callable[[str], str]
) -> tuple[int, str, list[str]]:
    found = []
    for delimiter in _DELIMITERS:
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        try:
            cells = next(row for row in reader if set(required) <= set(map(spell, row)))
        except (StopIteration, csv.Error):
            continue
        found.append((reader.line_num, -len(cells), delimiter, [cell.strip() for cell in cells]))
    if not found:
        raise WsdError(
            f"{name} needs a header, within its first {_HEADER_WITHIN} lines, that names "
            f"{', '.join(map(repr, required))}. It starts with {lines[0].strip()[:80]!a}."
        )
    n_above, _, delimiter, header = min(found)
    for wanted in required:
        if list(map(spell, header)).count(wanted) > 1:
            raise WsdError(f"{name} has several columns named '{wanted}'. Rename all but one.")
    header = [
        f"{key} {i + 1}" if key and key in header[:i] else key for i, key in enumerate(header)
    ]
    return n_above, delimiter if len(header) > 1 else _NO_DELIMITER, header


def _records(lines: Iterator[str], number: int, delimiter: str) -> Iterator[tuple[int, Any]]:
    """Each record's cells, or why it has none. A stray quote costs only its own line."""
    again: deque[str] = deque()
    taken: list[str] = []

    def feed() -> Iterator[str]:
        while line := again.popleft() if again else next(lines, ""):
            taken.append(line)
            yield line

    while True:
        try:
            cells: Any = next(csv.reader(feed(), delimiter=delimiter, strict=True), None)
        except csv.Error:
            again.extendleft(reversed(taken[1:]))
            del taken[1:]
            cells = "has a quote that is never closed, or one in a quoted cell that is not doubled."
            if delimiter in ("\t", _NO_DELIMITER):  # many programs write these with no quoting
                cells = taken[0].rstrip("\r\n").split(delimiter)
        if cells is None:
            return
        if len(taken[0]) > MAX_RECORD:
            cells = f"is over the limit of {MAX_RECORD:,} characters."
        yield number, cells
        number += len(taken)
        taken.clear()
