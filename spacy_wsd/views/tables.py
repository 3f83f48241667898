"""One row per sense, and tables for terminals and spreadsheets."""

import csv
import io
import json
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from spacy.tokens import Doc

from ..annotations.fields import Shown, fields_in, values_in
from ..annotations.plain import PlainAnnotation
from ..annotations.store import stored_senses
from ..text.sentences import sentence_offsets

COLUMNS = (
    "doc",
    "start",
    "end",
    "text",
    *(f.name for f in fields_in(Shown.TABLE)),
    "ranges",
    "sentence",
)
_FORMULA = re.compile(r"[\t\r]|\s*[=@]|\s*[+-](?!\d+(\.\d+)?\Z)")
_SPACE = re.compile(r"\s")
_MOST_CONTEXT = 400  # characters each way
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def rows(docs: Doc | Iterable[Doc]) -> Iterator[dict[str, Any]]:
    """One dict per annotation, as `pandas.DataFrame` takes them."""
    for number, doc in enumerate([docs] if isinstance(docs, Doc) else docs):
        yield from sense_rows(number, doc.text, stored_senses(doc))


def sense_rows(
    number: int, text: str, items: Iterable[PlainAnnotation], start: int = 0, end: int | None = None
) -> Iterator[dict[str, Any]]:
    """`items` lie from `start` to `end`. The column `ranges` counts within `sentence`."""
    part = text[start:end]
    starts = [*(start + offset for offset in sentence_offsets(part)), start + len(part)]
    for item in items:
        first, last = item.ranges[0][0], item.ranges[-1][1]
        opens = max(starts[bisect_right(starts, first) - 1], first - _MOST_CONTEXT)
        closes = min(starts[bisect_left(starts, last)], last + _MOST_CONTEXT)
        sentence = _SPACE.sub(" ", text[opens:closes]).rstrip()
        opens += len(sentence) - len(sentence := sentence.lstrip())
        place = number, first, last, " ".join(item.text_in(text).split())
        facts = (
            " ".join(v) if isinstance(v, list) else "" if v is None else v
            for v in values_in(Shown.TABLE, item.best.scored).values()
        )
        ranges = json.dumps(item.shifted(-opens).ranges)
        yield dict(zip(COLUMNS, [*place, *facts, ranges, sentence], strict=True))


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
