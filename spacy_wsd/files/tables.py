"""CSV and TSV files, as spreadsheets save them."""

import csv
import re
from collections import deque
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from ..errors import WsdError
from .text import MAX_RECORD, Problem

_DELIMITERS = ",;\t|"
_NO_DELIMITER = "\x1f"
HEADER_WITHIN = 20  # lines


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

    The header has all the `required` names, as `spell` reduces them. It also shows which delimiter
    the file has.
    """
    csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD))
    lines = iter(lines)
    start = list(islice(lines, HEADER_WITHIN))
    if not any(map(str.strip, start)):
        return
    n_above, delimiter, header = _find_header(start, name, required, spell)
    rest = chain(start[n_above:], lines)
    for number, cells in _records(rest, n_above + 1, delimiter, len(header)):
        place = f"{name}, line {number}"
        if isinstance(cells, str):
            yield Problem(place, cells)
        elif any(map(str.strip, cells[len(header) :])):
            reason = f"has {len(cells)} cells, but the header has {len(header)}."
            yield Problem(place, f"{reason} Put quotes round a cell that has {delimiter!r} in it.")
        elif any(map(str.strip, cells)):
            yield number, name_cells(header, cells + [""] * len(header))


def name_cells(header: Sequence[str], cells: Sequence[Any]) -> dict[str, Any]:
    """A cell under no name is kept if it holds something."""
    named: dict[str, Any] = {}
    for i, (key, cell) in enumerate(zip(header, cells, strict=False), 1):
        if key or cell not in ("", None):
            named[key or free_name(f"column {i}", header)] = cell
    return named


def free_name(name: str, taken: Container[str]) -> str:
    while name in taken:
        name = f"input_{name}"
    return name


def find_header(
    rows: Sequence[Sequence[str]],
    name: str,
    required: Sequence[str],
    spell: Callable[[str], str] = plain,
) -> tuple[int, list[str]] | None:
    """Its place among a table's first rows, and its names. Only titles may stand above it."""
    widths = [sum(bool(cell.strip()) for cell in row) for row in rows]
    found = [i for i, row in enumerate(rows) if set(required) <= set(map(spell, row))]
    if not found:
        return None
    # A title can be spelt like a column, but has no table of its own width under it.
    is_title = len(found) > 1 and widths[found[0]] == 1 and not any(widths[found[0] + 1 : found[1]])
    place = (
        found[1]
        if is_title and widths[found[1]] > 1 and set(widths[found[1] :]) - {0, 1}
        else found[0]
    )
    wide = [i for i in range(place) if widths[i] >= widths[place]]
    if len(wide) > 1 or (wide and all(widths[wide[0] : place])):
        raise WsdError(
            f"{name}: row {place + 1} names {', '.join(map(repr, required))}, but row "
            f"{wide[0] + 1} looks like the header: {', '.join(rows[wide[0]])[:80]!a}. "
            "Name one of its columns with --text-column, or remove the rows above the header."
        )
    header: list[str] = []
    for i, cell in enumerate(map(str.strip, rows[place]), 1):
        if spell(cell) in required and spell(cell) in map(spell, header):
            raise WsdError(f"{name} has several columns named '{spell(cell)}'. Rename all but one.")
        header.append(free_name(f"{cell} {i}", rows[place]) if cell and cell in header else cell)
    return place, header


def no_header(name: str, required: Sequence[str], start: str) -> str:
    return (
        f"{name} needs a header, within its first {HEADER_WITHIN} rows, that names "
        f"{', '.join(map(repr, required))}. It starts with {start.strip()[:80]!a}."
    )


def _find_header(
    lines: list[str], name: str, required: Sequence[str], spell: Callable[[str], str]
) -> tuple[int, str, list[str]]:
    """The number of its last line, the delimiter that gives it the most columns, and its names."""
    found, errors = [], []
    for delimiter in _DELIMITERS:
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        try:
            rows, ends = zip(*((row, reader.line_num) for row in reader), strict=True)
            if header := find_header(rows, name, required, spell):
                found.append((ends[header[0]], delimiter, header[1]))
        except csv.Error:
            continue
        except WsdError as error:
            errors.append(error)
    n_above, delimiter, names = max(found, key=lambda f: (len(f[2]), -f[0]), default=(0, "", []))
    if errors and len(names) < 2:
        raise errors[0]
    if not names:
        raise WsdError(no_header(name, required, lines[0]))
    return n_above, delimiter if len(names) > 1 else _NO_DELIMITER, names


def _are_rows(lines: Sequence[str], delimiter: str, width: int) -> bool:
    """Whether the lines of one quoted record look like a row each, so that its quotes are strays.

    Text has commas but hardly tabs, so with commas the lines must also start with like ids.
    """
    if len(lines) < 2 or width < 2 or any(line.count(delimiter) != width - 1 for line in lines):
        return False
    shapes = {re.sub(r"\d+", "0", line.partition(delimiter)[0]) for line in lines}
    return delimiter == "\t" or (len(shapes) == 1 and "0" in shapes.pop())


def _records(
    lines: Iterator[str], number: int, delimiter: str, width: int
) -> Iterator[tuple[int, Any]]:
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
            if _are_rows(taken, delimiter, width):
                raise csv.Error
        except csv.Error:
            again.extendleft(reversed(taken[1:]))
            del taken[1:]
            cells = "has a quote that takes in the next rows, is never closed, or is not doubled."
            if delimiter in ("\t", _NO_DELIMITER):  # many programs write these with no quoting
                cells = taken[0].rstrip("\r\n").split(delimiter)
        if cells is None:
            return
        if len(taken[0]) > MAX_RECORD:
            cells = f"is over the limit of {MAX_RECORD:,} characters."
        yield number, cells
        number += len(taken)
        taken.clear()
