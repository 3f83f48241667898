"""One row per sense, and tables for terminals and spreadsheets."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from spacy.tokens import Doc

from ..annotations.fields import Shown, fields_in, values_in
from ..annotations.plain import PlainAnnotation
from ..annotations.store import stored_senses
from .meanings import meaning_of

COLUMNS = ("doc", "start", "end", "text", *(f.name for f in fields_in(Shown.TABLE)), "meaning")
_FORMULA = re.compile(r"[\t\r]|\s*[=@]|\s*[+-](?!\d+(\.\d+)?\Z)")
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def rows(docs: Doc | Iterable[Doc]) -> Iterator[dict[str, Any]]:
    """One dict per annotation, as `pandas.DataFrame` takes them."""
    for number, doc in enumerate([docs] if isinstance(docs, Doc) else docs):
        text = doc.text
        yield from (sense_row(number, text, item) for item in stored_senses(doc))


def sense_row(number: int, text: str, item: PlainAnnotation) -> dict[str, Any]:
    sense = item.best
    place = number, item.ranges[0][0], item.ranges[-1][1], " ".join(item.text_in(text).split())
    facts = values_in(Shown.TABLE, sense.scored).values()
    return dict(zip(COLUMNS, [*place, *facts, meaning_of(sense)], strict=True))


def format_tsv(table: Iterable[Sequence[Any]], dialect: str = "excel-tab") -> str:
    """Text that a spreadsheet would run as a formula gets an apostrophe before it."""

    def cell(value: Any) -> Any:
        if isinstance(value, dict | list):
            return json.dumps(value, default=str)
        return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value

    output = io.StringIO()
    csv.writer(output, dialect).writerows(map(cell, row) for row in table)
    return output.getvalue()


def format_table(table: Sequence[Sequence[str]]) -> str:
    """Aligned columns, without the control characters that would drive a terminal."""
    table = [[_CONTROLS.sub(" ", cell) for cell in row] for row in table]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    return "".join("  ".join(map(str.ljust, row, widths)).rstrip() + "\n" for row in table)
