"""Excel: a document per row of each sheet."""

import warnings
from collections.abc import Iterator
from itertools import chain, islice
from typing import IO, Any, cast

import openpyxl

from ...errors import WsdError
from ...files.tables import HEADER_WITHIN, find_header, free_name, name_cells, no_header, plain
from ...files.text import Problem
from ..items import Item
from .source import Source


def read(source: Source) -> Iterator[Item | Problem]:
    with warnings.catch_warnings(action="ignore"):  # of styles, which we don't read
        book = openpyxl.load_workbook(
            cast(IO[bytes], source.archive().fp), read_only=True, data_only=True, keep_links=False
        )
    for sheet in book.worksheets:
        sheet.reset_dimensions()  # some programs store too small a size
        try:
            yield from _read_sheet(source, sheet.title, sheet.iter_rows(values_only=True))
        except WsdError as error:
            yield Problem("", str(error))


def _read_sheet(source: Source, title: str, rows: Iterator[Any]) -> Iterator[Item | Problem]:
    name, required = f"{source.name}, sheet {title}", [plain(source.text_column)]
    start = list(islice(rows, HEADER_WITHIN))
    shown = [["" if cell is None else str(cell) for cell in row] for row in start]
    found = find_header(shown, name, required)
    if found is None:
        if first := next((row for row in chain(shown, rows) if any(row)), None):
            raise WsdError(no_header(name, required, ", ".join(map(str, first))))
        return
    n_above, header = found[0] + 1, found[1]
    column = list(map(plain, header)).index(required[0])
    for number, row in enumerate(chain(start[n_above:], rows), n_above + 1):
        if any(cell is not None for cell in row):
            cells = [*row, *[None] * (len(header) - len(row))]
            cells[column] = "" if cells[column] is None else str(cells[column])
            fields = name_cells([*header, *[""] * len(row)], cells)
            place = {"file": source.name, "sheet": title, "row": number}
            fields = {
                free_name(k, [*place, *fields]) if k in place else k: v for k, v in fields.items()
            }
            yield source.row(f"{name}, row {number}", place | fields)
